#include "experiments/runner/runner.h"

#include "base/tasks.h"
#include "experiments/bound/bound.h"
#include "experiments/runner/prepared_run.h"
#include "experiments/runner/run_notes.h"
#include "experiments/runner/settings.h"
#include "experiments/runner/traces.h"
#include "experiments/store/store.h"

/* A run of so many may exhaust the memory, so those that have finished are written first. */
enum {
    MANY_JOBS = 100000
};

/* One replicate of one trace: drawn by the first of its runs to start, freed by the last to end. */
typedef struct {
    GMutex lock;
    Trace *trace;
    size_t runs_left;
} SharedTrace;

typedef struct {
    const Experiment *experiment;
    const RunRequest *request;
    Notes *notes;
    Store *store;
    SharedTrace *shared_traces;
    GArray *todo; /* of size_t: places in the plan */
    size_t done;
} Runner;

static size_t trace_number(const Experiment *experiment, RunIndex run)
{
    return (size_t)run.trace * experiment->replicates + run.replicate;
}

static Trace *borrow_trace(const Runner *runner, RunIndex run, GError **error)
{
    SharedTrace *shared = &runner->shared_traces[trace_number(runner->experiment, run)];
    g_mutex_lock(&shared->lock);
    if (!shared->trace)
        shared->trace = experiment_draw_trace(runner->experiment, run, error);
    Trace *trace = shared->trace ? trace_share(shared->trace) : NULL;
    if (--shared->runs_left == 0)
        g_clear_pointer(&shared->trace, trace_destroy);
    g_mutex_unlock(&shared->lock);
    return trace;
}

static bool counts_hosts(const Cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->group_count; i++) {
        if (cluster->groups[i].host_points > 0)
            return true;
    }
    return false;
}

static bool simulate_and_store(void *context, size_t task, GError **error)
{
    const Runner *runner = context;
    const size_t place = g_array_index(runner->todo, size_t, task);
    const Experiment *experiment = runner->experiment;
    const RunIndex run = experiment_run_at(experiment, place);
    if (experiment->traces[run.trace].job_count >= MANY_JOBS && !store_flush(runner->store, error))
        return false;
    g_autoptr(Trace) trace = borrow_trace(runner, run, error);
    g_autoptr(PreparedRun) prepared =
        trace ? prepared_run_create(experiment, run, trace, error) : NULL;
    if (!prepared)
        return false;

    Simulation *simulation = &prepared->simulation;
    const Cluster *cluster = simulation->cluster;
    simulation->cancel = runner->request->cancel;
    simulation->notes = runner->notes;
    g_autoptr(GArray) metrics = g_array_new(false, false, sizeof(PolicyMetric));
    simulation->policy_metrics = metrics;
    g_autoptr(GArray) curve = g_array_new(false, false, sizeof(LearningPoint));
    simulation->learning_curve = curve;
    g_autoptr(Recorder) recorder = NULL;
    if (!experiment->study->summary_only) {
        recorder = recorder_create(trace, cluster, experiment->carbon, experiment->price);
        simulation->sink = recorder_sink(recorder);
    }
    g_autoptr(Names) rejection_reasons = names_create();
    simulation->rejection_reasons = rejection_reasons;
    RunResult result = {
        .power_cap_w = cluster->power_cap_w,
        .modelled = prepared->costs->modelled,
        .hosts_counted = counts_hosts(cluster),
        .user_estimates = prepared->costs->table.estimates == ESTIMATES_USER &&
                          experiment->traces[run.trace].has_estimates,
        .history_estimates = prepared->costs->table.estimates == ESTIMATES_HISTORY,
    };
    if (!sim_run(simulation, &result.summary, error))
        return false;
    g_autoptr(Notes) run_notes = run_notes_create(experiment, run, simulation, &result.summary);
    g_autofree char *settings = run_settings(experiment, run, run_notes);
    result.settings = settings;
    result.energy_bound_j = bound_energy_j(simulation, &result.summary);
    result.policy_metrics = (const PolicyMetric *)metrics->data;
    result.policy_metric_count = metrics->len;
    result.learning_points = (const LearningPoint *)curve->data;
    result.learning_point_count = curve->len;
    return store_save(runner->store, place, &result, &cluster->fleet, g_steal_pointer(&recorder),
                      error);
}

