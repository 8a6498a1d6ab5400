#include "sim/sched/outlook.h"

#include <string.h>

enum {
    VACATE = 1,
    OCCUPY = -1,
    LEAST_CROWD = 32,
};

static void clear_one(Outlook *outlook)
{
    heap_clear(&outlook->staying);
    heap_clear(&outlook->gone);
    tally_clear(&outlook->tally);
    trials_clear(&outlook->trials);
    g_free(outlook->slots);
    g_free(outlook->nodes);
    g_free(outlook->shared_milli);
}

void outlook_clear(Outlook *outlook)
{
    if (outlook->trailing)
        clear_one(outlook->trailing);
    g_free(outlook->trailing);
    clear_one(outlook);
}

/* A node with no limit has as much left for a second job as for the first. */
static uint64_t supply_of(uint32_t free)
{
    return free == UINT32_MAX ? UINT64_MAX : free;
}

static uint32_t open_milli_on(const Outlook *outlook, const Node *node)
{
    const uint32_t gpus =
        demand_most_gpus(&outlook->demand, (node->free_milli + MILLI - 1) / MILLI,
                         supply_of(node->free_cpus_milli), supply_of(node->free_memory_mib));
    return MIN(node->free_milli, gpus * MILLI);
}

static void change_nodes(Outlook *outlook, const Part *parts, int change)
{
    const Group *groups = outlook->state->capacity.groups;
    const uint32_t sign = (uint32_t)change;
    for (const Part *part = parts; part; part = part->next) {
        Node *node = &outlook->nodes[part->node];
        uint32_t *open_milli = &outlook->open_milli[groups[node->group].device];
        *open_milli -= open_milli_on(outlook, node);
        if (is_share(part->gpus_milli)) {
            uint16_t *shared_milli = &outlook->shared_milli[part->gpu];
            node->free_gpus -= *shared_milli == 0;
            *shared_milli = (uint16_t)(*shared_milli - sign * part->gpus_milli);
            node->free_gpus += *shared_milli == 0;
        }
        node->free_gpus += sign * (part->gpus_milli / MILLI);
        node->free_milli += sign * part->gpus_milli;
        node->free_cpus_milli += sign * part->cpus_milli;
        node->free_memory_mib += sign * part->memory_mib;
        *open_milli += open_milli_on(outlook, node);
        tally_recount(&outlook->tally, part->node);
    }
}

/* Puts an allocation on its side of the horizon. One that is being removed has no generation. */
static void file_slot(Outlook *outlook, uint32_t slot)
{
    const ClusterState *state = outlook->state;
    const Allocation *allocation = &state->allocations.slots[slot];
    const bool stays = allocation->generation && allocation->due_s > outlook->horizon_s;
    OutlookSlot *own = &outlook->slots[slot];
    if (stays != own->stays)
        change_nodes(outlook, allocation->parts, stays ? OCCUPY : VACATE);
    const Nanowatts freed_nw =
        stays || !allocation->generation
            ? 0
            : budget_count_nw(&state->budget, allocation->gpus_milli, allocation->surplus_nw);
    outlook->freed_nw += freed_nw - own->freed_nw;
    *own = (OutlookSlot){stays, freed_nw};
    if (allocation->generation)
        heap_push(
            stays ? &outlook->staying : &outlook->gone,
            (Event){stays ? allocation->due_s : -allocation->due_s, slot, allocation->generation});
}

/* Once its heaps are mostly stale it stops following, and begins afresh if it is needed again. */
static void follow(void *context, uint32_t slot)
{
    ClusterState *state = ((Outlook *)context)->state;
    const size_t most_events =
        4 * (size_t)allocations_end(&state->allocations) + state->capacity.node_count;
    for (Outlook *each = context; each; each = each->trailing) {
        if (slot >= each->slot_count || each->staying.count + each->gone.count > most_events)
            state->allocations.follower = NULL;
        else
            file_slot(each, slot);
    }
}

static void count_open(Outlook *outlook)
{
    const Capacity *capacity = &outlook->state->capacity;
    outlook->demand = capacity->demand;
    memset(outlook->open_milli, 0, sizeof outlook->open_milli);
    for (uint32_t n = 0; n < capacity->node_count; n++)
        outlook->open_milli[capacity_group_of(capacity, n)->device] +=
            open_milli_on(outlook, &outlook->nodes[n]);
}

/* It starts from the empty cluster. */
static void build(Outlook *outlook, ClusterState *state, const Job *job, double horizon_s)
{
    const Capacity *capacity = &state->capacity;
    const Allocations *allocations = &state->allocations;
    *outlook = (Outlook){
        .state = state,
        .horizon_s = horizon_s,
        .slots = g_new0(OutlookSlot, allocations->slot_count),
        .slot_count = allocations->slot_count,
        .nodes = g_new(Node, capacity->node_count),
        .shared_milli = g_new0(uint16_t, capacity->gpu_count),
    };
    for (uint32_t n = 0; n < capacity->node_count; n++)
        outlook->nodes[n] = capacity_empty_node(capacity, capacity->nodes[n].group);
    count_open(outlook);
    tally_init(&outlook->tally, capacity, outlook->nodes, outlook->shared_milli);
    tally_set_job(&outlook->tally, job);
    for (uint32_t slot = 0; slot < allocations_end(allocations); slot++)
        file_slot(outlook, slot);
}

static void begin(Outlook *outlook, ClusterState *state, const Job *job)
{
    outlook_clear(outlook);
    build(outlook, state, job, outlook->horizon_s);
    state->allocations.follower = follow;
    state->allocations.follower_context = outlook;
}

void outlook_look_for(Outlook *outlook, ClusterState *state, const Job *job)
{
    if (!state->allocations.follower)
        begin(outlook, state, job);
    if (outlook->has_met_crowd && !outlook->trailing) {
        outlook->trailing = g_new(Outlook, 1);
        build(outlook->trailing, state, job, outlook->horizon_s);
    }
    const DemandRange *demand = &state->capacity.demand;
    for (Outlook *each = outlook; each; each = each->trailing) {
        if (demand->least_cpus_milli != each->demand.least_cpus_milli ||
            demand->least_memory_mib != each->demand.least_memory_mib)
            count_open(each);
        if (job != each->tally.job)
            tally_set_job(&each->tally, job);
    }
}

static double first_live_s(const Outlook *outlook, Heap *heap)
{
    while (heap->count > 0 && allocations_is_stale(&outlook->state->allocations, heap->events[0]))
        heap_pop(heap);
    return heap_next_s(heap);
}

double outlook_next_end_s(Outlook *outlook)
{
    return first_live_s(outlook, &outlook->staying);
}

double outlook_last_end_s(Outlook *outlook)
{
    return -first_live_s(outlook, &outlook->gone);
}

void outlook_move(Outlook *outlook, double horizon_s)
{
    outlook->horizon_s = horizon_s;
    uint32_t ended = 0;
    for (; outlook_next_end_s(outlook) <= horizon_s; ended++)
        file_slot(outlook, heap_pop(&outlook->staying).subject);
    while (outlook_last_end_s(outlook) > horizon_s)
        file_slot(outlook, heap_pop(&outlook->gone).subject);
    outlook->has_met_crowd |= ended >= LEAST_CROWD;
}

bool outlook_has_room_beside(Outlook *outlook, uint32_t device, const Part *parts)
{
    if (!outlook->state->allocations.follower)
        begin(outlook, outlook->state, outlook->tally.job);
    change_nodes(outlook, parts, OCCUPY);
    const bool has_room = tally_has_room(&outlook->tally, device);
    change_nodes(outlook, parts, VACATE);
    return has_room;
}
