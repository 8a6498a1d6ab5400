#include "experiments/runner/trace_checks.h"

#include "traces/load.h"

/* Below this load hardly a job waits, and idle power is nearly all of the energy. */
static const double LOW_LOAD = 0.1;

/* A load is set over the span of the submissions, which one long job can outlast by far. */
static void note_long_job(const PreparedTrace *prepared, const Cluster *cluster,
                          const TraceLoad *load, Notes *notes)
{
    const Trace *trace = prepared->first;
    if (load->drain_s >= LOW_LOAD * load->longest_s)
        return;
    const Job *longest = NULL;
    for (const Job *job = trace->jobs; job < trace->jobs + trace->count; job++)
        if (job->line > 0 && job->duration_s > (longest ? longest->duration_s : 2 * load->span_s))
            longest = job;
    if (longest && load->span_s > 0 && load->drain_s > 0 &&
        load->drain_s < LOW_LOAD * longest->duration_s)
        notes_add(
            notes,
            "warning: job %s of %s runs for %.0f s, while all are submitted within %.0f s, so "
            "%s is at most %.2g%% busy; add max_duration_s to its SPEC",
            trace_job_id(trace, longest), spec_string(prepared->spec), longest->duration_s,
            load->span_s, cluster->name, 100 * load->drain_s / longest->duration_s);
}

static bool check_on_cluster(const Experiment *experiment, const PreparedTrace *prepared,
                             const PreparedCluster *target, Notes *notes, GError **error)
{
    const Cluster *cluster = target->cluster;
    g_autoptr(Costs) costs = experiment_costs(experiment, prepared->first, target, NULL, error);
    if (!costs)
        return false;
    for (uint32_t i = 0; i < cluster->group_count; i++) {
        const NodeGroup *group = &cluster->groups[i];
        if (!costs_can_use_group(costs, prepared->first, group))
            notes_add(notes,
                      "warning: no job of %s can use node group '%s' (%s) of %s, whose idle power "
                      "still counts; %s",
                      spec_string(prepared->spec), group->name,
                      group->gpus > 0 ? cluster_device_name(cluster, group) : "no GPUs",
                      cluster->name,
                      group->gpus > 0 ? "check the profiles and each job's devices"
                                      : "if jobs ran there, read their log with cpu_jobs=all");
    }
    const Hardware hardware = cluster_hardware(target);
    const TraceLoad load = trace_load(prepared->first, &hardware);
    if (load.load < LOW_LOAD && load.drain_s > 0)
        notes_add(notes,
                  "warning: %s puts a load of only %.2g on %s, too low for a comparison of "
                  "placement to mean much; add load=0.7 to its SPEC, or shrink the cluster",
                  spec_string(prepared->spec), load.load, cluster->name);
    else
        note_long_job(prepared, cluster, &load, notes);
    return true;
}

bool trace_check_on_clusters(const Experiment *experiment, const PreparedTrace *prepared,
                             Notes *notes, GError **error)
{
    for (unsigned i = 0; i < experiment->clusters->len; i++) {
        if (!check_on_cluster(experiment, prepared, experiment_cluster(experiment, i), notes,
                              error))
            return false;
    }
    return true;
}