static void report_progress(void *context, size_t done)
{
    Runner *runner = context;
    runner->done = done;
    if (runner->request->progress)
        runner->request->progress(runner->request->context, done, runner->todo->len);
}

static int compare_traces(const void *a, const void *b, void *experiment)
{
    const size_t first =
        trace_number(experiment, experiment_run_at(experiment, *(const size_t *)a));
    const size_t second =
        trace_number(experiment, experiment_run_at(experiment, *(const size_t *)b));
    return (first > second) - (first < second);
}

/* Runs that share a trace go together, so that few traces are in memory at once. */
static bool choose_tasks(Runner *runner, GError **error)
{
    const Experiment *experiment = runner->experiment;
    size_t stored = 0;
    for (size_t place = runner->request->shard; place < experiment->plan.count;
         place += runner->request->shard_count) {
        const RunIndex run = experiment_run_at(experiment, place);
        const bool is_defined = spec_definition(experiment->policies[run.policy].spec);
        if (is_defined != runner->request->defined_policies)
            continue;
        if (store_holds(runner->store, place, !experiment->study->summary_only)) {
            stored++;
            continue;
        }
        if (!experiment_train(experiment, run, runner->notes, error))
            return false;
        runner->shared_traces[trace_number(experiment, run)].runs_left++;
        g_array_append_val(runner->todo, place);
    }
    g_array_sort_with_data(runner->todo, compare_traces, (void *)experiment);
    if (stored > 0)
        notes_add(runner->notes, "%zu of %zu runs are already in %s, and are not repeated", stored,
                  stored + runner->todo->len, runner->request->database);
    return true;
}

static bool run_tasks(Runner *runner, GError **error)
{
    const Tasks tasks = {
        .run = simulate_and_store,
        .context = runner,
        .count = runner->todo->len,
        .on_this_thread = runner->request->defined_policies,
        .cancel = runner->request->cancel,
        .progress = report_progress,
    };
    g_autoptr(GError) failure = NULL;
    report_progress(runner, 0);
    if (tasks_run(&tasks, &failure) && runner->done == tasks.count)
        return store_finish(runner->store, error);
    if (*runner->request->cancel)
        return store_flush(runner->store, error) &&
               fail(error, "interrupted with %zu runs to go; the same command continues from here",
                    runner->todo->len - runner->done);
    store_flush(runner->store, NULL);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static bool run_plan(Runner *runner, GError **error)
{
    const size_t shared_count =
        (size_t)runner->experiment->trace_count * runner->experiment->replicates;
    g_autofree SharedTrace *shared_traces = g_new0(SharedTrace, shared_count);
    g_autoptr(GArray) todo = g_array_new(FALSE, FALSE, sizeof(size_t));
    runner->shared_traces = shared_traces;
    runner->todo = todo;
    if (!choose_tasks(runner, error))
        return false;

    for (size_t i = 0; i < shared_count; i++)
        g_mutex_init(&shared_traces[i].lock);
    const bool finished = run_tasks(runner, error);
    for (size_t i = 0; i < shared_count; i++) {
        g_mutex_clear(&shared_traces[i].lock);
        trace_destroy(shared_traces[i].trace);
    }
    return finished;
}

bool experiment_run(const Experiment *experiment, const RunRequest *request, Notes *notes,
                    GError **error)
{
    g_autoptr(Store) store =
        store_open(request->database, &experiment->plan, experiment->trained, error);
    Runner runner = {.experiment = experiment, .request = request, .notes = notes, .store = store};
    return store && run_plan(&runner, error);
}
