#include "sim/sched/estimate.h"

#include "sim/core/inlining.h"

static PlacementEstimate estimate_no_nodes(const ClusterState *state, uint32_t group,
                                           const Job *job)
{
    const double gpus = (double)job->gpus_milli / MILLI;
    return (PlacementEstimate){
        .group = group,
        .awake = true,
        .gpus = gpus,
        .start_s = state->now_s,
        .added_w = -state->capacity.groups[group].gpu_idle_w * gpus,
    };
}

PlacementEstimate estimate_placement(const ClusterState *state, uint32_t group, const Job *job,
                                     const Part *parts)
{
    PlacementEstimate estimate = estimate_no_nodes(state, group, job);
    for (const Part *part = parts; part; part = part->next) {
        const Node *node = &state->capacity.nodes[part->node];
        const Group *own = &state->capacity.groups[node->group];
        estimate.nodes++;
        if (node->state != NODE_AWAKE) {
            estimate.awake = false;
            estimate.nodes_woken += node_needs_waking(node);
            estimate.start_s =
                fmax(estimate.start_s, sleep_ready_s(&state->sleep, part->node, state->now_s));
        }
        if (own->spec->host_points > 1 && part->load > 0) {
            const uint32_t load = node->load + part->load;
            const double idle_w = own->spec->host_w[0];
            const double after_w = group_host_w(own, load);
            estimate.host_share_w += (after_w - idle_w) * part->load / load;
            estimate.added_w += after_w - (node->load > 0 ? group_host_w(own, node->load) : idle_w);
        }
    }
    return estimate;
}

/* How many of the job's GPUs an empty node could give, with the CPUs and memory for them. */
static uint64_t gpus_per_empty_node(const NodeGroup *spec, const Job *job)
{
    const uint32_t gpus = MAX(job->gpus_milli / MILLI, 1);
    uint64_t per_node = spec->gpus;
    if (spec->cpus_milli > 0 && job->cpus_milli * per_node > (uint64_t)spec->cpus_milli * gpus)
        per_node = (uint64_t)spec->cpus_milli * gpus / job->cpus_milli;
    if (spec->host_memory_mib > 0 &&
        job->host_memory_mib * per_node > (uint64_t)spec->host_memory_mib * gpus)
        per_node = (uint64_t)spec->host_memory_mib * gpus / job->host_memory_mib;
    return per_node;
}

/* Whether fewer nodes of the device could hold the job, if they were empty. */
static bool could_use_fewer(const Cluster *cluster, uint32_t device, const Job *job, uint32_t nodes)
{
    uint64_t nodes_left = nodes - 1;
    uint64_t held = 0;
    for (uint64_t below = UINT64_MAX, most = 1; nodes_left > 0 && most > 0; below = most) {
        uint64_t count = 0;
        most = 0;
        for (const NodeGroup *spec = cluster->groups;
             spec != cluster->groups + cluster->group_count; spec++) {
            const uint64_t each = spec->device == device ? gpus_per_empty_node(spec, job) : 0;
            if (each < below && each >= most) {
                count = (each == most ? count : 0) + spec->count;
                most = each;
            }
        }
        held += most * MIN(count, nodes_left);
        nodes_left -= MIN(count, nodes_left);
    }
    return held * MILLI >= job->gpus_milli;
}

static double span_slowdown(const Cluster *cluster, const Job *job, uint32_t nodes,
                            const Mode *mode)
{
    const bool may_be_slowed =
        nodes > 1 && nodes > job->min_nodes && job->gpus_milli > 0 && mode->span_slowdown > 1;
    return may_be_slowed && could_use_fewer(cluster, mode->device, job, nodes) ? mode->span_slowdown
                                                                               : 1;
}

SOME_JOBS double estimate_slowdown(const ClusterState *state, const Job *job, const Part *parts,
                                   const Mode *mode)
{
    if (is_share(job->gpus_milli) && state->sharers.by_gpu)
        return sharers_slowdown_with(&state->sharers, parts, mode);
    uint32_t nodes = 0;
    for (const Part *part = parts; part; part = part->next)
        nodes++;
    return span_slowdown(state->cluster, job, nodes, mode);
}

/* What a node would save by sleeping. */
static double forgone_w(const ClusterState *state, uint32_t group)
{
    const Nanowatts *draw_nw = state->capacity.groups[group].draw_nw;
    return state->sleep.allowed[group] ? to_watts(draw_nw[NODE_AWAKE] - draw_nw[NODE_ASLEEP]) : 0;
}

