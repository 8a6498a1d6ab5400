#include "sim/sched/backfill.h"

#include "sim/core/inlining.h"
#include "sim/sched/room.h"

Backfill *backfill_create(Pass *pass, const PolicySetup *setup, uint32_t user_count)
{
    const Offer *offer = pass->offer;
    Capacity *capacity = &offer->state->capacity;
    const BackfillRules *rules = setup->flags & JOULESIM_FOLLOWS_SITE
                                     ? &cluster_rules(offer->state->cluster)->backfill
                                     : &UNLIMITED_BACKFILL;
    Backfill *backfill = g_new(Backfill, 1);
    *backfill = (Backfill){
        .pass = pass,
        .rules = rules,
        .most_reservations = setup->reservations,
        .blockers = g_new(uint32_t, capacity->group_count),
        .blocked_groups = capacity->group_count,
        .tested = g_array_new(false, false, sizeof(uint32_t)),
        .tests_by_user = g_new0(uint32_t, user_count + 1),
        .spent_users = g_new0(bool, user_count + 1),
    };
    capacity->barred = g_new0(bool, capacity->node_count);
    node_plan_init(&backfill->plan, offer->state, offer->beliefs, rules);
    backfill_rewind(backfill);
    return backfill;
}

void backfill_destroy(Backfill *backfill)
{
    if (!backfill)
        return;
    node_plan_clear(&backfill->plan);
    g_free(backfill->blockers);
    g_array_unref(backfill->tested);
    g_free(backfill->tests_by_user);
    g_free(backfill->spent_users);
    g_free(backfill);
}

static ClusterState *state_of(const Backfill *backfill)
{
    return backfill->pass->offer->state;
}

static const Job *job_at(const Backfill *backfill, uint32_t job)
{
    return &backfill->pass->offer->beliefs->jobs[job];
}

SOME_JOBS void backfill_rewind(Backfill *backfill)
{
    const ClusterState *state = state_of(backfill);
    const BackfillRules *rules = backfill->rules;
    backfill->is_due = rules->max_tests > 0 &&
                       (rules->interval_s == 0 || fmod(state->now_s, rules->interval_s) == 0);
    for (uint32_t g = 0; backfill->blocked_groups > 0 && g < state->capacity.group_count; g++)
        backfill->blockers[g] = JOULESIM_NO_JOB;
    backfill->blocked_groups = backfill->misses = backfill->starts = 0;
    backfill->blocked_shapes = 0;
    backfill->is_backfilling = false;
}

static void learn_if_roomless(Pass *pass)
{
    const Offer *offer = pass->offer;
    if (offer->plan_count == 0 && !offer->over_cap)
        pass->roomless_shapes |= shape_bit(queue_shape_of(pass->queue, pass->job));
}

/* In strict order, a job that cannot start keeps those behind it off its partition's nodes. */

static void block_partition(Backfill *backfill, uint32_t job)
{
    const Capacity *capacity = &state_of(backfill)->capacity;
    const Permit *permit = permit_of(&capacity->permits, job_at(backfill, job));
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        if ((!permit || permit->in_partition[g]) && backfill->blockers[g] == JOULESIM_NO_JOB) {
            backfill->blockers[g] = job;
            backfill->blocked_groups++;
        }
    }
}

static void bar_blocked_groups(Backfill *backfill, const Permit *permit, bool is_barred)
{
    Capacity *capacity = &state_of(backfill)->capacity;
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        const Group *group = &capacity->groups[g];
        if (backfill->blockers[g] != JOULESIM_NO_JOB && permit_covers(permit, g))
            for (uint32_t i = 0; i < group->spec->count; i++)
                capacity_bar(capacity, group->first_node + i, is_barred);
    }
}

