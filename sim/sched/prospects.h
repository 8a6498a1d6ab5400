/* Every group and clock that a job could use, as on empty nodes. Alike groups share the work. */
#ifndef SIM_SCHED_PROSPECTS_H
#define SIM_SCHED_PROSPECTS_H

#include "sim/belief/job_beliefs.h"
#include "sim/state/cluster_state.h"

typedef struct {
    uint32_t next_model; /* the next group that is the first of its kind, or the number of groups */
    uint32_t first;      /* like the next, of its options in the last list */
    uint32_t count;
} GroupProspects;

typedef struct {
    const ClusterState *state;
    const JobBeliefs *beliefs;
    JoulesimOption *options;

    const uint32_t *models;    /* the shortlist's, or NULL */
    bool skips_alike;          /* groups, where it would otherwise repeat their model's options */
    uint32_t least_memory_mib; /* of any node */
    GroupProspects *groups;
} Prospects;

void prospects_init(Prospects *prospects, const ClusterState *state, const JobBeliefs *beliefs,
                    const uint32_t *models, bool skips_alike);
void prospects_clear(Prospects *prospects);

/*
 * Fills the options, and returns how many there are. They are for a waiting job's next start, with
 * `node` NO_NODE, or for all the work of a job that has been placed on that node.
 */
size_t prospects_list(Prospects *prospects, uint32_t job, uint32_t node);

#endif
