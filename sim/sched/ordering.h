/*
 * Gives jobs priorities that change: under srtf, las or priority, under sjf while beliefs change,
 * or by a policy's own rule. Where they may pre-empt, it keeps the running jobs in the same order.
 */
#ifndef SIM_SCHED_ORDERING_H
#define SIM_SCHED_ORDERING_H

#include "sim/sched/multifactor.h"
#include "sim/sched/queue.h"
#include "sim/sched/running_heap.h"
#include "sim/state/cluster_state.h"

/* A job's priority now. It may set `for_s`, which is INFINITY, to be asked again after that long.
 */
typedef double (*PriorityRule)(void *context, uint32_t job, double *for_s);

typedef struct {
    const ClusterState *state;
    Queue *queue;
    const PolicySetup *setup;
    PriorityRule rule; /* the policy's, unless the queue has an order of its own */
    void *context;
    Multifactor *multifactor; /* NULL but under queue=priority */

    double *review_s; /* by job: when to ask again, or NAN */
    Heap reviews;
    GArray *due; /* of uint32_t: jobs to ask before the next pass */
    bool all_are_due;
    GArray *unsettled; /* of uint32_t: running jobs that have changed level in this instant */

    RunningHeap running; /* under srtf its times left are only upper limits */
    GArray *overtaken; /* of RunningJob: found to be no longer behind, with their true priorities */
    int64_t next_running; /* ties, for the back of a level's running jobs, */
    int64_t next_front;   /* the front of its waiting ones, */
    int64_t next_back;    /* and their back */
} Ordering;

Ordering *ordering_create(const ClusterState *state, Queue *queue, const Trace *trace,
                          const PolicySetup *setup);
void ordering_destroy(Ordering *ordering);

/* A job joins the queue, for the first time or again. */
void ordering_add_arrival(Ordering *ordering, uint32_t job);
void ordering_add_again(Ordering *ordering, uint32_t job);

/* Asks for a waiting job's priority at once. */
void ordering_review_waiting(Ordering *ordering, uint32_t job);

/* Each follows that step of a job's life. */
void ordering_placed(Ordering *ordering, uint32_t job);
void ordering_restoring(Ordering *ordering, uint32_t slot);
void ordering_running(Ordering *ordering, uint32_t slot);
void ordering_saving(Ordering *ordering, uint32_t slot);
void ordering_vacated(Ordering *ordering, uint32_t job);

/* For one job, or all if that is JOULESIM_NO_JOB. */
void ordering_request_review(Ordering *ordering, uint32_t job);

/* When a priority next runs out, or they all change while some job might fit. */
double ordering_next_pass_s(Ordering *ordering);

void ordering_before_pass(Ordering *ordering);
void ordering_after_pass(Ordering *ordering);

typedef bool (*AllocationTest)(void *context, const Allocation *allocation);

/* Tests the running jobs behind that priority, in no order, until one passes. */
bool ordering_any_behind(Ordering *ordering, Priority behind, AllocationTest test, void *context);

/* Takes out the running job of least claim, if that is less than this. Those saving come first. */
bool ordering_take_last(Ordering *ordering, Priority behind, RunningJob *last);

#endif