static bool offer_unblocked(Backfill *backfill)
{
    Pass *pass = backfill->pass;
    const Capacity *capacity = &state_of(backfill)->capacity;
    const Permit *permit = permit_of(&capacity->permits, job_at(backfill, pass->job));
    /* The shortlist knows nothing of barred nodes. */
    if (backfill->blocked_groups == 0) {
        offer_make_short(pass->offer, pass->job, NULL);
        return pass->offer->count > 0;
    }
    bool has_groups = false;
    for (uint32_t g = 0; g < capacity->group_count && !has_groups; g++)
        has_groups = backfill->blockers[g] == JOULESIM_NO_JOB && permit_covers(permit, g);
    if (!has_groups)
        return false;
    bar_blocked_groups(backfill, permit, true);
    offer_make(pass->offer, pass->job, NULL);
    bar_blocked_groups(backfill, permit, false);
    return pass->offer->count > 0;
}

/* Once a job is blocked so is every other of its shape, which the search then skips. */
static bool step_in_order(Backfill *backfill)
{
    Pass *pass = backfill->pass;
    if (pass->blocked_job == JOULESIM_NO_JOB)
        return pass_step(pass);
    const ClusterState *state = state_of(backfill);
    if ((backfill->is_due && backfill->rules->interval_s == 0) ||
        backfill->blocked_groups == state->capacity.group_count ||
        backfill->misses >= backfill->rules->queue_depth)
        return false;
    Room room;
    room_unlimited(&room, state, ~backfill->blocked_shapes);
    pass->job = queue_find(pass->queue, &room, pass->job, false);
    return pass->job != JOULESIM_NO_JOB;
}

static bool next_in_order(Backfill *backfill)
{
    Pass *pass = backfill->pass;
    while (step_in_order(backfill)) {
        if (offer_unblocked(backfill))
            return true;
        block_partition(backfill, pass->job);
        backfill->misses++;
        if (pass->blocked_job == JOULESIM_NO_JOB)
            pass_block(pass);
        else
            backfill->blocked_shapes |= shape_bit(queue_shape_of(pass->queue, pass->job));
    }
    return false;
}

/* Testing jobs, and reserving for them */

static uint32_t user_of(const Backfill *backfill, uint32_t job)
{
    return (uint32_t)job_at(backfill, job)->user + 1;
}

static bool may_test(const Backfill *backfill, uint32_t job)
{
    return backfill->tests_by_user[user_of(backfill, job)] < backfill->rules->max_tests_per_user;
}

static bool has_tests_left(const Backfill *backfill)
{
    return backfill->tested->len < backfill->rules->max_tests &&
           backfill->starts < backfill->rules->max_starts;
}

static void begin_backfilling(Backfill *backfill)
{
    for (guint i = 0; i < backfill->tested->len; i++) {
        const uint32_t user = user_of(backfill, g_array_index(backfill->tested, uint32_t, i));
        backfill->tests_by_user[user] = 0;
        backfill->spent_users[user] = false;
    }
    backfill->is_any_spent = false;
    backfill->tested->len = backfill->reserved_jobs = 0;
    for (uint32_t shape = 0; shape < OTHER_SHAPES; shape++)
        backfill->refused_s[shape] = INFINITY;
    node_plan_restart(&backfill->plan);
    backfill->reached = JOULESIM_NO_JOB;
    backfill->pass->job = backfill->pass->blocked_job;
    backfill->is_backfilling = true;
}

/* It may pass over jobs that cannot be tested, but not over `last`, which is within the depth. */
static uint32_t next_to_reach(const Backfill *backfill, uint32_t last)
{
    Queue *queue = backfill->pass->queue;
    if (backfill->reached == JOULESIM_NO_JOB)
        return backfill->pass->blocked_job;
    if (!backfill->is_any_spent)
        return queue_next(queue, backfill->reached);
    Room room;
    room_unlimited(&room, state_of(backfill), UINT64_MAX);
    room.spent_users = backfill->spent_users;
    const uint32_t job = queue_find(queue, &room, backfill->reached, false);
    return job == JOULESIM_NO_JOB || queue_is_behind(queue, job, last) ? last : job;
}

/* Moves on to a job, as far as `last`. Returns whether it is tested. */
static bool reach_next(Backfill *backfill, uint32_t last)
{
    const uint32_t job = next_to_reach(backfill, last);
    backfill->reached = job;
    if (!may_test(backfill, job))
        return false;
    backfill->tests_by_user[user_of(backfill, job)]++;
    if (!may_test(backfill, job))
        backfill->is_any_spent = backfill->spent_users[user_of(backfill, job)] = true;
    g_array_append_val(backfill->tested, job);
    return true;
}

