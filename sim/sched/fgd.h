/*
 * Fragmentation gradient descent (Weng et al., ATC 2023), with the PWR study's blend of power
 * (Lettich et al., arXiv 2412.17484). docs/packing.md has the formulas.
 */
#ifndef SIM_SCHED_FGD_H
#define SIM_SCHED_FGD_H

#include "sim/belief/job_beliefs.h"
#include "sim/sched/rankings.h"
#include "sim/state/cluster_state.h"

typedef struct Fgd Fgd;

Fgd *fgd_create(const ClusterState *state, const JobBeliefs *beliefs, const FgdSettings *settings,
                uint64_t seed);
void fgd_destroy(Fgd *fgd);

/* The nodes, group by group, each group's in the order in which they win ties. */
const uint32_t *fgd_node_order(const Fgd *fgd);

/* Before each job. Returns whether a node that has not changed may now be rated differently. */
bool fgd_begin(Fgd *fgd, bool keeps_mix);

/* If so, fgd_note_watts() must be shown each of a job's candidates before any is rated. */
bool fgd_weighs_power(const Fgd *fgd);
void fgd_note_watts(Fgd *fgd, const Job *job, const Part *part);

/* From 0, the best, to about 1. */
double fgd_rate(Fgd *fgd, const Job *job, const Part *part);

/* A PartCost that, if power has no weight, orders nodes as they rate: but the awake ones first. */
uint8_t fgd_node_cost(void *context, const Part *part);

#endif
