#include "experiments/runner/experiment.h"

static unsigned take_digit(size_t *number, unsigned base)
{
    const unsigned digit = (unsigned)(*number % base);
    *number /= base;
    return digit;
}

RunIndex experiment_run_at(const Experiment *experiment, size_t place)
{
    RunIndex run;
    run.replicate = take_digit(&place, experiment->replicates);
    run.predictor = take_digit(&place, experiment->predictor_count);
    run.policy = take_digit(&place, experiment->policy_count);
    run.trace = take_digit(&place, experiment->trace_count);
    run.cluster = (unsigned)place;
    return run;
}

Costs *experiment_costs(const Experiment *experiment, const Trace *trace,
                        const PreparedCluster *prepared, const Belief *belief, GError **error)
{
    const PreparedCluster *first = experiment_cluster(experiment, 0);
    const CostsInputs inputs = {
        .trace = trace,
        .cluster = prepared->cluster,
        .profiles = prepared->resolved->profiles,
        .belief = belief,
        .reference_fleet = &first->cluster->fleet,
        .reference_profiles = first->resolved->profiles,
        .study_devices = experiment->devices,
    };
    return costs_create(&inputs, error);
}
