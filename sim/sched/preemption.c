#include "sim/sched/preemption.h"

#include "sim/sched/pack.h"
#include "sim/sched/room.h"

Preemption *preemption_create(Ordering *ordering, Offer *offer)
{
    Preemption *pass = g_new0(Preemption, 1);
    pass->ordering = ordering;
    pass->offer = offer;
    pass->victims = g_array_new(false, false, sizeof(Victim));
    pass->grants = g_array_new(false, false, sizeof(Grant));
    if (!budget_is_capped(&offer->state->budget))
        pass->freed = freed_room_create(&offer->state->capacity);
    return pass;
}

void preemption_destroy(Preemption *pass)
{
    if (pass) {
        g_array_unref(pass->victims);
        g_array_unref(pass->grants);
        freed_room_destroy(pass->freed);
        g_free(pass);
    }
}

void preemption_rewind(Preemption *pass)
{
    pass->victims->len = 0;
    pass->grants->len = 0;
    pass->job = JOULESIM_NO_JOB;
    pass->refusals = 0;
    if (pass->freed)
        freed_room_forget_refusals(pass->freed);
    pass->victims_may_move = pass->offer->state->capacity.device_count > 1;
}

/* Lifting running jobs */

static Victim *victim_at(const Preemption *pass, uint32_t place)
{
    return &g_array_index(pass->victims, Victim, place);
}

static Allocation *allocation_of(const Preemption *pass, const Victim *victim)
{
    return &pass->offer->state->allocations.slots[victim->running.slot];
}

/* The running job with so many behind it, if it is behind the job whose turn it is; or NULL. */
static Victim *victim_behind(Preemption *pass, uint32_t place)
{
    Victim taken = {.for_job = JOULESIM_NO_JOB};
    if (place == pass->victims->len &&
        ordering_take_last(pass->ordering, pass->priority, &taken.running))
        g_array_append_val(pass->victims, taken);
    return place < pass->victims->len &&
                   precedes(pass->priority, victim_at(pass, place)->running.priority)
               ? victim_at(pass, place)
               : NULL;
}

static void lift(ClusterState *state, Allocation *allocation)
{
    if (state->capacity.demand.has_shares)
        capacity_return_gpus(&state->capacity, allocation->parts);
    state_vacate(state, allocation->parts, allocation->surplus_nw);
    allocation->is_lifted = true;
}

static void put_back(ClusterState *state, Allocation *allocation)
{
    state_occupy(state, allocation->parts, allocation->surplus_nw);
    if (state->capacity.demand.has_shares)
        capacity_reclaim_gpus(&state->capacity, allocation->parts);
    allocation->is_lifted = false;
}

static bool fits(const ClusterState *state, const Part *parts, Nanowatts surplus_nw)
{
    return capacity_fits(&state->capacity, parts) &&
           budget_headroom_after(&state->budget, parts, surplus_nw) >= 0;
}

static bool fits_back(const ClusterState *state, const Allocation *allocation)
{
    return fits(state, allocation->parts, allocation->surplus_nw) &&
           (!state->capacity.demand.has_shares ||
            capacity_can_reclaim(&state->capacity, allocation->parts));
}

/* Keeping them where they are */

static bool is_counting_enough(const ClusterState *state)
{
    return state->capacity.only_gpus_bind && !budget_is_capped(&state->budget);
}

/* In the group that was chosen or, failing that, in another of its device. */
static Part *plan_again(const Preemption *pass, const Grant *grant)
{
    ClusterState *state = pass->offer->state;
    const uint32_t count = state->capacity.group_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t group = (grant->group + i) % count;
        if (state->capacity.groups[group].device != grant->mode->mode.device)
            continue;
        Part *parts =
            placement_plan(pass->offer->placement, group, &pass->offer->beliefs->jobs[grant->job]);
        if (parts && budget_headroom_after(&state->budget, parts, grant->mode->surplus_nw) >= 0)
            return parts;
        parts_discard(&state->capacity.parts, parts);
    }
    return NULL;
}

/* The grants must be out of the state. They go back in, at new places if all can be found one. */
static bool move_grants_around(Preemption *pass, Allocation *allocation)
{
    ClusterState *state = pass->offer->state;
    Grant *grants = &g_array_index(pass->grants, Grant, 0);
    uint32_t moved = 0;
    put_back(state, allocation);
    for (; moved < pass->grants->len &&
           (grants[moved].other_parts = plan_again(pass, &grants[moved]));
         moved++)
        state_occupy(state, grants[moved].other_parts, grants[moved].mode->surplus_nw);
    const bool all_moved = moved == pass->grants->len;
    for (Grant *grant = grants; grant != grants + moved; grant++) {
        if (!all_moved)
            state_vacate(state, grant->other_parts, grant->mode->surplus_nw);
        parts_discard(&state->capacity.parts, all_moved ? grant->parts : grant->other_parts);
        grant->parts = all_moved ? grant->other_parts : grant->parts;
    }
    if (!all_moved)
        lift(state, allocation);
    pass->victims_may_move |= !all_moved;
    return all_moved;
}

