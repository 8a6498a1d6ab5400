#include "experiments/operator/site_run.h"

#include "experiments/runner/prepared_run.h"
#include "experiments/runner/run_notes.h"

#include <math.h>

const char *site_policy_name(const Experiment *experiment, const PreparedPolicy *policy)
{
    const char *label = spec_label(policy->spec);
    for (unsigned i = 0; i < experiment->policy_count && label; i++) {
        const Spec *other = experiment->policies[i].spec;
        if (other != policy->spec &&
            (g_strcmp0(spec_label(other), label) == 0 || g_str_equal(spec_string(other), label)))
            label = NULL;
    }
    return label ? label : spec_string(policy->spec);
}

double site_log_end_s(const Trace *trace)
{
    const double first_s = trace->jobs[0].submit_s;
    const double last_s = trace->jobs[trace->count - 1].submit_s;
    double end_s = last_s;
    for (const Job *job = trace->jobs; job < trace->jobs + trace->count; job++)
        end_s = fmax(end_s, job->submit_s + fmax(job->recorded_wait_s, 0) + job->duration_s);
    return last_s - first_s > end_s - last_s ? last_s : end_s;
}

static bool simulate(const Experiment *experiment, const SiteRun *run, Summary *summary,
                     GError **error)
{
    const RunIndex index = {.policy = run->policy};
    g_autoptr(PreparedRun) prepared =
        prepared_run_create(experiment, index, site_trace(experiment), error);
    if (!prepared)
        return false;
    prepared->simulation.sink = run->sink;
    if (!sim_run(&prepared->simulation, summary, error))
        return false;
    if (run->assumptions) {
        g_autoptr(Notes) notes =
            run_notes_create(experiment, index, &prepared->simulation, summary);
        g_auto(GStrv) lines = notes_split(notes_text(notes));
        for (char **line = lines; *line; line++)
            sheet_note(run->assumptions, "%s", *line);
    }
    return true;
}

bool site_run(const Experiment *experiment, const SiteRun *run, Summary *summary, GError **error)
{
    if (!experiment_train(experiment, (RunIndex){0}, NULL, error))
        return false;
    if (!run->factors)
        return simulate(experiment, run, summary, error);

    Cluster *cluster = experiment_cluster(experiment, 0)->cluster;
    g_autofree Cluster *entered = g_memdup2(cluster, sizeof *cluster);
    cluster->groups = g_memdup2(entered->groups, entered->group_count * sizeof *entered->groups);
    for (NodeGroup *group = cluster->groups; group < cluster->groups + cluster->group_count;
         group++)
        group->host_w = g_memdup2(group->host_w, group->host_points * sizeof *group->host_w);
    cluster_scale_watts(cluster, *run->factors);
    const bool finished = simulate(experiment, run, summary, error);
    for (uint32_t g = 0; g < cluster->group_count; g++)
        g_free(cluster->groups[g].host_w);
    g_free(cluster->groups);
    *cluster = *entered;
    return finished;
}
