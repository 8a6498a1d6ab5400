#include "sim/observe/diagnosis.h"

#include "sim/core/inlining.h"
#include "sim/sched/pack.h"

static Decision decision_create(DecisionKind kind, uint32_t other_job, double until_s)
{
    return (Decision){.kind = kind, .other_job = other_job, .until_s = until_s};
}

static Decision plain_decision(DecisionKind kind)
{
    return decision_create(kind, JOULESIM_NO_JOB, NAN);
}

static void record(const Diagnosis *diagnosis, Decision decision)
{
    const Offer *offer = diagnosis->pass->offer;
    GArray *decisions = diagnosis->log->decisions;
    const Decision *last =
        decisions->len > 0 ? &g_array_index(decisions, Decision, decisions->len - 1) : NULL;
    const bool is_wait = decision.kind != DECISION_PLACED && decision.kind < DECISION_PREEMPTED;
    if (is_wait && last && last->kind == decision.kind && last->other_job == decision.other_job &&
        (decision.kind != DECISION_HELD || last->until_s == decision.until_s))
        return;
    decision.time_s = offer->state->now_s;
    if (decision.kind < DECISION_PREEMPTED)
        decision.jobs_ahead = queue_count_ahead(diagnosis->pass->queue, diagnosis->job);
    if (decision.kind == DECISION_DECLINED || decision.kind == DECISION_PLACED) {
        decision.option_count = offer->count;
        decision.options = g_memdup2(offer->options, offer->count * sizeof *offer->options);
    }
    decision_log_add(diagnosis->log, decision);
}

void diagnosis_declined(Diagnosis *diagnosis)
{
    diagnosis->log->is_explained = true;
    record(diagnosis, plain_decision(DECISION_DECLINED));
}

SOME_JOBS void diagnosis_placed(Diagnosis *diagnosis, size_t option)
{
    Decision decision = decision_create(DECISION_PLACED, JOULESIM_NO_JOB,
                                        diagnosis->pass->offer->terms[option].start_s);
    decision.chosen = option;
    decision.slowdown = diagnosis->pass->offer->terms[option].slowdown;
    diagnosis->log->is_explained = false;
    record(diagnosis, decision);
}

void diagnosis_awaits_saves(Diagnosis *diagnosis)
{
    diagnosis->log->is_explained = true;
    record(diagnosis, plain_decision(DECISION_AWAITS_SAVES));
}

void diagnosis_preempted(Diagnosis *diagnosis, uint32_t for_job, double saved_s)
{
    record(diagnosis, decision_create(DECISION_PREEMPTED, for_job, saved_s));
}

void diagnosis_retimed(Diagnosis *diagnosis, DecisionKind cause, const Allocation *allocation)
{
    Decision decision = plain_decision(cause);
    decision.mode = *allocation->mode;
    decision.slowdown = allocation->slowdown;
    record(diagnosis, decision);
}

void diagnosis_held(Diagnosis *diagnosis, double until_s)
{
    diagnosis->log->is_explained = false;
    record(diagnosis, decision_create(DECISION_HELD, JOULESIM_NO_JOB, until_s));
}

static bool has_room(Capacity *capacity, const JobBeliefs *beliefs, uint32_t job)
{
    const JobModes *modes = beliefs_modes(beliefs, &beliefs->jobs[job]);
    Part *parts = NULL;
    for (uint32_t g = 0; g < capacity->group_count && !parts; g++) {
        if (modes->by_device[capacity->groups[g].device].count > 0)
            parts = pack_plan(capacity, g, &beliefs->jobs[job]);
    }
    parts_discard(&capacity->parts, parts);
    return parts;
}

