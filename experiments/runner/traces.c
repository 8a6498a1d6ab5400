#include "experiments/runner/traces.h"

#include "experiments/runner/hardware_digest.h"
#include "experiments/runner/measured_span.h"
#include "experiments/runner/trace_checks.h"
#include "traces/source/shape.h"

#include <string.h>
#include <sys/stat.h>

/* Past this many jobs in all, traces are read again as their runs come, to keep memory flat. */
enum {
    MOST_KEPT_JOBS = 250000
};

/* Enough for an interval, where a study says nothing and its traces differ by seed. */
enum {
    DEFAULT_SEEDS = 5
};

static void find_apps_and_estimates(PreparedTrace *prepared)
{
    const Trace *trace = prepared->first;
    for (uint32_t i = 0; i < trace->kind_count; i++)
        prepared->has_apps |= *trace->kinds[i].app != '\0';
    prepared->has_estimates = trace->has_estimates;
}

static bool has_nodes_without_gpus(const Cluster *cluster)
{
    for (uint32_t g = 0; g < cluster->group_count; g++)
        if (cluster->groups[g].gpus == 0)
            return true;
    return false;
}

/* Nodes without GPUs would seem idle without their jobs, so those are kept unless the user chose.
 */
static TraceSource *open_source(const Experiment *experiment, Spec *spec, const Hardware *hardware,
                                Notes *notes, GError **error)
{
    const char *encoding = experiment->study->settings[SETTING_ENCODING];
    if (trace_spec_is_generator(spec) ||
        !has_nodes_without_gpus(experiment_cluster(experiment, 0)->cluster))
        return trace_source_open(spec, encoding, hardware, notes, error);
    if (!spec_bind(spec, trace_spec_parameters(spec), NULL, error))
        return NULL;
    g_autofree char *text = spec_with(
        spec, "cpu_jobs", spec_has(spec, "cpu_jobs") ? spec_text(spec, "cpu_jobs") : "all");
    g_autoptr(Spec) settled = spec_parse(text, spec_directory(spec), error);
    return settled ? trace_source_open(settled, encoding, hardware, notes, error) : NULL;
}

/* False for what cannot be read twice, such as a pipe. */
static bool stamp_file(const Spec *spec, Digest *stamp)
{
    if (trace_spec_is_generator(spec))
        return true;
    g_autofree char *path = path_within(spec_directory(spec), spec_name(spec));
    struct stat status;
    if (g_str_equal(spec_name(spec), "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    digest_add(stamp, facts, sizeof facts);
    return true;
}

static Trace *draw(const Study *study, const TraceSource *source, Trace *first, unsigned replicate,
                   GError **error)
{
    if (study->windows == 0 && replicate > 0)
        return trace_source_draw(source, replicate + 1, NULL, error);
    g_autoptr(Trace) whole = first ? trace_share(first) : trace_source_draw(source, 1, NULL, error);
    return whole && study->windows > 0 ? trace_window(whole, replicate, study->windows, error)
                                       : g_steal_pointer(&whole);
}

Trace *experiment_draw_trace(const Experiment *experiment, RunIndex run, GError **error)
{
    const PreparedTrace *prepared = &experiment->traces[run.trace];
    if (prepared->source)
        return draw(experiment->study, prepared->source, prepared->first, run.replicate, error);

    /* Opening binds a spec, so each thread needs its own. */
    g_autoptr(Spec) spec =
        spec_parse(spec_string(prepared->spec), spec_directory(prepared->spec), error);
    const Hardware hardware = cluster_hardware(experiment_cluster(experiment, 0));
    g_autoptr(TraceSource) source = open_source(experiment, spec, &hardware, NULL, error);
    if (!source)
        return NULL;
    Digest stamp = {0};
    if (!stamp_file(spec, &stamp) || memcmp(&stamp, &prepared->file_stamp, sizeof stamp) != 0)
        return fail_null(error, "%s has changed while the study ran; run it again",
                         spec_name(spec));
    return draw(experiment->study, source, NULL, run.replicate, error);
}

static void let_go(PreparedTrace *prepared)
{
    g_clear_pointer(&prepared->first, trace_destroy);
    g_clear_pointer(&prepared->source, trace_source_destroy);
}

static bool open_trace(Experiment *experiment, const SweptSpec *swept, PreparedTrace *prepared,
                       Notes *notes, GError **error)
{
    const Hardware hardware = cluster_hardware(experiment_cluster(experiment, 0));
    prepared->spec = swept->spec;
    prepared->source = open_source(experiment, swept->spec, &hardware, notes, error);
    prepared->first =
        prepared->source ? trace_source_draw(prepared->source, 1, notes, error) : NULL;
    if (!prepared->first || !spec_digest(swept->spec, &prepared->digest, error))
        return entry_fail_within(swept->entry, error);

    const char *measure = experiment->study->settings[SETTING_MEASURE];
    if (measure &&
        !measured_span_read(measure, prepared->first, swept->spec, &prepared->measured, error))
        return false;

    /* The first draw, with the hardware that the others are drawn for, stands for them all. */
    trace_digest(prepared->first, &prepared->digest);
    const Trace *pool = trace_source_pool(prepared->source);
    if (pool)
        trace_digest(pool, &prepared->digest);
    if (trace_source_is_seeded(prepared->source))
        digest_add_gpu_counts(&prepared->digest, hardware.fleet);
    prepared->digest_with_columns = prepared->digest;
    kept_columns_digest((pool ? pool : prepared->first)->kept, &prepared->digest_with_columns);
    prepared->job_count = prepared->first->count;
    find_apps_and_estimates(prepared);
    return trace_check_on_clusters(experiment, prepared, notes, error);
}

bool experiment_open_traces(Experiment *experiment, Notes *notes, GError **error)
{
    const Study *study = experiment->study;
    const GArray *specs = experiment->specs[LIST_TRACES];
    if (study->settings[SETTING_MEASURE] && study->windows > 0)
        return fail(error, "measure names one span of a trace, and windows cut it into several; "
                           "keep one of the two");
    experiment->traces = g_new0(PreparedTrace, specs->len);
    experiment->trace_count = specs->len;
    bool generated = false;
    size_t jobs = 0;
    for (unsigned i = 0; i < specs->len; i++) {
        const SweptSpec *swept = &g_array_index(specs, SweptSpec, i);
        PreparedTrace *prepared = &experiment->traces[i];
        const bool can_reopen = stamp_file(swept->spec, &prepared->file_stamp);
        if (!open_trace(experiment, swept, prepared, notes, error))
            return false;
        g_autoptr(Trace) first_window =
            experiment_draw_trace(experiment, (RunIndex){.trace = i}, error);
        if (!first_window)
            return false;
        generated |= trace_spec_is_generator(swept->spec);
        const Trace *pool = trace_source_pool(prepared->source);
        jobs += prepared->job_count + (pool ? pool->count : 0);
        if (specs->len > 1 && jobs > MOST_KEPT_JOBS && can_reopen)
            let_go(prepared);
    }
    const unsigned stated = MAX(study->windows, study->seeds);
    const unsigned unstated = generated ? DEFAULT_SEEDS : 1;
    experiment->replicates = stated > 0 ? stated : unstated;
    return true;
}

void experiment_close_traces(Experiment *experiment)
{
    for (unsigned i = 0; i < experiment->trace_count; i++)
        let_go(&experiment->traces[i]);
    g_free(experiment->traces);
}
