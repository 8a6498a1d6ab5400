/*
 * A pass in which waiting jobs may take the place of running jobs behind them. Like the ordinary
 * pass it is a cursor, which stops at each job that has options.
 *
 * Nothing is stopped until the end. Until then the pass works on a trial of the cluster's state,
 * from which it lifts running jobs, the last first, and in which it holds room for those that it
 * has granted. So a job is pre-empted only for one that has been found a place, and chosen it.
 */
#ifndef SIM_SCHED_PREEMPTION_H
#define SIM_SCHED_PREEMPTION_H

#include "sim/sched/freed_room.h"
#include "sim/sched/offer.h"
#include "sim/sched/ordering.h"

/* One of the last running jobs. Its allocation says whether it is lifted. */
typedef struct {
    RunningJob running;
    uint32_t for_job; /* which last had it lifted */
} Victim;

/* A waiting job's place, once others have left it. */
typedef struct {
    uint32_t job;
    uint32_t group;
    const AllowedMode *mode;
    Part *parts;
    Part *other_parts; /* while they are being tried */
} Grant;

typedef struct {
    Ordering *ordering;
    Offer *offer;
    GArray *victims;  /* the last first */
    GArray *grants;   /* in order of priority */
    FreedRoom *freed; /* NULL under a cap, where a job that leaves any node may help */

    uint32_t job; /* whose turn it is */
    Priority priority;
    uint32_t reach;           /* how many victims it has been through */
    uint64_t offered_devices; /* to it, so far */
    uint32_t refusals;
    bool victims_may_move; /* to another place; if not, there are too few GPUs for them anywhere */
    Room room;             /* no job from here on can have more */
} Preemption;

Preemption *preemption_create(Ordering *ordering, Offer *offer);
void preemption_destroy(Preemption *pass);

void preemption_rewind(Preemption *pass);

/*
 * Makes the next offer, and returns false at the end of the pass. A job that was not placed or
 * granted, and still waits, is offered any other devices that it could take from those behind it.
 */
bool preemption_next(Preemption *pass);

/* Whether the offer supposes that any job has left. If so, it can only be granted. */
bool preemption_is_on_trial(const Preemption *pass);
void preemption_grant(Preemption *pass, size_t option);

/* Restores the cluster's state. The victims that are left in the list are to be stopped. */
void preemption_end(Preemption *pass);

/* After that, offers a grant as the job's one option, unless its place is not free yet. */
bool preemption_offer_grant(Preemption *pass, Grant *grant);

#endif
