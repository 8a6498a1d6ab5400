#include "sim/sched/shortlist.h"

#include "sim/sched/pack.h"

#include <string.h>

static const Likeness NO_ROOM = 0;
static const Likeness UNLIKE_ANY = 1;

static bool draw_alike(const NodeGroup *a, const NodeGroup *b)
{
    bool alike = a->device == b->device && a->gpus == b->gpus && a->cpus_milli == b->cpus_milli &&
                 a->host_points == b->host_points && a->can_sleep == b->can_sleep &&
                 a->stays_awake == b->stays_awake && a->sleep.asleep_w == b->sleep.asleep_w &&
                 a->sleep.down_s == b->sleep.down_s && a->sleep.down_w == b->sleep.down_w &&
                 a->sleep.up_s == b->sleep.up_s && a->sleep.up_w == b->sleep.up_w;
    for (size_t i = 0; alike && i < a->host_points; i++)
        alike = a->host_w[i] == b->host_w[i];
    return alike;
}

static uint32_t *find_models(const Cluster *cluster)
{
    uint32_t *models = g_new0(uint32_t, cluster->group_count);
    for (uint32_t g = 0; g < cluster->group_count; g++)
        while (models[g] < g && (models[models[g]] != models[g] ||
                                 !draw_alike(&cluster->groups[g], &cluster->groups[models[g]])))
            models[g]++;
    return models;
}

Shortlist *shortlist_create(ClusterState *state, WantedOptions wanted)
{
    Shortlist *shortlist = g_new0(Shortlist, 1);
    shortlist->state = state;
    shortlist->goes_by_score = wanted == WANTS_LEAST_NODE_SCORE;
    if (wanted == WANTS_UNLIKE || wanted == WANTS_UNLIKE_PROSPECTS)
        shortlist->models = find_models(state->cluster);
    return shortlist;
}

void shortlist_destroy(Shortlist *shortlist)
{
    if (!shortlist)
        return;
    for (uint32_t shape = 0; shape < OTHER_SHAPES; shape++)
        g_free(shortlist->by_shape[shape]);
    g_free(shortlist->models);
    g_free(shortlist);
}

void shortlist_begin(Shortlist *shortlist, const Job *job, uint64_t devices)
{
    Capacity *capacity = &shortlist->state->capacity;
    const Permit *permit = permit_of(&capacity->permits, job);
    uint32_t shape = shapes_number(&shortlist->shapes, job, devices, permit);
    /* With no number left, it forgets all. */
    if (shape == OTHER_SHAPES) {
        capacity_forget_shapes(capacity);
        shortlist->shapes = (Shapes){0};
        shape = shapes_number(&shortlist->shapes, job, devices, permit);
    }
    if (!shortlist->by_shape[shape])
        shortlist->by_shape[shape] = g_new(KnownOffer, capacity->group_count);
    shortlist->job = job;
    shortlist->shape = shape;
    shortlist->best_score = INFINITY;
    memset(shortlist->offered, 0, sizeof shortlist->offered);
}

/* Its lowest bits are its place among the offered. Only NO_ROOM is at 0, and so always is there. */
static Likeness likeness_create(uint32_t model, uint32_t load)
{
    const uint64_t both = (uint64_t)(model + 1) << 32 | load;
    return both << OFFERED_BITS | both * 0x9e3779b97f4a7c15U >> (64 - OFFERED_BITS) | 1;
}

static size_t place_of(Likeness likeness)
{
    return likeness % (1 << OFFERED_BITS);
}

uint32_t shortlist_next(const Shortlist *shortlist, uint32_t group)
{
    const Capacity *capacity = &shortlist->state->capacity;
    const KnownOffer *known = shortlist->by_shape[shortlist->shape];
    const uint64_t bit = bit_of(shortlist->shape);
    size_t g = group;
    if (shortlist->goes_by_score)
        while (g < capacity->group_count && capacity->known_shapes[g] & bit &&
               known[g].least_score >= shortlist->best_score)
            g++;
    else
        while (g < capacity->group_count && capacity->known_shapes[g] & bit &&
               shortlist->offered[place_of(known[g].likeness)] == known[g].likeness)
            g++;
    return (uint32_t)g;
}

static bool has_whole_gpus(const Group *group)
{
    return bitset_from(&group->pool.awake, 0) != NO_BIT ||
           bitset_from(&group->pool.resting, 0) != NO_BIT;
}

/* It must hold whatever other groups do, so a plan that could span them is unlike any. */
static Likeness likeness_of(const Shortlist *shortlist, uint32_t group, const Part *plan)
{
    const ClusterState *state = shortlist->state;
    const Job *job = shortlist->job;
    if (!plan) {
        const bool may_start_here =
            job->gpus_milli == 0 || has_whole_gpus(&state->capacity.groups[group]);
        return job_may_span(job) && may_start_here ? UNLIKE_ANY : NO_ROOM;
    }
    const Node *node = &state->capacity.nodes[plan->node];
    /* What it costs to keep a node up depends on its timers, and a share's speed on its GPU. */
    const bool is_timeless = !state->sleep.nodes || node->state == NODE_ASLEEP;
    const bool may_be_slowed = is_share(job->gpus_milli) && state->sharers.by_gpu;
    if (!shortlist->models || plan->next || !is_timeless || may_be_slowed)
        return UNLIKE_ANY;
    return likeness_create(shortlist->models[group], node->load);
}

void shortlist_note(Shortlist *shortlist, uint32_t group, const Part *plan,
                    const JoulesimOption *option)
{
    const Likeness likeness = likeness_of(shortlist, group, plan);
    KnownOffer *known = &shortlist->by_shape[shortlist->shape][group];
    shortlist->state->capacity.known_shapes[group] |= bit_of(shortlist->shape);
    if (!shortlist->goes_by_score) {
        known->likeness = likeness;
        if (option && likeness != UNLIKE_ANY)
            shortlist->offered[place_of(likeness)] = likeness;
    } else if (plan) {
        known->least_score = plan->next ? -INFINITY : option->node_score;
        shortlist->best_score = MIN(shortlist->best_score, option->node_score);
    } else {
        known->least_score = likeness == NO_ROOM ? INFINITY : -INFINITY;
    }
}
