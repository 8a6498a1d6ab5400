/*
 * Which of many node groups are worth planning a job on. For each shape of job it remembers what
 * each group had to offer, until that group changes. So it can pass over those with no room and,
 * as far as the policy allows, those that would only repeat an earlier one's options or whose nodes
 * would score no better.
 */
#ifndef SIM_SCHED_SHORTLIST_H
#define SIM_SCHED_SHORTLIST_H

#include "sim/sched/shapes.h"
#include "sim/setup/wanted_options.h"
#include "sim/state/cluster_state.h"

enum {
    FEWEST_SHORTLISTED_GROUPS = 24, /* with fewer, planning on all is as quick */
    OFFERED_BITS = 8,
};

/* Two groups with the same one give a job the same options, but for `group` and `node`. */
typedef uint64_t Likeness;

/* What is remembered of a group. */
typedef union {
    Likeness likeness;
    double least_score; /* if it goes by score; INFINITY with no room */
} KnownOffer;

typedef struct {
    ClusterState *state;
    bool goes_by_score;
    uint32_t *models; /* by group: the first with the same powers; NULL unless groups are ignored */
    Shapes shapes;
    KnownOffer *by_shape[OTHER_SHAPES]; /* and then by group */

    const Job *job;
    uint32_t shape;
    Likeness offered[1 << OFFERED_BITS]; /* to this job, by their hashes; some may be missing */
    double best_score;                   /* of those that it has been offered */
} Shortlist;

Shortlist *shortlist_create(ClusterState *state, WantedOptions wanted);
void shortlist_destroy(Shortlist *shortlist);

void shortlist_begin(Shortlist *shortlist, const Job *job, uint64_t devices);

/* The first group from that one on that is worth it, or else the number of groups. */
uint32_t shortlist_next(const Shortlist *shortlist, uint32_t group);

/*
 * What came of it: a plan or NULL, and the first of its options unless the cap or the reservation
 * refused any mode. Neither may be in force if it goes by score, since they would move the plan.
 */
void shortlist_note(Shortlist *shortlist, uint32_t group, const Part *plan,
                    const JoulesimOption *option);

#endif
