/* What is free on each node, indexed for placement. */
#ifndef SIM_STATE_CAPACITY_H
#define SIM_STATE_CAPACITY_H

#include "sim/core/bitset.h"
#include "sim/core/watts.h"
#include "sim/setup/cluster.h"
#include "sim/state/parts.h"
#include "sim/state/permits.h"

#define NO_NODE UINT32_MAX

/* Nodes with GPUs to offer, ordered by how many and then by number. */
typedef struct NodePool NodePool;
struct NodePool {
    Bitset awake;
    Bitset resting; /* in any other state */
    uint32_t first_node;
    uint32_t most_gpus; /* like the next two, of any one node */
    uint32_t most_cpus_milli;
    uint32_t most_memory_mib;
    unsigned node_bits;
    NodePool *wider; /* of all groups with its device, if there are several; else NULL */
};

typedef struct {
    const NodeGroup *spec;
    uint32_t device;
    uint32_t first_node;
    uint32_t first_gpu;
    uint32_t full_load; /* thousandths of its CPUs, or of its GPUs if it states none */
    NodePool pool;

    Bitset shared; /* GPUs that are partly in use, the fullest first */
    unsigned gpu_bits;
    double gpu_idle_w;
    Nanowatts gpu_idle_nw;
    Nanowatts host_idle_nw;
    Nanowatts draw_nw[NODE_COMING_UP + 1]; /* of an empty node in each state */
} Group;

typedef struct {
    uint32_t group;
    NodeState state;
    uint32_t jobs;
    uint32_t free_gpus; /* wholly so */
    uint32_t free_milli;
    uint32_t free_cpus_milli;
    uint32_t free_memory_mib;
    uint32_t load;
} Node;

/* The least and most that the jobs so far have asked for along with one GPU, or with a share. */
typedef struct {
    uint32_t least_cpus_milli;
    uint32_t least_memory_mib;
    uint32_t most_cpus_milli;
    uint32_t most_memory_mib;
    bool has_shares;
    bool has_cpu_jobs; /* which have no part in the figures above */
} DemandRange;

/* A device's free GPUs, but for those on nodes with too little else left for any job so far. */
typedef struct {
    uint32_t milli;
    uint32_t whole;
    uint32_t sleeping;   /* whole ones on nodes that a job would have to wake */
    uint64_t cpus_milli; /* like memory, what is free beside them */
    uint64_t memory_mib;
} Vacancies;

typedef struct {
    Node *nodes;
    uint32_t node_count;
    Group *groups;
    uint32_t group_count;
    uint32_t device_count;
    NodePool device_pools[MAX_DEVICES];
    Vacancies open[MAX_DEVICES];
    uint16_t *used_milli; /* of each GPU */
    uint32_t *next_gpu;   /* links the whole GPUs of a part */
    uint32_t gpu_count;
    DemandRange demand;
    bool only_gpus_bind; /* only whole GPUs, and CPUs and memory never run out first */
    PartStock parts;
    Permits permits;
    bool *barred; /* by node: kept from the job that is being planned; NULL if none ever is */
    uint64_t *known_shapes; /* by group: the shortlist's bits, which any change to it clears */

    /* Told of each node that changes, which it must not read until later. It may be NULL. */
    void (*follower)(void *context, uint32_t node);
    void *follower_context;
} Capacity;

/* Every node starts empty and awake. */
void capacity_init(Capacity *capacity, const Cluster *cluster);
void capacity_clear(Capacity *capacity);
Node capacity_empty_node(const Capacity *capacity, uint32_t group);

/* To be called before a job outside the present range is planned. */
void capacity_set_demand(Capacity *capacity, const DemandRange *demand);

void capacity_occupy(Capacity *capacity, const Part *parts);
void capacity_vacate(Capacity *capacity, const Part *parts);
void capacity_set_state(Capacity *capacity, uint32_t node, NodeState state);

/* Gives occupied parts the lowest free GPUs; lists those that they have; takes them back. */
void capacity_claim_gpus(Capacity *capacity, Part *parts);
uint32_t capacity_list_gpus(const Capacity *capacity, const Part *parts, uint32_t *gpus);
void capacity_return_gpus(Capacity *capacity, const Part *parts);

/* For parts that were planned or occupied in another state: whether each node has the room. */
bool capacity_fits(const Capacity *capacity, const Part *parts);

/* For parts that have returned their GPUs, and would have the same again. */
bool capacity_can_reclaim(const Capacity *capacity, const Part *parts);
void capacity_reclaim_gpus(Capacity *capacity, const Part *parts);

/* Takes a node out of its pools and the open counts, or puts it back. */
void capacity_unlist(Capacity *capacity, uint32_t index);
void capacity_list(Capacity *capacity, uint32_t index);

/* Clears every group's `known_shapes`. */
void capacity_forget_shapes(Capacity *capacity);

/* Keeps a node out of plans, or lets it back in. Nothing else may change in between. */
void capacity_bar(Capacity *capacity, uint32_t node, bool is_barred);

static inline bool capacity_is_barred(const Capacity *capacity, uint32_t node)
{
    return capacity->barred && capacity->barred[node];
}