static void keep_if_possible(Preemption *pass, Allocation *allocation)
{
    ClusterState *state = pass->offer->state;
    if (fits_back(state, allocation)) {
        put_back(state, allocation);
        return;
    }
    if (is_counting_enough(state) &&
        state->capacity.open[allocation->mode->device].milli < allocation->gpus_milli)
        return;
    const Grant *grants = &g_array_index(pass->grants, Grant, 0);
    for (const Grant *grant = grants; grant != grants + pass->grants->len; grant++)
        state_vacate(state, grant->parts, grant->mode->surplus_nw);
    if (!move_grants_around(pass, allocation))
        for (const Grant *grant = grants; grant != grants + pass->grants->len; grant++)
            state_occupy(state, grant->parts, grant->mode->surplus_nw);
}

static void end_turn(Preemption *pass)
{
    offer_withdraw(pass->offer);
    while (pass->reach > 0) {
        Allocation *allocation = allocation_of(pass, victim_at(pass, --pass->reach));
        if (allocation->is_lifted)
            keep_if_possible(pass, allocation);
    }
}

/* Finding room */

static bool offers_new_device(Preemption *pass)
{
    Offer *offer = pass->offer;
    offer_make_short(offer, pass->job, NULL);
    const uint64_t before = pass->offered_devices;
    for (size_t i = 0; i < offer->count; i++)
        pass->offered_devices |= bit_of(offer->options[i].device);
    return pass->offered_devices != before;
}

static const Job *job_in_turn(const Preemption *pass)
{
    return &pass->offer->beliefs->jobs[pass->job];
}

static uint64_t devices_not_offered(const Preemption *pass)
{
    return beliefs_modes(pass->offer->beliefs, job_in_turn(pass))->devices & ~pass->offered_devices;
}

/* Of the jobs that could still be lifted for the one whose turn it is. */
static bool any_behind(Preemption *pass, AllocationTest test, void *context)
{
    for (uint32_t place = pass->reach; place < pass->victims->len && victim_behind(pass, place);
         place++) {
        const Allocation *allocation = allocation_of(pass, victim_at(pass, place));
        if (!allocation->is_lifted && test(context, allocation))
            return true;
    }
    return ordering_any_behind(pass->ordering, pass->priority, test, context);
}

static bool frees_enough_gpus(void *context, const Allocation *allocation)
{
    Preemption *pass = context;
    const uint32_t device = allocation->mode->device;
    pass->room.free_milli[device] += allocation->gpus_milli;
    pass->room.devices |= bit_of(device);
    return pass->room.free_milli[device] >= job_in_turn(pass)->gpus_milli &&
           devices_not_offered(pass) & bit_of(device);
}

/* Whether the room and the jobs behind it have enough GPUs for it. The room keeps the count. */
static bool count_behind(Preemption *pass)
{
    for (uint64_t left = devices_not_offered(pass); left; left &= left - 1)
        if (pass->room.free_milli[lowest_bit(left)] >= job_in_turn(pass)->gpus_milli)
            return true;
    return any_behind(pass, frees_enough_gpus, pass);
}

static bool frees_a_node(void *freed, const Allocation *allocation)
{
    return freed_room_add(freed, allocation->parts);
}

/* Then only room on the very nodes that a job leaves can give it an option. */
static bool lacks_only_room(const Preemption *pass)
{
    return pass->freed && pass->offered_devices == 0;
}

/* With grants it lifts all the same, since putting back gives their victims another try. */
static bool is_worth_lifting(Preemption *pass)
{
    if (!lacks_only_room(pass) || pass->grants->len > 0 || job_may_span(job_in_turn(pass)))
        return true;
    freed_room_begin(pass->freed, job_in_turn(pass), devices_not_offered(pass));
    if (freed_room_is_refused(pass->freed))
        return false;
    if (any_behind(pass, frees_a_node, pass->freed))
        return true;
    freed_room_refuse(pass->freed);
    return false;
}

