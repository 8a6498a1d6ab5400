/*
 * EASY backfilling is Lifka's (1995). The plain way is by trial: the jobs that are due leave their
 * nodes, the head is planned as usual, and they are put back. That is needed only where a cap makes
 * it matter which nodes the head would get. Elsewhere, more room never stops the head from fitting,
 * and the outlook tells when it fits; and where only GPUs can run out, counting them is enough.
 */
#include "sim/sched/reservation.h"

#include "sim/core/inlining.h"
#include "sim/sched/pack.h"
#include "sim/sched/scan_plan.h"

static const Nanowatts NO_ROOM = INT64_MIN;

static Nanowatts head_surplus_nw(const Reservation *reservation, uint32_t device)
{
    return reservation->modes->by_device[device].modes->surplus_nw;
}

/* Whether what the cap counts for a job depends on which nodes it gets. */
static bool cap_counts_nodes(const ClusterState *state)
{
    return budget_is_capped(&state->budget) &&
           (state->budget.has_host_curves || state->sleep.nodes);
}

static void claim(Reservation *reservation, uint32_t device, uint32_t free_milli,
                  Nanowatts extra_nw)
{
    reservation->device = device;
    reservation->extra_milli = free_milli - reservation->head->gpus_milli;
    reservation->extra_nw = extra_nw;
}

/* Claims a device on which the head has room, if its GPUs' draw is within the headroom. */
static bool claim_within(Reservation *reservation, const ClusterState *state, uint32_t device,
                         uint32_t free_milli, Nanowatts headroom_nw)
{
    const Nanowatts extra_nw =
        headroom_nw - budget_count_nw(&state->budget, reservation->head->gpus_milli,
                                      head_surplus_nw(reservation, device));
    if (extra_nw >= 0)
        claim(reservation, device, free_milli, extra_nw);
    return extra_nw >= 0;
}

/* By count */

static void reserve_by_count(Reservation *reservation, ClusterState *state)
{
    Allocations *allocations = &state->allocations;
    uint32_t free_milli[MAX_DEVICES];
    for (uint32_t d = 0; d < state->capacity.device_count; d++)
        free_milli[d] = state->capacity.open[d].milli;
    Nanowatts headroom_nw = state->budget.headroom_nw;
    allocations_begin_walk(allocations);
    size_t place = 0;
    for (const Allocation *next = allocations_due(allocations, 0); next;) {
        reservation->shadow_s = MAX(next->due_s, state->now_s);
        for (; next && !reservation_is_outlasted(reservation, next->due_s);
             next = allocations_due(allocations, ++place)) {
            free_milli[next->mode->device] += next->gpus_milli;
            headroom_nw += budget_count_nw(&state->budget, next->gpus_milli, next->surplus_nw);
        }
        for (uint64_t left = reservation->modes->devices; left; left &= left - 1) {
            const uint32_t d = lowest_bit(left);
            if (free_milli[d] >= reservation->head->gpus_milli &&
                claim_within(reservation, state, d, free_milli[d], headroom_nw))
                return;
        }
    }
}

/* By outlook */

/* A cap that counts nodes is left for later. */
static bool claim_at_horizon(Reservation *reservation, const Outlook *outlook)
{
    const ClusterState *state = outlook->state;
    const Nanowatts headroom_nw =
        cap_counts_nodes(state) ? INT64_MAX : state->budget.headroom_nw + outlook->freed_nw;
    for (uint64_t left = reservation->modes->devices; left; left &= left - 1) {
        const uint32_t d = lowest_bit(left);
        if (tally_has_room(&outlook->tally, d) &&
            claim_within(reservation, state, d, outlook->open_milli[d], headroom_nw))
            return true;
    }
    return false;
}

/* Whether the head does not fit yet, and the next expected end is at an instant of its own. */
static bool is_before_shadow(const Reservation *reservation, Outlook *outlook, double last_s)
{
    const double next_s = outlook_next_end_s(outlook);
    Reservation attempt = *reservation;
    attempt.shadow_s = MAX(last_s, outlook->state->now_s);
    return next_s != INFINITY && reservation_is_outlasted(&attempt, next_s) &&
           !claim_at_horizon(&attempt, outlook);
}

/*
 * The trailing outlook goes back from where it was left until that is too early, and then on. It
 * leaves to the leading one the instant at which that stands, and any later. They may be the same.
 */
static void reserve_by_outlook(Reservation *reservation, ClusterState *state)
{
    Outlook *leading = reservation->outlook;
    outlook_look_for(leading, state, reservation->head);
    Outlook *trailing = leading->trailing ? leading->trailing : leading;
    for (double last_s; (last_s = outlook_last_end_s(trailing)) != -INFINITY &&
                        !is_before_shadow(reservation, trailing, last_s);)
        outlook_move(trailing, nextafter(last_s, -INFINITY));
    for (double next_s = outlook_next_end_s(trailing); next_s != INFINITY;) {
        reservation->shadow_s = MAX(next_s, state->now_s);
        const double horizon_s = reservation_last_due_s(reservation);
        Outlook *scout = outlook_last_end_s(leading) > horizon_s ? trailing : leading;
        outlook_move(scout, horizon_s);
        if (claim_at_horizon(reservation, scout)) {
            outlook_move(leading, horizon_s);
            return;
        }
        next_s = outlook_next_end_s(scout);
        if (scout != trailing && next_s != INFINITY)
            outlook_move(trailing, horizon_s);
    }
}

