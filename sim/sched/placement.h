/*
 * Which nodes a job gets within a group, under the run's rule. `pack` settles whether the job fits
 * and how it is divided. Any other rule then moves each part to the node of that part's group that
 * it scores lowest, so every rule can place what `pack` can. A plan depends only on the present
 * state, which may be one on trial.
 */
#ifndef SIM_SCHED_PLACEMENT_H
#define SIM_SCHED_PLACEMENT_H

#include "sim/sched/fgd.h"

/* The lower the better. The part's node has room for it. */
typedef double (*PartScorer)(void *context, const Job *job, const Part *part);

/* It points to itself, so it must not be moved. */
typedef struct {
    ClusterState *state;
    const JobBeliefs *beliefs;
    PartScorer score; /* NULL under `pack` */
    void *context;
    Fgd *fgd;                 /* NULL under any other rule */
    Rankings *rankings;       /* NULL unless its nodes can be ranked by themselves */
    bool is_built_in;         /* so it scores alike nodes alike */
    bool is_explaining;       /* so its plans must leave no trace on the run */
    bool *taken;              /* by node: in the plan that is being made */
    uint32_t most_gpus_milli; /* like the next, of any one node */
    uint32_t most_cpus_milli;
} Placement;

void placement_init(Placement *placement, ClusterState *state, const JobBeliefs *beliefs,
                    const PolicySetup *setup, uint64_t seed);
void placement_clear(Placement *placement);

/* Puts a scorer in the place of `pack`. */
void placement_use(Placement *placement, PartScorer score, void *context);

/*
 * As pack_plan(), but also NULL if a policy's scorer gives the best nodes INFINITY. The job must
 * have a mode on the group's device.
 */
Part *placement_plan(Placement *placement, uint32_t group, const Job *job);

/* The same in steps, for a rule other than `pack`. The first serves all of a job's groups. */
void placement_begin(Placement *placement, const Job *job);
void placement_improve(Placement *placement, const Job *job, Part *parts);

/* The sum of the parts' scores. */
double placement_score(const Placement *placement, const Job *job, const Part *parts);

#endif
