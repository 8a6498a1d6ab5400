/*
 * The nodes as they will be at some time, the horizon, if every job ends when it is due and no
 * other starts. It follows the allocations as they change, and a head's shadow time moves little
 * from one pass to the next: so a reservation costs a step or two, however many jobs end before it.
 *
 * One step may take in a crowd of jobs that are due together, or overdue. To cross it back and
 * forth in every pass would be slow, so a second outlook then trails the first, on the crowd's near
 * side.
 */
#ifndef SIM_SCHED_OUTLOOK_H
#define SIM_SCHED_OUTLOOK_H

#include "sim/sched/room_tally.h"
#include "sim/sched/trials.h"
#include "sim/state/cluster_state.h"

/* What is known of one of the allocations' slots. */
typedef struct {
    bool stays;         /* past the horizon */
    Nanowatts freed_nw; /* if it does not: what the cap counts for its GPUs */
} OutlookSlot;

/* One of zeros is unused, and takes no memory. It must not be moved. */
typedef struct Outlook {
    ClusterState *state;
    double horizon_s;
    Heap staying; /* of the slots by their due times, and tagged by generation */
    Heap gone;    /* likewise, with the times negated */
    OutlookSlot *slots;
    uint32_t slot_count;

    Node *nodes;            /* only what is free on them is kept */
    uint16_t *shared_milli; /* by GPU */
    DemandRange demand;
    uint32_t open_milli[MAX_DEVICES]; /* the most that jobs of that demand could take */
    Nanowatts freed_nw;               /* the sum over the slots */
    RoomTally tally;

    bool has_met_crowd;
    struct Outlook *trailing; /* or NULL */

    Trials trials; /* the last reservation's, where a cap leaves the outlook in doubt */
} Outlook;

void outlook_clear(Outlook *outlook);

/* To be called first, and again once the job or the range of demands has changed. */
void outlook_look_for(Outlook *outlook, ClusterState *state, const Job *job);

void outlook_move(Outlook *outlook, double horizon_s);

/* The first expected end past the horizon, or INFINITY; the last up to it, or -INFINITY. */
double outlook_next_end_s(Outlook *outlook);
double outlook_last_end_s(Outlook *outlook);

/* Whether the job would have room on a device at the horizon, if these parts stayed as well. */
bool outlook_has_room_beside(Outlook *outlook, uint32_t device, const Part *parts);

#endif
