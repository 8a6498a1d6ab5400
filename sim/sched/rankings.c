#include "sim/sched/rankings.h"

#include "base/input_limits.h"

enum {
    PLACE_BITS = 24,
    MOST_SIZES = 256, /* that are kept for each node, on average; then all are forgotten */
};

G_STATIC_ASSERT(MAX_NODES <= 1 << PLACE_BITS);

typedef struct {
    uint32_t group;
    Part part;
    uint64_t changes_seen;
    /*
     * Each is a cost above a place in the order. The second half has one for each node, and every
     * other is the lesser of the two at twice its index, so that the best is at 1.
     */
    uint32_t keys[];
} Tournament;

/* A node in its group's ring, which begins and ends at an entry for the group itself. */
typedef struct {
    uint64_t change; /* the number of its last; 0 for a group */
    uint32_t newer;
    uint32_t older;
} LastChange;

struct Rankings {
    Capacity *capacity;
    const uint32_t *order;
    uint32_t *places; /* by node, in that order */
    PartCost cost;
    void *context;
    GHashTable *tournaments;
    size_t entrants;   /* in all of them */
    LastChange *rings; /* the nodes, and then the groups */
    uint64_t changes;
};

static guint tournament_hash(const void *item)
{
    const Tournament *own = item;
    return own->group + 101 * own->part.gpus_milli + 10007 * own->part.cpus_milli +
           1000003 * own->part.memory_mib;
}

static gboolean tournaments_are_equal(const void *first, const void *second)
{
    const Tournament *a = first;
    const Tournament *b = second;
    return a->group == b->group && a->part.gpus_milli == b->part.gpus_milli &&
           a->part.cpus_milli == b->part.cpus_milli && a->part.memory_mib == b->part.memory_mib;
}

static void note_change(void *context, uint32_t node)
{
    Rankings *rankings = context;
    LastChange *rings = rankings->rings;
    const uint32_t head = rankings->capacity->node_count + rankings->capacity->nodes[node].group;
    rings[rings[node].newer].older = rings[node].older;
    rings[rings[node].older].newer = rings[node].newer;
    rings[node] = (LastChange){++rankings->changes, head, rings[head].older};
    rings[rings[head].older].newer = node;
    rings[head].older = node;
}

Rankings *rankings_create(Capacity *capacity, const uint32_t *order, PartCost cost, void *context)
{
    const uint32_t ring_entries = capacity->node_count + capacity->group_count;
    Rankings *rankings = g_new(Rankings, 1);
    *rankings = (Rankings){
        .capacity = capacity,
        .order = order,
        .places = g_new(uint32_t, capacity->node_count),
        .cost = cost,
        .context = context,
        .tournaments = g_hash_table_new_full(tournament_hash, tournaments_are_equal, g_free, NULL),
        .rings = g_new(LastChange, ring_entries),
    };
    for (uint32_t place = 0; place < capacity->node_count; place++)
        rankings->places[order[place]] = place;
    for (uint32_t i = 0; i < ring_entries; i++)
        rankings->rings[i] = (LastChange){0, i, i};
    capacity->follower = note_change;
    capacity->follower_context = rankings;
    return rankings;
}

void rankings_destroy(Rankings *rankings)
{
    if (!rankings)
        return;
    rankings->capacity->follower = NULL;
    g_hash_table_unref(rankings->tournaments);
    g_free(rankings->places);
    g_free(rankings->rings);
    g_free(rankings);
}

void rankings_forget(Rankings *rankings)
{
    g_hash_table_remove_all(rankings->tournaments);
    rankings->entrants = 0;
}

static uint8_t cost_on(const Rankings *rankings, Tournament *tournament, uint32_t node)
{
    tournament->part.node = node;
    return node_may_hold(&rankings->capacity->nodes[node], &tournament->part)
               ? rankings->cost(rankings->context, &tournament->part)
               : UNFIT_NODE_COST;
}

static uint32_t key_of(const Rankings *rankings, uint32_t node, uint32_t cost)
{
    return cost << PLACE_BITS | rankings->places[node];
}

static void play_all(const Rankings *rankings, Tournament *tournament, const Group *group)
{
    const size_t count = group->spec->count;
    uint32_t *keys = tournament->keys;
    uint8_t empty_costs[NODE_COMING_UP + 1] = {0}; /* by state; 0 until it is known */
    for (uint32_t i = 0, n = group->first_node; i < count; i++, n++) {
        const Node *node = &rankings->capacity->nodes[n];
        uint8_t cost = node->jobs == 0 ? empty_costs[node->state] : 0;
        if (cost == 0)
            cost = cost_on(rankings, tournament, n);
        if (node->jobs == 0)
            empty_costs[node->state] = cost;
        keys[count + i] = key_of(rankings, n, cost);
    }
    for (size_t i = count - 1; i > 0; i--)
        keys[i] = MIN(keys[2 * i], keys[2 * i + 1]);
}

static void play_changed(const Rankings *rankings, Tournament *tournament, const Group *group)
{
    const LastChange *rings = rankings->rings;
    uint32_t *keys = tournament->keys;
    for (uint32_t n = rings[rankings->capacity->node_count + tournament->group].older;
         rings[n].change > tournament->changes_seen; n = rings[n].older) {
        uint32_t key = key_of(rankings, n, cost_on(rankings, tournament, n));
        for (uint32_t i = group->spec->count + n - group->first_node; i > 0 && keys[i] != key;
             i /= 2) {
            keys[i] = key;
            key = MIN(key, keys[i ^ 1]);
        }
    }
}

static Tournament *add_tournament(Rankings *rankings, const Tournament *wanted, uint32_t count)
{
    if (rankings->entrants > (size_t)MOST_SIZES * rankings->capacity->node_count)
        rankings_forget(rankings);
    Tournament *tournament = g_malloc(sizeof *tournament + 2 * sizeof(uint32_t) * count);
    *tournament = *wanted;
    tournament->keys[0] = 0; /* it is read beside the best, to no effect */
    g_hash_table_add(rankings->tournaments, tournament);
    rankings->entrants += count;
    return tournament;
}

uint32_t rankings_best_node(Rankings *rankings, const Part *part)
{
    const Tournament wanted = {rankings->capacity->nodes[part->node].group, *part, 0};
    const Group *group = &rankings->capacity->groups[wanted.group];
    if (group->spec->count < FEWEST_RANKED_NODES)
        return NO_NODE;
    Tournament *tournament = g_hash_table_lookup(rankings->tournaments, &wanted);
    if (tournament) {
        play_changed(rankings, tournament, group);
    } else {
        tournament = add_tournament(rankings, &wanted, group->spec->count);
        play_all(rankings, tournament, group);
    }
    tournament->changes_seen = rankings->changes;
    return rankings->order[tournament->keys[1] % (1 << PLACE_BITS)];
}
