/* All the parts of one run. Only engine/ and api/ see them together. */
#ifndef SIM_ENGINE_ENGINE_H
#define SIM_ENGINE_ENGINE_H

#include "base/number.h"
#include "base/random.h"
#include "sim/engine/simulation.h"
#include "sim/observe/diagnosis.h"
#include "sim/observe/gpu_peak.h"
#include "sim/observe/job_history.h"
#include "sim/sched/admission.h"
#include "sim/sched/backfill.h"
#include "sim/sched/preemption.h"
#include "sim/sched/prospects.h"
#include "sim/sched/throttle.h"
#include "sim/truth/energy_meter.h"
#include "sim/truth/segments.h"

/* The tags of the agenda's events. */
typedef enum {
    EVENT_TIMER,
    EVENT_TRANSITION_ENDS, /* of a node */
    EVENT_JOB_STARTS,      /* of a slot, as are the next two */
    EVENT_RESTORE_ENDS,
    EVENT_SAVE_ENDS,
    EVENT_HOLD_ENDS, /* of a job */
} EventKind;

/* What the pointers that a policy is given lead to. */
typedef struct {
    JoulesimJob job;
    JoulesimGroup group;
    JoulesimNode node;
    JoulesimProgress progress;
    double *free_shares; /* NULL until a node has any */
    NumberText cell;
} PolicyViews;

typedef struct Learning Learning;

typedef struct Engine {
    JoulesimSim sim; /* first, so that the policy's handle leads back here */
    const Simulation *simulation;
    const Job *jobs;
    const JoulesimPolicy *policy;
    GError *error;

    /* What scheduling may know, and its own parts */
    ClusterState state;
    JobBeliefs beliefs;
    Admission admission;
    Queue queue;
    Placement placement;
    Offer offer;
    Prospects prospects;
    Pass pass;
    Ordering *ordering; /* each of these four is NULL unless the run uses it */
    Preemption *preemption;
    Backfill *backfill;
    Throttle *throttle;

    /* The truth, and what is made of it */
    Learning *learning; /* NULL unless beliefs may change */
    Segments segments;
    EnergyMeter meter;
    JobMetrics metrics;
    GpuPeak peak;
    JobHistories histories;
    Diagnosis diagnosis;
    uint32_t *gpu_list; /* NULL if nothing needs to know which GPUs a job has */
    Nanowatts reported_nw;

    /* The lifecycle's */
    uint8_t *job_states;  /* of JobState */
    double *held_until_s; /* by job; NULL until one is held */
    uint32_t arrived;
    uint32_t held;
    uint32_t unfinished; /* of those that are or will be admitted */
    const Rejection *next_rejection;
    const DemandChange *next_demand;

    /* The loop's */
    Heap agenda;
    double first_submit_s;
    double timeout_s; /* when a node's time-out or a job's priority next runs out */
    uint32_t idle_passes;
    uint64_t idle_holds;      /* that have ended since any job ran, */
    uint32_t idle_unfinished; /* when so many were unfinished */
    bool settles;             /* there may be work to do at the end of an instant */
    bool awaits_caller;
    bool in_policy_pass; /* the policy's `pass` is the innermost hook */
    bool in_queue_pass;
    const char *asking_hook; /* the name of the innermost hook, if that may only ask questions */

    Random random;
    PolicyViews views;
} Engine;

/* Fails if the cap is below the idle cluster's draw, or the policy lacks a series that it reads. */
Engine *engine_create(const Simulation *simulation, GError **error);
void engine_destroy(Engine *engine);

void engine_summarise(Engine *engine, Summary *summary);

/* Ends the run, once the policy returns, with "policy NAME" and then this. */
void engine_blame(Engine *engine, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline const char *engine_job_id(const Engine *engine, uint32_t job)
{
    return trace_job_id(engine->simulation->trace, &engine->jobs[job]);
}

static inline void engine_schedule(Engine *engine, double time_s, EventKind kind, uint32_t subject)
{
    heap_push(&engine->agenda, (Event){time_s, subject, kind});
}

#endif