static bool lift_until_offered(Preemption *pass)
{
    ClusterState *state = pass->offer->state;
    const uint64_t devices = devices_not_offered(pass);
    for (Victim *victim; (victim = victim_behind(pass, pass->reach));) {
        Allocation *allocation = allocation_of(pass, victim);
        pass->reach++;
        const bool may_help = devices & bit_of(allocation->mode->device) ||
                              allocation->gpus_milli == 0 || budget_is_capped(&state->budget);
        if (allocation->is_lifted || !may_help)
            continue;
        lift(state, allocation);
        victim->for_job = pass->job;
        if (lacks_only_room(pass) &&
            !pack_may_gain(&state->capacity, allocation->parts, job_in_turn(pass)))
            continue;
        if (offers_new_device(pass))
            return true;
    }
    return false;
}

/* Whatever one job cannot have with all behind it gone, none further back can have either. */
static bool make_room(Preemption *pass)
{
    ClusterState *state = pass->offer->state;
    if (devices_not_offered(pass) == 0)
        return false;
    const uint64_t shapes = pass->room.shapes;
    if (is_counting_enough(state) || !victim_behind(pass, 0)) {
        room_measure(&pass->room, state, shapes);
        if (!count_behind(pass))
            return false;
        if (victim_behind(pass, 0))
            room_unlimited(&pass->room, state, shapes);
    }
    if (is_worth_lifting(pass) && lift_until_offered(pass))
        return true;
    const uint32_t shape = queue_shape_of(pass->ordering->queue, pass->job);
    if (pass->offer->plan_count == 0 && !pass->offer->over_cap && pass->offered_devices == 0 &&
        shape != OTHER_SHAPES)
        pass->room.extra_shapes = pass->room.shapes &= ~bit_of(shape);
    return false;
}

static bool begin_turn(Preemption *pass)
{
    Queue *queue = pass->ordering->queue;
    if (pass->job == JOULESIM_NO_JOB) {
        room_unlimited(&pass->room, pass->offer->state, UINT64_MAX);
        pass->job = queue_next(queue, JOULESIM_NO_JOB);
    } else if (pass->refusals < pass->ordering->setup->depth) {
        pass->job = tree_find(&queue->tree, pass->priority, &pass->room);
    } else {
        return false;
    }
    if (pass->job == JOULESIM_NO_JOB)
        return false;
    pass->priority = queue->priorities[pass->job];
    pass->offered_devices = 0;
    return true;
}

static bool is_granted(const Preemption *pass)
{
    const GArray *grants = pass->grants;
    return grants->len > 0 && g_array_index(grants, Grant, grants->len - 1).job == pass->job;
}

bool preemption_next(Preemption *pass)
{
    if (pass->job != JOULESIM_NO_JOB && queue_has(pass->ordering->queue, pass->job) &&
        !is_granted(pass)) {
        if (make_room(pass))
            return true;
        pass->refusals++;
    }
    for (end_turn(pass); begin_turn(pass); end_turn(pass)) {
        if (offers_new_device(pass) || make_room(pass))
            return true;
        state_note_no_option(pass->offer->state);
        pass->refusals++;
    }
    return false;
}

/* Granting */

bool preemption_is_on_trial(const Preemption *pass)
{
    return pass->grants->len > 0 || pass->reach > 0;
}

void preemption_grant(Preemption *pass, size_t option)
{
    Offer *offer = pass->offer;
    Grant grant = {offer->job, offer->options[option].group, .mode = offer->terms[option].mode};
    grant.parts = offer_take(offer, option);
    state_occupy(offer->state, grant.parts, grant.mode->surplus_nw);
    g_array_append_val(pass->grants, grant);
}

void preemption_end(Preemption *pass)
{
    ClusterState *state = pass->offer->state;
    end_turn(pass);
    for (guint i = 0; i < pass->grants->len; i++) {
        const Grant *grant = &g_array_index(pass->grants, Grant, i);
        state_vacate(state, grant->parts, grant->mode->surplus_nw);
    }
    guint stopped = 0;
    for (guint i = 0; i < pass->victims->len; i++) {
        const Victim victim = *victim_at(pass, i);
        Allocation *allocation = allocation_of(pass, &victim);
        if (allocation->is_lifted && !allocation_is_saving(allocation))
            *victim_at(pass, stopped++) = victim;
        else
            running_put(&pass->ordering->running, victim.running);
        if (allocation->is_lifted)
            put_back(state, allocation);
    }
    pass->victims->len = stopped;
}

bool preemption_offer_grant(Preemption *pass, Grant *grant)
{
    Offer *offer = pass->offer;
    Part *parts = g_steal_pointer(&grant->parts);
    if (!queue_has(pass->ordering->queue, grant->job) ||
        !fits(offer->state, parts, grant->mode->surplus_nw)) {
        parts_discard(&offer->state->capacity.parts, parts);
        return false;
    }
    offer_make_one(offer, grant->job, parts, grant->mode);
    return true;
}