/* Between two rounds of backfill, the reason that the last one gave still holds. */
static Decision diagnose_between_rounds(const Diagnosis *diagnosis)
{
    const GArray *decisions = diagnosis->log->decisions;
    const Decision *last =
        decisions->len > 0 ? &g_array_index(decisions, Decision, decisions->len - 1) : NULL;
    const uint32_t blocker = backfill_find_blocker(diagnosis->backfill, diagnosis->job);
    if (blocker == JOULESIM_NO_JOB)
        return plain_decision(diagnosis->backfill->misses >= diagnosis->backfill->rules->queue_depth
                                  ? DECISION_UNTESTED
                                  : DECISION_PASSED_OVER);
    if (diagnosis->backfill->rules->max_tests == 0)
        return decision_create(DECISION_BEHIND_HEAD, blocker, NAN);
    if (last && (last->kind == DECISION_RESERVATION || last->kind == DECISION_UNTESTED))
        return decision_create(last->kind, last->other_job, last->until_s);
    return decision_create(DECISION_AWAITS_BACKFILL, blocker, NAN);
}

static Decision diagnose_backfill(const Diagnosis *diagnosis)
{
    Backfill *backfill = diagnosis->backfill;
    if (!queue_is_within_depth(diagnosis->pass->queue, diagnosis->job))
        return plain_decision(DECISION_BEYOND_DEPTH);
    const uint32_t head = diagnosis->pass->blocked_job;
    if (head == JOULESIM_NO_JOB || !queue_is_behind(diagnosis->pass->queue, diagnosis->job, head))
        return plain_decision(DECISION_PASSED_OVER);
    if (!backfill->is_backfilling)
        return diagnose_between_rounds(diagnosis);
    if (!backfill_has_tested(backfill, diagnosis->job))
        return plain_decision(DECISION_UNTESTED);
    const NodeReservation *obstacle = backfill_find_obstacle(backfill, diagnosis->job);
    return obstacle ? decision_create(DECISION_RESERVATION, obstacle->job,
                                      fmax(obstacle->from_s, diagnosis->pass->offer->state->now_s))
                    : plain_decision(DECISION_PASSED_OVER);
}

static Decision diagnose(const Diagnosis *diagnosis)
{
    const Pass *pass = diagnosis->pass;
    const uint32_t job = diagnosis->job;
    Offer *offer = pass->offer;
    offer_make(offer, job, NULL);
    if (offer->count == 0)
        return plain_decision(has_room(&offer->state->capacity, offer->beliefs, job)
                                  ? DECISION_POWER_CAP
                                  : DECISION_NO_ROOM);
    if (diagnosis->preempts && offer->state->cluster->restart.save_s > 0)
        return plain_decision(DECISION_OUTRANKED);
    if (diagnosis->backfill)
        return diagnose_backfill(diagnosis);
    const uint32_t head = pass->blocked_job;
    const bool is_blocked = head != JOULESIM_NO_JOB && head != job;
    if (is_blocked && pass->discipline == QUEUE_FCFS)
        return decision_create(DECISION_BEHIND_HEAD, head, NAN);
    if (!queue_is_within_depth(pass->queue, job))
        return plain_decision(DECISION_BEYOND_DEPTH);
    if (is_blocked && pass->discipline != QUEUE_GREEDY) {
        const Reservation reservation =
            reservation_make(offer->state, &offer->outlook, offer->beliefs, head);
        offer_make(offer, job, &reservation);
        if (offer->count == 0)
            return decision_create(DECISION_RESERVATION, head, reservation.shadow_s);
    }
    return plain_decision(DECISION_PASSED_OVER);
}

void diagnosis_waiting(Diagnosis *diagnosis)
{
    /*
     * The run must not change. But a policy's scorer may draw random numbers, and which of equally
     * rare shapes are in fgd's mix depends on when they were counted.
     */
    Placement *placement = diagnosis->pass->offer->placement;
    const PartScorer score = placement->score;
    placement->score = placement->is_built_in ? score : NULL;
    placement->is_explaining = true;
    if (!diagnosis->log->is_explained)
        record(diagnosis, diagnose(diagnosis));
    placement->is_explaining = false;
    placement->score = score;
    diagnosis->log->is_explained = false;
}