/*
 * Whether the GPUs that are due by then free more than the head could add on any nodes. If so the
 * cap cannot delay it, whatever starts within the cap meanwhile.
 */
static bool is_clear_of_cap(const Reservation *reservation, const ClusterState *state)
{
    if (reservation->device == NO_DEVICE)
        return false;
    const Job *head = reservation->head;
    const Nanowatts left_nw =
        reservation->outlook->freed_nw -
        gpus_nw(head->gpus_milli, head_surplus_nw(reservation, reservation->device));
    return left_nw / state->budget.most_node_nw >=
           (head->max_nodes > 0 ? head->max_nodes : job_units(head));
}

/* By trial */

static const Allocation *due_by(ClusterState *state, size_t place, const Reservation *reservation)
{
    const Allocation *allocation = allocations_due(&state->allocations, place);
    return allocation && !reservation_is_outlasted(reservation, allocation->due_s) ? allocation
                                                                                   : NULL;
}

static void put_back(ClusterState *state, size_t count)
{
    for (size_t place = 0; place < count; place++) {
        const Allocation *allocation = allocations_due(&state->allocations, place);
        if (!allocation->is_lifted)
            state_occupy(state, allocation->parts, allocation->surplus_nw);
    }
}

/* The most that the head would leave under the cap on a device, even if negative; or NO_ROOM. */
static Nanowatts try_head(const Reservation *reservation, ClusterState *state, uint32_t device)
{
    Capacity *capacity = &state->capacity;
    const Job *head = reservation->head;
    const Nanowatts surplus_nw = head_surplus_nw(reservation, device);
    if (gpus_nw(head->gpus_milli, surplus_nw) + budget_least_hosts_nw(&state->budget, head) >
        budget_most_surplus_nw(&state->budget))
        return -1;
    Nanowatts best_nw = NO_ROOM;
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        const bool may_use = capacity->groups[g].device == device || head->gpus_milli == 0;
        Part *parts = may_use ? pack_plan(capacity, g, head) : NULL;
        if (parts) {
            const Nanowatts left_nw = budget_headroom_after(&state->budget, parts, surplus_nw);
            best_nw = MAX(best_nw, left_nw);
            parts_discard(&capacity->parts, parts);
        }
    }
    return best_nw;
}

/* Returns the devices that are still worth trying before any more of their nodes are freed. */
static uint64_t try_devices(Reservation *reservation, ClusterState *state, uint64_t devices)
{
    uint64_t only_over_cap = 0;
    for (uint64_t left = devices & reservation->modes->devices; left; left &= left - 1) {
        const uint32_t device = lowest_bit(left);
        const uint32_t free_milli = state->capacity.open[device].milli;
        if (free_milli < reservation->head->gpus_milli)
            continue;
        const Nanowatts extra_nw = try_head(reservation, state, device);
        if (extra_nw >= 0) {
            claim(reservation, device, free_milli, extra_nw + state->budget.transition_excess_nw);
            break;
        }
        only_over_cap |= extra_nw == NO_ROOM ? 0 : bit_of(device);
    }
    return only_over_cap;
}

static void reserve_by_trial(Reservation *reservation, ClusterState *state)
{
    Allocations *allocations = &state->allocations;
    trials_forget(&reservation->outlook->trials);
    allocations_begin_walk(allocations);
    uint64_t hopeful = UINT64_MAX;
    size_t place = 0;
    const Allocation *next = allocations_due(allocations, 0);
    while (next && reservation->device == NO_DEVICE) {
        reservation->shadow_s = MAX(next->due_s, state->now_s);
        for (; next && !reservation_is_outlasted(reservation, next->due_s);
             next = allocations_due(allocations, ++place)) {
            state_vacate(state, next->parts, next->surplus_nw);
            if (pack_may_gain(&state->capacity, next->parts, reservation->head))
                hopeful |= next->gpus_milli > 0 ? bit_of(next->mode->device) : UINT64_MAX;
        }
        hopeful = try_devices(reservation, state, hopeful);
    }
    put_back(state, place);
}

