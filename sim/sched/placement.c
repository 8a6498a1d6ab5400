#include "sim/sched/placement.h"

#include "sim/sched/pack.h"

/* Built-in rules rate a part from 0 to 1, on top of these. So they wake and span few nodes. */
enum {
    AWAKE_NODE_SCORE = 1,
    RESTING_NODE_SCORE = 1000
};

static double node_base_score(const Placement *placement, const Part *part)
{
    const bool is_awake = placement->state->capacity.nodes[part->node].state == NODE_AWAKE;
    return is_awake ? AWAKE_NODE_SCORE : RESTING_NODE_SCORE;
}

/* The mean of the CPUs and GPUs left, each over the largest node's. One division keeps ties. */
static double room_left(const Placement *placement, const Part *part)
{
    const Node *node = &placement->state->capacity.nodes[part->node];
    const double most_cpus = placement->most_cpus_milli;
    const double most_gpus = placement->most_gpus_milli;
    const double cpus = MIN(node->free_cpus_milli - part->cpus_milli, most_cpus);
    const double gpus = node->free_milli - part->gpus_milli;
    return (cpus * most_gpus + gpus * most_cpus) / (2 * most_cpus * most_gpus);
}

static double score_best_fit(void *context, const Job *job, const Part *part)
{
    (void)job;
    return node_base_score(context, part) + room_left(context, part);
}

static double score_spread(void *context, const Job *job, const Part *part)
{
    (void)job;
    const Placement *placement = context;
    const uint32_t used_milli = MILLI - capacity_gpu_free_milli(&placement->state->capacity, part);
    /* The last term only breaks ties, in favour of the emptiest GPU. */
    return node_base_score(placement, part) + 1 - room_left(placement, part) + 1e-14 * used_milli;
}

static double score_fgd(void *context, const Job *job, const Part *part)
{
    const Placement *placement = context;
    return node_base_score(placement, part) + fgd_rate(placement->fgd, job, part);
}

void placement_init(Placement *placement, ClusterState *state, const JobBeliefs *beliefs,
                    const PolicySetup *setup, uint64_t seed)
{
    static const PartScorer SCORERS[] = {
        [PLACE_SPREAD] = score_spread,
        [PLACE_BEST_FIT] = score_best_fit,
        [PLACE_FGD] = score_fgd,
    };
    *placement = (Placement){state, beliefs, .most_gpus_milli = 1, .most_cpus_milli = 1};
    if (setup->placement == PLACE_PACK)
        return;
    placement_use(placement, SCORERS[setup->placement], placement);
    placement->is_built_in = true;
    if (setup->placement == PLACE_FGD)
        placement->fgd = fgd_create(state, beliefs, &setup->fgd, seed);
    if (placement->fgd && !fgd_weighs_power(placement->fgd))
        placement->rankings = rankings_create(&state->capacity, fgd_node_order(placement->fgd),
                                              fgd_node_cost, placement->fgd);
    for (uint32_t g = 0; g < state->capacity.group_count; g++) {
        const NodeGroup *spec = state->capacity.groups[g].spec;
        placement->most_gpus_milli = MAX(placement->most_gpus_milli, spec->gpus * MILLI);
        placement->most_cpus_milli = MAX(placement->most_cpus_milli, spec->cpus_milli);
    }
}

void placement_clear(Placement *placement)
{
    rankings_destroy(placement->rankings);
    fgd_destroy(placement->fgd);
    g_free(placement->taken);
}

void placement_use(Placement *placement, PartScorer score, void *context)
{
    placement->score = score;
    placement->context = context;
    placement->taken = g_new0(bool, placement->state->capacity.node_count);
}

/* The search for one part's place. */
typedef struct {
    const Placement *placement;
    const Job *job;
    const Part *plan;
    Part *part; /* in the plan; it visits each place in turn */
    Nanowatts least_surplus_nw;
    Part best;
    double best_score;
    bool has_best;
} PartSearch;

static Nanowatts least_surplus_nw(const Placement *placement, const Job *job, const Part *part)
{
    const uint32_t device = capacity_group_of(&placement->state->capacity, part->node)->device;
    const DeviceModes *list = &beliefs_modes(placement->beliefs, job)->by_device[device];
    Nanowatts least_nw = INT64_MAX;
    for (uint32_t m = 0; m < list->count; m++)
        least_nw = MIN(least_nw, list->modes[m].surplus_nw);
    return least_nw;
}

/* Ties go to the node that was seen first, and there to the fullest GPU. */
static bool is_better(const PartSearch *search, double score)
{
    const Capacity *capacity = &search->placement->state->capacity;
    return !search->has_best || score < search->best_score ||
           (score == search->best_score && search->part->node == search->best.node &&
            capacity_gpu_free_milli(capacity, search->part) <
                capacity_gpu_free_milli(capacity, &search->best));
}