static inline const Group *capacity_group_of(const Capacity *capacity, uint32_t node)
{
    return &capacity->groups[capacity->nodes[node].group];
}

/* From the capacity's stock. */
static inline Part *part_create(Capacity *capacity, uint32_t node, uint32_t gpus_milli,
                                uint32_t cpus_milli, uint32_t memory_mib)
{
    const NodeGroup *spec = capacity_group_of(capacity, node)->spec;
    Part *part = parts_take(&capacity->parts);
    *part = (Part){
        .node = node,
        .gpus_milli = gpus_milli,
        .cpus_milli = spec->cpus_milli > 0 ? cpus_milli : 0,
        .memory_mib = spec->host_memory_mib > 0 ? memory_mib : 0,
        .load = spec->cpus_milli > 0 ? cpus_milli : gpus_milli,
    };
    return part;
}

/* Leaving out nodes that no job could use keeps a search short when CPUs or memory run out. */
static inline bool node_is_open(const Node *node, const DemandRange *demand)
{
    return node->free_milli > 0 && node->free_cpus_milli >= demand->least_cpus_milli &&
           node->free_memory_mib >= demand->least_memory_mib;
}

/* For how many of some GPUs, or shares of one, there is the least that goes with each. */
static inline uint32_t demand_most_gpus(const DemandRange *demand, uint32_t gpus,
                                        uint64_t cpus_milli, uint64_t memory_mib)
{
    if ((uint64_t)gpus * demand->least_cpus_milli > cpus_milli)
        gpus = (uint32_t)(cpus_milli / demand->least_cpus_milli);
    if ((uint64_t)gpus * demand->least_memory_mib > memory_mib)
        gpus = (uint32_t)(memory_mib / demand->least_memory_mib);
    return gpus;
}

/* How many of `some` of a job's units get their part of what it wants, out of what is free. */
static inline uint32_t units_served(uint32_t some, uint32_t units, uint32_t wanted, uint32_t free)
{
    const uint64_t supply = (uint64_t)free * units;
    return (uint64_t)some * wanted <= supply ? some : (uint32_t)(supply / wanted);
}

/* A share also needs room on one GPU. */
static inline bool node_may_hold(const Node *node, const Part *part)
{
    return node->free_milli >= part->gpus_milli && node->free_gpus >= part->gpus_milli / MILLI &&
           node->free_cpus_milli >= part->cpus_milli && node->free_memory_mib >= part->memory_mib;
}

static inline bool node_needs_waking(const Node *node)
{
    return (node->state == NODE_ASLEEP || node->state == NODE_GOING_DOWN) && node->jobs == 0;
}

static inline size_t pool_key(const NodePool *pool, uint32_t free_gpus, uint32_t node)
{
    return ((size_t)(free_gpus - 1) << pool->node_bits) + (node - pool->first_node);
}

static inline size_t shared_key(const Group *group, uint32_t free_milli, uint32_t gpu)
{
    return ((size_t)free_milli << group->gpu_bits) + (gpu - group->first_gpu);
}

static inline uint32_t group_first_gpu(const Group *group, uint32_t node)
{
    return group->first_gpu + (node - group->first_node) * group->spec->gpus;
}

/* What is free on a node's GPUs that are partly in use, */
static inline uint32_t node_shared_milli(const Node *node)
{
    return node->free_milli - node->free_gpus * MILLI;
}

/* and on one GPU if it is among them. */
static inline uint32_t capacity_shared_milli(const Capacity *capacity, uint32_t gpu)
{
    const uint32_t used_milli = capacity->used_milli[gpu];
    return used_milli > 0 ? MILLI - used_milli : 0;
}

/* Lists that for each of them, and returns how many there are. */
static inline uint32_t capacity_list_shares(const Capacity *capacity, uint32_t node,
                                            uint32_t *shares_milli)
{
    uint32_t count = 0;
    uint32_t gpu = group_first_gpu(capacity_group_of(capacity, node), node);
    for (uint32_t unseen_milli = node_shared_milli(&capacity->nodes[node]); unseen_milli > 0;) {
        const uint32_t free_milli = capacity_shared_milli(capacity, gpu++);
        shares_milli[count] = free_milli;
        count += free_milli > 0;
        unseen_milli -= free_milli;
    }
    return count;
}

/* Of a node that has one. While the future is tried out, it may be one that is still claimed. */
static inline uint32_t capacity_free_gpu(const Capacity *capacity, uint32_t node)
{
    const Group *group = capacity_group_of(capacity, node);
    uint32_t gpu = group_first_gpu(group, node);
    const uint32_t last = gpu + group->spec->gpus - 1;
    while (gpu < last && capacity->used_milli[gpu] > 0)
        gpu++;
    return gpu;
}

/* What is free on each GPU that a planned part would take. */
static inline uint32_t capacity_gpu_free_milli(const Capacity *capacity, const Part *part)
{
    const uint32_t shared_milli =
        is_share(part->gpus_milli) ? capacity_shared_milli(capacity, part->gpu) : 0;
    return shared_milli > 0 ? shared_milli : MILLI;
}

static inline double group_host_w(const Group *group, uint32_t load)
{
    return node_group_host_w(group->spec, (double)load / group->full_load);
}

#endif