static bool reserve_for_reached(Backfill *backfill)
{
    const bool is_reserved = backfill->reserved_jobs < backfill->most_reservations &&
                             node_plan_reserve(&backfill->plan, backfill->reached);
    backfill->reserved_jobs += is_reserved;
    return is_reserved;
}

/* Offering what is left */

static double quickest_end_s(const Backfill *backfill, uint32_t job)
{
    const ClusterState *state = state_of(backfill);
    const Job *own = job_at(backfill, job);
    const Cost *quickest = &beliefs_modes(backfill->pass->offer->beliefs, own)->quickest;
    return instant_after(state->now_s, planned_time_s(state, own, quickest, 1));
}

/* Of the reservations that an option would run into, the first to have been made; or 0. */
static uint32_t first_obstacle(const Backfill *backfill, size_t option)
{
    const Offer *offer = backfill->pass->offer;
    const NodePlan *plan = &backfill->plan;
    const OptionTerms *terms = &offer->terms[option];
    const double end_s =
        instant_after(terms->start_s, planned_time_s(offer->state, job_at(backfill, offer->job),
                                                     &terms->mode->mode.belief, terms->slowdown));
    uint32_t first = 0;
    for (const Part *part = offer->plans[offer->options[option].group]; part; part = part->next)
        for (uint32_t number = plan->first_by_node[part->node];
             node_plan_at(plan, number)->from_s < end_s; number = node_plan_at(plan, number)->next)
            first = first == 0 ? number : MIN(first, number);
    return first;
}

static bool meets_any_obstacle(const Backfill *backfill)
{
    for (size_t i = 0; i < backfill->pass->offer->count; i++)
        if (first_obstacle(backfill, i) > 0)
            return true;
    return false;
}

/* Returns whether there were any. */
static bool bar_reserved_nodes(Backfill *backfill, double end_s, bool is_barred)
{
    Capacity *capacity = &state_of(backfill)->capacity;
    const NodePlan *plan = &backfill->plan;
    bool any = false;
    for (uint32_t i = 0; i < plan->reserved_count; i++) {
        const uint32_t node = plan->reserved_nodes[i];
        if (node_plan_free_until_s(plan, node) < end_s &&
            (capacity->nodes[node].free_milli > 0 || capacity->demand.has_cpu_jobs)) {
            capacity_bar(capacity, node, is_barred);
            any = true;
        }
    }
    return any;
}

/* Nodes are chosen for its quickest mode. A slower one, or a wake-up, may still take too long. */
static void offer_unreserved(Backfill *backfill, double end_s)
{
    Pass *pass = backfill->pass;
    Offer *offer = pass->offer;
    const bool bars_any = bar_reserved_nodes(backfill, end_s, true);
    offer_make(offer, pass->job, NULL);
    if (bars_any)
        bar_reserved_nodes(backfill, end_s, false);
    else
        learn_if_roomless(pass);
    size_t kept = 0;
    for (size_t i = 0; i < offer->count; i++) {
        if (first_obstacle(backfill, i) == 0) {
            offer->options[kept] = offer->options[i];
            offer->terms[kept++] = offer->terms[i];
        }
    }
    offer->count = kept;
}

/* An offer is stale if nodes have been reserved since, even others than its own. */
static bool offer_or_reserve(Backfill *backfill, double end_s, bool is_stale)
{
    if (is_stale)
        offer_unreserved(backfill, end_s);
    if (backfill->pass->offer->count > 0)
        return true;
    reserve_for_reached(backfill);
    return false;
}

/*
 * More reservations can only take nodes away, so it stops making them once the job has no room. If
 * it has room but no option, they may yet move it to nodes that suit it better.
 */