static void consider(PartSearch *search)
{
    const Placement *placement = search->placement;
    const PowerBudget *budget = &placement->state->budget;
    const double score = placement->score(placement->context, search->job, search->part);
    if (is_better(search, score) &&
        (!budget_is_capped(budget) ||
         budget_headroom_after(budget, search->plan, search->least_surplus_nw) >= 0)) {
        search->best = *search->part;
        search->best_score = score;
        search->has_best = true;
    }
}

static void consider_node(PartSearch *search, uint32_t index)
{
    const Capacity *capacity = &search->placement->state->capacity;
    const Node *node = &capacity->nodes[index];
    Part *part = search->part;
    part->node = index;
    if (!is_share(part->gpus_milli)) {
        consider(search);
        return;
    }
    if (node->free_gpus > 0) {
        part->gpu = capacity_free_gpu(capacity, index);
        consider(search);
    }
    uint32_t unseen_milli = node_shared_milli(node);
    part->gpu = group_first_gpu(capacity_group_of(capacity, index), index);
    for (; unseen_milli >= part->gpus_milli; part->gpu++) {
        const uint32_t free_milli = capacity_shared_milli(capacity, part->gpu);
        if (free_milli >= part->gpus_milli)
            consider(search);
        unseen_milli -= free_milli;
    }
}

static void consider_group(PartSearch *search)
{
    const Placement *placement = search->placement;
    const Capacity *capacity = &placement->state->capacity;
    const Group *group = capacity_group_of(capacity, search->part->node);
    uint64_t empty_states = 0; /* those in which an empty node has been scored */
    const uint32_t *order = placement->fgd ? fgd_node_order(placement->fgd) : NULL;
    const Part wanted = *search->part;
    for (uint32_t i = group->first_node, end = i + group->spec->count; i < end; i++) {
        const uint32_t n = order ? order[i] : i;
        const Node *node = &capacity->nodes[n];
        if (!node_may_hold(node, &wanted) || capacity_is_barred(capacity, n))
            continue;
        const uint64_t kind = node->jobs == 0 && placement->is_built_in ? bit_of(node->state) : 0;
        if (!(empty_states & kind) && !placement->taken[n]) {
            empty_states |= kind;
            consider_node(search, n);
        }
    }
}

/* If no place is within the cap, the part stays where it is. */
static void move_part(Placement *placement, const Job *job, const Part *plan, Part *part)
{
    PartSearch search = {placement,    job, plan, part, least_surplus_nw(placement, job, part),
                         .best = *part};
    placement->taken[part->node] = false;
    const uint32_t best =
        placement->rankings ? rankings_best_node(placement->rankings, part) : NO_NODE;
    if (best != NO_NODE && !placement->taken[best] &&
        !capacity_is_barred(&placement->state->capacity, best))
        consider_node(&search, best);
    if (!search.has_best)
        consider_group(&search);
    *part = search.best;
    placement->taken[part->node] = true;
}

void placement_improve(Placement *placement, const Job *job, Part *parts)
{
    for (const Part *part = parts; part; part = part->next)
        placement->taken[part->node] = true;
    for (Part *part = parts; part; part = part->next)
        move_part(placement, job, parts, part);
    for (const Part *part = parts; part; part = part->next)
        placement->taken[part->node] = false;
}

static double note_watts(void *context, const Job *job, const Part *part)
{
    const Placement *placement = context;
    fgd_note_watts(placement->fgd, job, part);
    return 0;
}

void placement_begin(Placement *placement, const Job *job)
{
    if (!placement->fgd || !fgd_begin(placement->fgd, placement->is_explaining))
        return;
    Capacity *capacity = &placement->state->capacity;
    capacity_forget_shapes(capacity);
    if (placement->rankings)
        rankings_forget(placement->rankings);
    if (!fgd_weighs_power(placement->fgd))
        return;
    const JobModes *modes = beliefs_modes(placement->beliefs, job);
    Placement survey = *placement;
    survey.score = note_watts;
    for (uint32_t g = 0; g < capacity->group_count; g++) {
        const bool is_allowed = modes->by_device[capacity->groups[g].device].count > 0;
        Part *parts = is_allowed ? pack_plan(capacity, g, job) : NULL;
        placement_improve(&survey, job, parts);
        parts_discard(&capacity->parts, parts);
    }
}

double placement_score(const Placement *placement, const Job *job, const Part *parts)
{
    double score = 0;
    for (const Part *part = parts; part; part = part->next)
        score += placement->score(placement->context, job, part);
    return score;
}

Part *placement_plan(Placement *placement, uint32_t group, const Job *job)
{
    Part *parts = pack_plan(&placement->state->capacity, group, job);
    if (!parts || !placement->score)
        return parts;
    placement_begin(placement, job);
    placement_improve(placement, job, parts);
    if (placement->is_built_in || placement_score(placement, job, parts) != INFINITY)
        return parts;
    parts_discard(&placement->state->capacity.parts, parts);
    return NULL;
}