static Nanowatts spare_by_trial(const Reservation *reservation, ClusterState *state,
                                const Part *parts, Nanowatts surplus_nw)
{
    const Trial *earlier = trials_find(&reservation->outlook->trials, parts, surplus_nw);
    if (earlier)
        return earlier->spare_nw;
    allocations_begin_walk(&state->allocations);
    size_t count = 0;
    for (const Allocation *due; (due = due_by(state, count, reservation)); count++)
        state_vacate(state, due->parts, due->surplus_nw);
    state_occupy(state, parts, surplus_nw);
    const Nanowatts spare_nw = try_head(reservation, state, reservation->device);
    state_vacate(state, parts, surplus_nw);
    put_back(state, count);
    trials_add(&reservation->outlook->trials, parts, surplus_nw, spare_nw);
    return spare_nw;
}

/* By whichever is quickest */

static ReservingMethod choose_method(const ClusterState *state, const Job *head)
{
    /* On a node that is yet to come up, a job that leaves may free nothing. */
    if (cap_counts_nodes(state))
        return state->sleep.in_transition > 0 ? RESERVE_BY_TRIAL : RESERVE_BY_OUTLOOK;
    const bool may_spread = head->max_nodes == 0 || head->max_nodes >= head->gpus_milli / MILLI;
    return state->capacity.only_gpus_bind && may_spread && head->min_nodes == 0
               ? RESERVE_BY_COUNT
               : RESERVE_BY_OUTLOOK;
}

static Reservation reserve(ClusterState *state, Reservation reservation, ReservingMethod method)
{
    reservation.method = method;
    if (method == RESERVE_BY_COUNT)
        reserve_by_count(&reservation, state);
    else if (method == RESERVE_BY_OUTLOOK)
        reserve_by_outlook(&reservation, state);
    else
        reserve_by_trial(&reservation, state);
    return reservation;
}

Reservation reservation_make(ClusterState *state, Outlook *outlook, const JobBeliefs *beliefs,
                             uint32_t head)
{
    const Job *job = &beliefs->jobs[head];
    const Reservation blank = {job, beliefs_modes(beliefs, job), .outlook = outlook,
                               .device = NO_DEVICE, .shadow_s = state->now_s};
    const Reservation made = reserve(state, blank, choose_method(state, job));
    const bool is_in_doubt = made.method == RESERVE_BY_OUTLOOK && cap_counts_nodes(state) &&
                             !is_clear_of_cap(&made, state);
    return is_in_doubt ? reserve(state, blank, RESERVE_BY_TRIAL) : made;
}

SOME_JOBS Nanowatts reservation_spare_nw(const Reservation *reservation, ClusterState *state,
                                         const Job *job, const Part *parts, Nanowatts surplus_nw)
{
    const bool same_device =
        capacity_group_of(&state->capacity, parts->node)->device == reservation->device;
    if (reservation->device == NO_DEVICE ||
        (same_device && job->gpus_milli > reservation->extra_milli))
        return -1;
    if (reservation->method == RESERVE_BY_TRIAL)
        return spare_by_trial(reservation, state, parts, surplus_nw);
    /* A job without GPUs is tied to no device. */
    const bool may_meet = same_device || job->gpus_milli == 0 || reservation->head->gpus_milli == 0;
    if (reservation->method == RESERVE_BY_OUTLOOK && may_meet &&
        !outlook_has_room_beside(reservation->outlook, reservation->device, parts))
        return -1;
    return budget_is_capped(&state->budget)
               ? reservation->extra_nw - gpus_nw(job->gpus_milli, surplus_nw)
               : INT64_MAX;
}

/* A job that ends may also free the CPUs or memory that keep other GPUs of its nodes from use. */
double reservation_free_at_s(ClusterState *state, uint32_t device, double gpus)
{
    const double wanted_milli = gpus * MILLI - 0.5;
    const Vacancies *open = &state->capacity.open[device];
    if (open->milli >= wanted_milli || gpus > state->cluster->fleet.gpus[device])
        return open->milli >= wanted_milli ? state->now_s : INFINITY;
    const bool by_count = state->capacity.only_gpus_bind;
    uint32_t returned_milli = 0;
    double time_s = INFINITY;
    size_t place = 0;
    allocations_begin_walk(&state->allocations);
    for (const Allocation *next;
         isinf(time_s) && (next = allocations_due(&state->allocations, place)); place++) {
        if (next->is_lifted)
            continue;
        if (!by_count)
            state_vacate(state, next->parts, next->surplus_nw);
        else if (next->mode->device == device)
            returned_milli += next->gpus_milli;
        if (open->milli + returned_milli >= wanted_milli)
            time_s = MAX(next->due_s, state->now_s);
    }
    if (!by_count)
        put_back(state, place);
    return time_s;
}

void reservation_charge(Reservation *reservation, const Allocation *allocation)
{
    reservation->refused_shapes = 0;
    trials_forget(&reservation->outlook->trials);
    if (reservation_is_outlasted(reservation, allocation->due_s)) {
        const bool same_device = allocation->mode->device == reservation->device;
        reservation->extra_milli -= same_device ? allocation->gpus_milli : 0;
        reservation->extra_nw -= gpus_nw(allocation->gpus_milli, allocation->surplus_nw);
    }
}