static bool test_candidate(Backfill *backfill)
{
    Pass *pass = backfill->pass;
    const Offer *offer = pass->offer;
    const uint32_t shape = queue_shape_of(pass->queue, pass->job);
    const double end_s = quickest_end_s(backfill, pass->job);
    if (!may_test(backfill, pass->job) ||
        (shape != OTHER_SHAPES && end_s >= backfill->refused_s[shape]))
        return false;
    offer_unreserved(backfill, end_s);
    for (bool is_stale = false; offer->plan_count > 0 && has_tests_left(backfill);) {
        const bool is_tested = reach_next(backfill, pass->job);
        if (backfill->reached == pass->job)
            return is_tested && offer_or_reserve(backfill, end_s, is_stale);
        if (is_tested && reserve_for_reached(backfill)) {
            is_stale = !meets_any_obstacle(backfill);
            if (!is_stale)
                offer_unreserved(backfill, end_s);
        }
    }
    if (shape != OTHER_SHAPES && offer->plan_count == 0 && !offer->over_cap)
        backfill->refused_s[shape] = end_s;
    return false;
}

static uint32_t find_candidate(const Backfill *backfill, uint32_t from, const bool *spent_users)
{
    Pass *pass = backfill->pass;
    Room room;
    room_measure(&room, state_of(backfill), ~pass->roomless_shapes);
    room.spent_users = spent_users;
    return room.devices ? queue_find(pass->queue, &room, from, false) : JOULESIM_NO_JOB;
}

SOME_JOBS bool backfill_next(Backfill *backfill)
{
    Pass *pass = backfill->pass;
    if (!backfill->is_backfilling) {
        if (next_in_order(backfill))
            return true;
        if (!backfill->is_due || pass->blocked_job == JOULESIM_NO_JOB)
            return false;
        begin_backfilling(backfill);
    } else if (!queue_has(pass->queue, pass->job)) {
        backfill->starts++;
        node_plan_note_placed(&backfill->plan);
    }
    while (has_tests_left(backfill) &&
           (pass->job = find_candidate(backfill, pass->job, backfill->spent_users)) !=
               JOULESIM_NO_JOB)
        if (test_candidate(backfill))
            return true;
    return false;
}

SOME_JOBS double backfill_next_due_s(Backfill *backfill)
{
    const Pass *pass = backfill->pass;
    const double interval_s = backfill->rules->interval_s;
    const double now_s = state_of(backfill)->now_s;
    if (interval_s == 0 || backfill->rules->max_tests == 0 || queue_count(pass->queue) == 0 ||
        pass->blocked_job == JOULESIM_NO_JOB || (backfill->is_due && backfill->starts == 0) ||
        find_candidate(backfill, pass->blocked_job, NULL) == JOULESIM_NO_JOB)
        return INFINITY;
    return now_s - fmod(now_s, interval_s) + interval_s;
}

/* Explaining */

uint32_t backfill_find_blocker(Backfill *backfill, uint32_t job)
{
    Offer *offer = backfill->pass->offer;
    offer_make(offer, job, NULL);
    for (size_t i = 0; i < offer->count; i++) {
        for (const Part *part = offer->plans[offer->options[i].group]; part; part = part->next) {
            const uint32_t other =
                backfill->blockers[offer->state->capacity.nodes[part->node].group];
            if (other != JOULESIM_NO_JOB && queue_is_behind(backfill->pass->queue, job, other))
                return other;
        }
    }
    return JOULESIM_NO_JOB;
}

bool backfill_has_tested(Backfill *backfill, uint32_t job)
{
    const Pass *pass = backfill->pass;
    while (has_tests_left(backfill) && (backfill->reached == JOULESIM_NO_JOB ||
                                        queue_is_behind(pass->queue, job, backfill->reached)))
        if (reach_next(backfill, job))
            reserve_for_reached(backfill);
    for (guint i = 0; i < backfill->tested->len; i++)
        if (g_array_index(backfill->tested, uint32_t, i) == job)
            return true;
    return false;
}

const NodeReservation *backfill_find_obstacle(Backfill *backfill, uint32_t job)
{
    Offer *offer = backfill->pass->offer;
    offer_make(offer, job, NULL);
    for (size_t i = 0; i < offer->count; i++) {
        const NodeReservation *obstacle =
            node_plan_at(&backfill->plan, first_obstacle(backfill, i));
        if (obstacle->job != JOULESIM_NO_JOB &&
            queue_is_behind(backfill->pass->queue, job, obstacle->job))
            return obstacle;
    }
    return NULL;
}
