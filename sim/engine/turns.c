#include "sim/engine/turns.h"

#include "sim/engine/hooks.h"
#include "sim/engine/lifecycle.h"

static bool check_choice(Engine *engine, int choice)
{
    const Offer *offer = &engine->offer;
    if (choice < JOULESIM_END_PASS || choice >= (int)offer->count) {
        engine_blame(engine, "chose option %d for job '%s', whose options are 0 to %zu", choice,
                     engine_job_id(engine, offer->job), offer->count - 1);
    } else if (choice >= 0 && lifecycle_state(engine, offer->job) != JOB_WAITING) {
        engine_blame(engine, "both held job '%s' and chose an option for it",
                     engine_job_id(engine, offer->job));
    }
    return !engine->error;
}

static void place(Engine *engine, size_t option)
{
    offer_note_chosen(&engine->offer, option);
    if (engine->preemption && preemption_is_on_trial(engine->preemption)) {
        preemption_grant(engine->preemption, option);
    } else {
        const uint32_t slot = lifecycle_place(engine, option);
        pass_note_placed(&engine->pass, &engine->state.allocations.slots[slot]);
    }
}

/* A job that pre-empts may have more than is free, and one that is watched must have its turn. */
static bool rest_would_be_declined(Engine *engine)
{
    const DecisionLog *watched = engine->diagnosis.open;
    return engine->policy->declines_all && !engine->preemption &&
           (!watched || watched->job >= engine->arrived) &&
           engine->policy->declines_all(hooks_handle(engine));
}

/* Returns whether the pass goes on. */
static bool take_turn(Engine *engine, int choice)
{
    if (!check_choice(engine, choice))
        return false;
    if (choice >= 0)
        place(engine, (size_t)choice);
    else if (diagnosis_turn_to(&engine->diagnosis, engine->offer.job))
        diagnosis_declined(&engine->diagnosis);
    return choice >= 0 || (choice == JOULESIM_DECLINE && !rest_would_be_declined(engine));
}

static void carry_out_grants(Engine *engine)
{
    Preemption *pass = engine->preemption;
    preemption_end(pass);
    bool undoes_a_placement = false;
    for (guint i = 0; i < pass->victims->len; i++) {
        const Victim *victim = &g_array_index(pass->victims, Victim, i);
        const Allocation *allocation = &engine->state.allocations.slots[victim->running.slot];
        undoes_a_placement |= allocation->placed_s == engine->state.now_s;
        lifecycle_stop(engine, victim->running.slot, victim->for_job);
    }
    guint placed = 0;
    for (guint i = 0; i < pass->grants->len; i++) {
        Grant *grant = &g_array_index(pass->grants, Grant, i);
        if (preemption_offer_grant(pass, grant)) {
            lifecycle_place(engine, 0);
            placed++;
        } else if (diagnosis_turn_to(&engine->diagnosis, grant->job) &&
                   queue_has(&engine->queue, grant->job)) {
            diagnosis_awaits_saves(&engine->diagnosis);
        }
    }
    /*
     * A job that was stopped, or whose very GPU another grant took, may find a place in another
     * pass. But passes that undo each other could go on for ever.
     */
    if (!undoes_a_placement && ((pass->victims->len > 0 && pass->victims_may_move) ||
                                (placed > 0 && placed < pass->grants->len)))
        engine_schedule(engine, engine->state.now_s, EVENT_TIMER, 0);
}

static inline bool move_on(Engine *engine, bool goes_on)
{
    if (engine->backfill)
        return goes_on && backfill_next(engine->backfill);
    if (!engine->preemption)
        return goes_on && pass_next(&engine->pass);
    if (goes_on && preemption_next(engine->preemption))
        return true;
    carry_out_grants(engine);
    return false;
}

void turns_run(Engine *engine)
{
    pass_rewind(&engine->pass);
    if (engine->preemption)
        preemption_rewind(engine->preemption);
    if (engine->backfill)
        backfill_rewind(engine->backfill);
    engine->in_queue_pass = true;
    for (bool goes_on = true; move_on(engine, goes_on);)
        goes_on = take_turn(engine, hooks_choose(engine));
    engine->in_queue_pass = false;
}
