#include "sim/sched/pass.h"

#include "sim/core/inlining.h"
#include "sim/sched/pack.h"
#include "sim/sched/room.h"

void pass_init(Pass *pass, Queue *queue, Offer *offer, const PolicySetup *setup)
{
    *pass = (Pass){queue,
                   offer,
                   .discipline = setup->queue,
                   .depth = setup->depth,
                   .era = 1,
                   .forgets_roomless = setup->reservations > 0};
    pass_rewind(pass);
}

void pass_rewind(Pass *pass)
{
    pass->job = JOULESIM_NO_JOB;
    pass->any_stays = false;
    pass->blocked_job = JOULESIM_NO_JOB;
    pass->is_reserved = false;
    queue_unlimit(pass->queue);
}

static const Reservation *reservation_of(const Pass *pass)
{
    return pass->is_reserved ? &pass->reservation : NULL;
}

static void measure_room(const Pass *pass, Room *room)
{
    const ClusterState *state = pass->offer->state;
    const Reservation *reservation = reservation_of(pass);
    room_measure(room, state, ~pass->roomless_shapes | bit_of(OTHER_SHAPES));
    if (!state->capacity.only_gpus_bind)
        room_drop_stranded(room, &state->capacity);
    if (!reservation)
        return;
    room->extra_shapes &= ~reservation->refused_shapes;
    /* The margin covers a sum that rounds down to the shadow time. */
    room->slack_s = (float)(reservation->shadow_s * (1 + 3 * INSTANT_ERROR) - state->now_s);
    if (reservation->device == NO_DEVICE) {
        room->extra_w = -INFINITY;
    } else {
        room->extra_milli[reservation->device] = reservation->extra_milli;
        room->extra_w = (float)to_watts(reservation->extra_nw);
    }
}

/* Moves to the first job that may fit, from the present one or from the next. */
static bool find_candidate(Pass *pass, bool inclusive)
{
    Room room;
    measure_room(pass, &room);
    if (!room.devices)
        pass->job = JOULESIM_NO_JOB;
    else if (pass->queue->times_s)
        pass->job =
            queue_find_shortest(pass->queue, &room, pass->blocked_job, &pass->place, inclusive);
    else
        pass->job = queue_find(pass->queue, &room, pass->job, inclusive);
    return pass->job != JOULESIM_NO_JOB;
}

/* Jobs of the other shapes are remembered one by one, until any job ends. */
static void note_roomless_job(Pass *pass)
{
    Queue *queue = pass->queue;
    if (!queue->roomless_eras)
        queue->roomless_eras = g_new0(uint64_t, queue->beliefs->job_count);
    queue->roomless_eras[pass->job] = pass->era;
}

static bool is_roomless_job(const Pass *pass)
{
    return pass->roomless_shapes & bit_of(OTHER_SHAPES) &&
           pass->queue->roomless_eras[pass->job] == pass->era;
}

/*
 * Whether the job was refused what any of its shape would be, if that ran past the shadow time. A
 * policy's own scorer may send each to other nodes. Another kind may draw less, which counts under
 * the cap, and in the choice of nodes if that weighs power.
 */
static bool refusal_holds_for(const Pass *pass, uint32_t shape)
{
    const Offer *offer = pass->offer;
    const Placement *placement = offer->placement;
    if (placement->score && !placement->is_built_in)
        return false;
    if (!(pass->queue->shapes.mixed & bit_of(shape)))
        return true;
    return offer->reserved_count == offer->plan_count &&
           !(placement->fgd && fgd_weighs_power(placement->fgd));
}

static void learn_from_refusal(Pass *pass)
{
    const Offer *offer = pass->offer;
    const uint32_t shape = queue_shape_of(pass->queue, pass->job);
    if (offer->over_cap)
        return;
    if (offer->plan_count == 0) {
        pass->roomless_shapes |= bit_of(shape);
        if (shape == OTHER_SHAPES)
            note_roomless_job(pass);
    } else if (pass->is_reserved && refusal_holds_for(pass, shape)) {
        pass->reservation.refused_shapes |= shape_bit(shape);
    }
}

SOME_JOBS void pass_note_vacated(Pass *pass, const Part *parts)
{
    pass->era++;
    pass->roomless_shapes &= ~bit_of(OTHER_SHAPES);
    for (uint64_t left = pass->roomless_shapes; left; left &= left - 1) {
        const uint32_t shape = lowest_bit(left);
        if (pass->forgets_roomless || pack_may_gain(&pass->offer->state->capacity, parts,
                                                    pass->queue->shapes.examples[shape]))
            pass->roomless_shapes &= ~bit_of(shape);
    }
}

static bool next_backfill(Pass *pass, bool inclusive)
{
    for (; find_candidate(pass, inclusive); inclusive = false) {
        if (is_roomless_job(pass))
            continue;
        offer_make_short(pass->offer, pass->job, reservation_of(pass));
        if (pass->offer->count > 0)
            return true;
        learn_from_refusal(pass);
    }
    return false;
}

static bool next_within_depth(Pass *pass)
{
    pass->job = queue_next(pass->queue, pass->job);
    return pass->job != JOULESIM_NO_JOB && queue_is_within_depth(pass->queue, pass->job);
}

/* A reservation is costly, so it is made only once some job could use it. */
static bool begin_backfill(Pass *pass)
{
    if (pass->discipline == QUEUE_FCFS || !next_within_depth(pass))
        return false;
    pass->place = (Priority){-INFINITY, 0};
    if (pass->discipline != QUEUE_GREEDY) {
        if (!find_candidate(pass, true))
            return false;
        Offer *offer = pass->offer;
        pass->reservation =
            reservation_make(offer->state, &offer->outlook, offer->beliefs, pass->blocked_job);
        pass->is_reserved = true;
    }
    return next_backfill(pass, true);
}

/* Heads that start no longer wait, so the depth counts from the first job to stay. */
static void note_if_staying(Pass *pass)
{
    if (!pass->any_stays && pass->job != JOULESIM_NO_JOB && queue_has(pass->queue, pass->job)) {
        pass->any_stays = true;
        queue_limit(pass->queue, pass->depth);
    }
}

bool pass_step(Pass *pass)
{
    if (queue_count(pass->queue) == 0)
        return false;
    note_if_staying(pass);
    return next_within_depth(pass);
}

void pass_block(Pass *pass)
{
    state_note_no_option(pass->offer->state);
    note_if_staying(pass);
    pass->blocked_job = pass->job;
}

bool pass_next(Pass *pass)
{
    if (pass->blocked_job != JOULESIM_NO_JOB)
        return next_backfill(pass, false);
    if (!pass_step(pass))
        return false;
    offer_make_short(pass->offer, pass->job, NULL);
    if (pass->offer->count > 0)
        return true;
    pass_block(pass);
    return begin_backfill(pass);
}
