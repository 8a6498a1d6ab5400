/*
 * The node of a group where a part costs least. For each size of part it keeps the nodes in a
 * tournament, in which only those that have changed since it was last asked play again.
 */
#ifndef SIM_SCHED_RANKINGS_H
#define SIM_SCHED_RANKINGS_H

#include "sim/state/capacity.h"

enum {
    UNFIT_NODE_COST = UINT8_MAX,
    FEWEST_RANKED_NODES = 4, /* in a group; with fewer, scoring them all is as quick */
};

/* Of a part on a node that may hold it. Nodes of a group in the same state must cost the same. */
typedef uint8_t (*PartCost)(void *context, const Part *part);

typedef struct Rankings Rankings;

/* `order` has the nodes group by group, each group's in the order in which they win ties. */
Rankings *rankings_create(Capacity *capacity, const uint32_t *order, PartCost cost, void *context);
void rankings_destroy(Rankings *rankings);

/* To be called when the costs change. */
void rankings_forget(Rankings *rankings);

/* Within the group of the part's own node, on which it must fit; NO_NODE if that is too small. */
uint32_t rankings_best_node(Rankings *rankings, const Part *part);

#endif