static double node_sleep_j(const ClusterState *state, uint32_t index, double end_s)
{
    const Node *node = &state->capacity.nodes[index];
    const double awake_w = forgone_w(state, node->group);
    const double busy_until_s = state->sleep.nodes[index].busy_until_s;
    const double lag_s = isfinite(state->sleep.after_s) ? state->sleep.after_s : 0;
    if (node->jobs > 0) {
        const double further_s = end_s - MAX(busy_until_s, state->now_s);
        return awake_w * MAX(further_s, 0);
    }
    if (node->state == NODE_AWAKE)
        return awake_w * (end_s - CLAMP(busy_until_s, state->now_s - lag_s, state->now_s));
    const double awake_s = end_s - sleep_ready_s(&state->sleep, index, state->now_s);
    if (node->state == NODE_COMING_UP)
        return awake_w * awake_s;
    const SleepCosts *costs = &state->capacity.groups[node->group].spec->sleep;
    return awake_w * (awake_s + lag_s) + (costs->up_w - costs->asleep_w) * costs->up_s +
           (costs->down_w - costs->asleep_w) * costs->down_s;
}

SOME_JOBS double estimate_sleep_j(const ClusterState *state, const Part *parts, double end_s)
{
    double cost_j = 0;
    for (const Part *part = parts; part; part = part->next)
        cost_j += node_sleep_j(state, part->node, end_s);
    return cost_j;
}

static uint32_t nodes_for(uint32_t wanted, uint32_t each)
{
    return each > 0 && wanted > each ? (wanted - 1) / each + 1 : 1;
}

/* The fewest empty nodes like these that would hold the job, or 0 if none would. */
static uint32_t fewest_nodes(const Cluster *cluster, const NodeGroup *spec, const Job *job)
{
    if (job->gpus_milli == 0)
        return MAX(nodes_for(job->cpus_milli, spec->cpus_milli),
                   nodes_for(job->host_memory_mib, spec->host_memory_mib));
    const uint32_t gpus = MAX(job->gpus_milli / MILLI, 1);
    const uint64_t per_node = gpus_per_empty_node(spec, job);
    if (per_node == 0 || gpus > cluster->fleet.gpus[spec->device])
        return 0;
    return nodes_for(gpus, (uint32_t)per_node);
}

/* The job spread evenly over the fewest empty nodes of a group. It has none if it cannot fit. */
static PlacementEstimate estimate_empty(const ClusterState *state, uint32_t group, const Job *job)
{
    const Group *own = &state->capacity.groups[group];
    const NodeGroup *spec = own->spec;
    PlacementEstimate estimate = estimate_no_nodes(state, group, job);
    const uint32_t fewest = fewest_nodes(state->cluster, spec, job);
    const uint32_t nodes = MAX(fewest, (uint32_t)job->min_nodes);
    if (fewest == 0 || (job->max_nodes > 0 && nodes > job->max_nodes))
        return estimate;
    estimate.nodes = nodes;
    if (spec->host_points > 1) {
        const uint32_t load = spec->cpus_milli > 0 ? job->cpus_milli : job->gpus_milli;
        estimate.host_share_w = nodes * (group_host_w(own, load / nodes) - spec->host_w[0]);
    }
    estimate.added_w += estimate.host_share_w + nodes * forgone_w(state, group);
    return estimate;
}

uint32_t estimate_prospects(const ClusterState *state, const JobBeliefs *beliefs, uint32_t job,
                            bool is_placed, uint32_t group, JoulesimOption *prospects)
{
    const Job *own = &beliefs->jobs[job];
    const DeviceModes *list =
        &beliefs_modes(beliefs, own)->by_device[state->capacity.groups[group].device];
    if (list->count == 0 || !permit_covers(permit_of(&state->capacity.permits, own), group))
        return 0;
    const PlacementEstimate estimate = estimate_empty(state, group, own);
    if (estimate.nodes == 0)
        return 0;
    const double stated_s = beliefs_stated_s(beliefs, own);
    const double slowdown = span_slowdown(state->cluster, own, estimate.nodes, &list->modes->mode);
    for (uint32_t m = 0; m < list->count; m++) {
        const Mode *mode = &list->modes[m].mode;
        const double whole_s = cost_time_s(&mode->belief, stated_s) * slowdown;
        estimate_option(&prospects[m], &estimate, mode,
                        is_placed ? whole_s : beliefs_option_s(beliefs, job, whole_s));
        prospects[m].default_clock = m == 0;
    }
    return list->count;
}
