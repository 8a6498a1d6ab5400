/* A study made ready: every input opened, swept and checked, so that only a policy can fail now. */
#ifndef EXPERIMENTS_RUNNER_EXPERIMENT_H
#define EXPERIMENTS_RUNNER_EXPERIMENT_H

#include "experiments/plugin.h"
#include "experiments/store/record.h"
#include "experiments/study/sweep.h"
#include "models/predictors/kept_beliefs.h"
#include "sim/api/sim.h"
#include "traces/source/source.h"

/* The profile table as some clusters see it. Those with the same devices share what is learned. */
typedef struct {
    const Fleet *fleet;
    Profiles *profiles;
    Belief **beliefs; /* by predictor, once trained */
    GStrv *caveats;   /* likewise: what its training warned of, sorted */
} ResolvedProfiles;

typedef struct {
    Cluster *cluster;
    ResolvedProfiles *resolved;
    cJSON *entry;     /* as a study in the working directory would list it alone */
    bool adds_device; /* one that no earlier cluster has */
    Digest digest;
} PreparedCluster;

typedef struct {
    const Spec *spec;
    TraceSource *source; /* NULL if it was let go to save memory, and is opened again to be drawn */
    Trace *first;        /* as seed 1 draws it, which windows are cut from; NULL likewise */
    Digest file_stamp;   /* tells whether its file has changed meanwhile */
    size_t job_count;    /* of `first` */
    TimeSpan measured;   /* if the study has a `measure` */
    bool has_estimates;
    bool has_apps;
    Digest digest;
    Digest digest_with_columns; /* for a policy that reads them */
} PreparedTrace;

typedef struct {
    const Spec *spec;
    Plugin *plugin; /* or NULL */
    PolicySetup *setup;
    Digest digest;
} PreparedPolicy;

typedef struct {
    const Spec *spec;
    Digest digest;
} PreparedPredictor;

typedef struct {
    const Study *study;
    GArray *specs[LIST_COUNT]; /* of SweptSpec, for traces, policies and predictors */

    Profiles *profiles;
    Digest profiles_digest;
    GPtrArray *resolved; /* of ResolvedProfiles */
    GArray *clusters;    /* of PreparedCluster; the first gives durations and loads their meaning */
    Names *devices;      /* of every cluster */

    PreparedTrace *traces;
    unsigned trace_count;
    PreparedPolicy *policies;
    unsigned policy_count;
    PreparedPredictor *predictors;
    unsigned predictor_count;
    KeptBeliefs *trained;
    unsigned replicates;

    Series *carbon; /* or NULL, as is the price */
    Series *price;
    Digest series_digest;

    StudyPlan plan; /* by cluster, trace, policy, predictor and replicate, as reports list them */
} Experiment;

/* A run's place on each of the study's axes. */
typedef struct {
    unsigned cluster;
    unsigned trace;
    unsigned policy;
    unsigned predictor;
    unsigned replicate; /* from 0 */
} RunIndex;

/* The run at a place in the plan. */
RunIndex experiment_run_at(const Experiment *experiment, size_t place);

static inline const PreparedCluster *experiment_cluster(const Experiment *experiment,
                                                        unsigned index)
{
    return &g_array_index(experiment->clusters, PreparedCluster, index);
}

static inline Hardware cluster_hardware(const PreparedCluster *prepared)
{
    return (Hardware){&prepared->cluster->fleet, prepared->resolved->profiles};
}

/* What the trace's jobs take on a cluster. With no belief, policies would believe the truth. */
Costs *experiment_costs(const Experiment *experiment, const Trace *trace,
                        const PreparedCluster *prepared, const Belief *belief, GError **error);

#endif
