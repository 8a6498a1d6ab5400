#include "sim/state/capacity.h"

#include "sim/core/inlining.h"

#include <string.h>

static Bitset *pool_set(NodePool *pool, const Node *node)
{
    return node->state == NODE_AWAKE ? &pool->awake : &pool->resting;
}

void capacity_unlist(Capacity *capacity, uint32_t index)
{
    const Node *node = &capacity->nodes[index];
    if (!node_is_open(node, &capacity->demand))
        return;
    Group *group = &capacity->groups[node->group];
    Vacancies *open = &capacity->open[group->device];
    open->milli -= node->free_milli;
    open->whole -= node->free_gpus;
    open->cpus_milli -= node->free_cpus_milli;
    open->memory_mib -= node->free_memory_mib;
    open->sleeping -= node_needs_waking(node) ? node->free_gpus : 0;
    for (NodePool *pool = &group->pool; pool && node->free_gpus > 0; pool = pool->wider)
        bitset_remove(pool_set(pool, node), pool_key(pool, node->free_gpus, index));
}

void capacity_list(Capacity *capacity, uint32_t index)
{
    const Node *node = &capacity->nodes[index];
    if (!node_is_open(node, &capacity->demand))
        return;
    Group *group = &capacity->groups[node->group];
    Vacancies *open = &capacity->open[group->device];
    open->milli += node->free_milli;
    open->whole += node->free_gpus;
    open->cpus_milli += node->free_cpus_milli;
    open->memory_mib += node->free_memory_mib;
    open->sleeping += node_needs_waking(node) ? node->free_gpus : 0;
    for (NodePool *pool = &group->pool; pool && node->free_gpus > 0; pool = pool->wider)
        bitset_add(pool_set(pool, node), pool_key(pool, node->free_gpus, index));
}

SOME_JOBS void capacity_bar(Capacity *capacity, uint32_t node, bool is_barred)
{
    capacity->barred[node] = is_barred;
    if (is_barred)
        capacity_unlist(capacity, node);
    else
        capacity_list(capacity, node);
}

static void set_gpu_use(Capacity *capacity, Node *node, uint32_t gpu, uint32_t used_milli)
{
    Group *group = &capacity->groups[node->group];
    const uint32_t before_milli = capacity->used_milli[gpu];
    if (before_milli == 0)
        node->free_gpus--;
    else
        bitset_remove(&group->shared, shared_key(group, MILLI - before_milli, gpu));
    if (used_milli == 0)
        node->free_gpus++;
    else
        bitset_add(&group->shared, shared_key(group, MILLI - used_milli, gpu));
    capacity->used_milli[gpu] = (uint16_t)used_milli;
}

void capacity_forget_shapes(Capacity *capacity)
{
    memset(capacity->known_shapes, 0, capacity->group_count * sizeof *capacity->known_shapes);
}

static inline void note_change(Capacity *capacity, uint32_t node)
{
    capacity->known_shapes[capacity->nodes[node].group] = 0;
    if (capacity->follower)
        capacity->follower(capacity->follower_context, node);
}

void capacity_occupy(Capacity *capacity, const Part *parts)
{
    for (const Part *part = parts; part; part = part->next) {
        Node *node = &capacity->nodes[part->node];
        note_change(capacity, part->node);
        capacity_unlist(capacity, part->node);
        if (is_share(part->gpus_milli))
            set_gpu_use(capacity, node, part->gpu,
                        capacity->used_milli[part->gpu] + part->gpus_milli);
        node->jobs++;
        node->free_gpus -= part->gpus_milli / MILLI;
        node->free_milli -= part->gpus_milli;
        node->free_cpus_milli -= part->cpus_milli;
        node->free_memory_mib -= part->memory_mib;
        node->load += part->load;
        capacity_list(capacity, part->node);
    }
}

void capacity_vacate(Capacity *capacity, const Part *parts)
{
    for (const Part *part = parts; part; part = part->next) {
        Node *node = &capacity->nodes[part->node];
        note_change(capacity, part->node);
        capacity_unlist(capacity, part->node);
        if (is_share(part->gpus_milli))
            set_gpu_use(capacity, node, part->gpu,
                        capacity->used_milli[part->gpu] - part->gpus_milli);
        node->jobs--;
        node->free_gpus += part->gpus_milli / MILLI;
        node->free_milli += part->gpus_milli;
        node->free_cpus_milli += part->cpus_milli;
        node->free_memory_mib += part->memory_mib;
        node->load -= part->load;
        capacity_list(capacity, part->node);
    }
}

void capacity_set_state(Capacity *capacity, uint32_t node, NodeState state)
{
    capacity_unlist(capacity, node);
    capacity->nodes[node].state = state;
    note_change(capacity, node);
    capacity_list(capacity, node);
}

void capacity_claim_gpus(Capacity *capacity, Part *parts)
{
    for (Part *part = parts; part && part->gpus_milli >= MILLI; part = part->next) {
        uint32_t gpu = group_first_gpu(capacity_group_of(capacity, part->node), part->node);
        uint32_t *link = &part->gpu;
        for (uint32_t wanted = part->gpus_milli / MILLI; wanted > 0; gpu++) {
            if (capacity->used_milli[gpu] == 0) {
                capacity->used_milli[gpu] = MILLI;
                *link = gpu;
                link = &capacity->next_gpu[gpu];
                wanted--;
            }
        }
    }
}

uint32_t capacity_list_gpus(const Capacity *capacity, const Part *parts, uint32_t *gpus)
{
    uint32_t count = 0;
    for (const Part *part = parts; part && part->gpus_milli > 0; part = part->next) {
        gpus[count++] = part->gpu;
        for (uint32_t held = part->gpus_milli / MILLI; held > 1; held--, count++)
            gpus[count] = capacity->next_gpu[gpus[count - 1]];
    }
    return count;
}

static inline void mark_gpus(Capacity *capacity, const Part *parts, uint16_t used_milli)
{
    for (const Part *part = parts; part; part = part->next) {
        const uint32_t *link = &part->gpu;
        for (uint32_t held = part->gpus_milli / MILLI; held > 0; held--) {
            capacity->used_milli[*link] = used_milli;
            link = &capacity->next_gpu[*link];
        }
    }
}

void capacity_return_gpus(Capacity *capacity, const Part *parts)
{
    mark_gpus(capacity, parts, 0);
}

void capacity_reclaim_gpus(Capacity *capacity, const Part *parts)
{
    mark_gpus(capacity, parts, MILLI);
}

bool capacity_can_reclaim(const Capacity *capacity, const Part *parts)
{
    for (const Part *part = parts; part; part = part->next) {
        const uint32_t *link = &part->gpu;
        for (uint32_t held = part->gpus_milli / MILLI; held > 0; held--) {
            if (capacity->used_milli[*link] > 0)
                return false;
            link = &capacity->next_gpu[*link];
        }
    }
    return true;
}

bool capacity_fits(const Capacity *capacity, const Part *parts)
{
    for (const Part *part = parts; part; part = part->next) {
        const Node *node = &capacity->nodes[part->node];
        const uint32_t used_milli =
            is_share(part->gpus_milli) ? capacity->used_milli[part->gpu] : 0;
        const bool has_gpus = used_milli > 0 ? used_milli + part->gpus_milli <= MILLI
                                             : part->gpus_milli <= node->free_gpus * MILLI;
        if (!has_gpus || part->cpus_milli > node->free_cpus_milli ||
            part->memory_mib > node->free_memory_mib)
            return false;
    }
    return true;
}
