/* What running a job on some nodes is believed to take, and to add to the cluster's energy. */
#ifndef SIM_SCHED_ESTIMATE_H
#define SIM_SCHED_ESTIMATE_H

#include "sim/belief/job_beliefs.h"
#include "sim/state/cluster_state.h"

/* What holds for a set of nodes, whatever the clock. */
typedef struct {
    uint32_t group;
    uint32_t nodes;
    uint32_t nodes_woken;
    bool awake; /* all of them */
    double gpus;
    double start_s;
    double host_share_w; /* the job's part of its hosts' draw above idle */
    double added_w;      /* the rise in the cluster's draw, but for the job's own GPUs */
} PlacementEstimate;

PlacementEstimate estimate_placement(const ClusterState *state, uint32_t group, const Job *job,
                                     const Part *parts);

/* How many times as long the job takes there, for spanning nodes or sharing a GPU. */
double estimate_slowdown(const ClusterState *state, const Job *job, const Part *parts,
                         const Mode *mode);

/* The energy spent on waking the parts' nodes and keeping them up until `end_s`. */
double estimate_sleep_j(const ClusterState *state, const Part *parts, double end_s);

/*
 * Every clock that a job could use in the group, as on empty nodes: for its next start or, if it is
 * placed, for all of its work. Returns how many.
 */
uint32_t estimate_prospects(const ClusterState *state, const JobBeliefs *beliefs, uint32_t job,
                            bool is_placed, uint32_t group, JoulesimOption *prospects);

/* Fills in all but the delay, the cost of sleep, and whether it is the default clock. */
static inline void estimate_option(JoulesimOption *option, const PlacementEstimate *estimate,
                                   const Mode *mode, double time_s)
{
    const double gpus_w = estimate->gpus * mode->belief.power_w;
    option->group = estimate->group;
    option->device = mode->device;
    option->nodes = estimate->nodes;
    option->nodes_woken = estimate->nodes_woken;
    option->core_mhz = mode->core_mhz;
    option->memory_mhz = mode->memory_mhz;
    option->power_limit_w = mode->power_limit_w;
    option->time_sd = mode->time_sd;
    option->energy_sd = mode->energy_sd;
    option->time_s = time_s;
    option->power_w = mode->belief.power_w;
    option->energy_j = (gpus_w + estimate->host_share_w) * time_s;
    option->added_energy_j = (gpus_w + estimate->added_w) * time_s;
}

#endif
