#include "traces/builder.h"

#include "base/error.h"
#include "base/input_limits.h"
#include "base/large.h"
#include "base/number.h"
#include "traces/order.h"

#include <math.h>
#include <string.h>

struct TraceBuilder {
    Trace *trace;
    size_t job_capacity;
    size_t id_capacity;
    Names *kind_keys; /* numbered as the trace's kinds are */
    GString *key;
    uint32_t recent_kinds[2048];
    size_t last_id_length;
    bool ids_rise; /* as ids that count up do, which proves that none is repeated */
    bool sorted;
};

_Static_assert(MAX_NODES < 1 << 20 && MAX_MIN_NODES < 1 << 12, "Job's bit-fields hold them");

const JobFields BLANK_JOB = {
    .submit_s = NAN,
    .duration_s = NAN,
    .estimate_s = NAN,
    .deadline_s = NAN,
    .recorded_wait_s = NAN,
    .gpus = NAN,
    .cpus = NAN,
    .host_memory_mib = NAN,
    .max_nodes = NAN,
    .min_nodes = NAN,
};

static uint32_t usual_cpus_milli(uint32_t gpus_milli)
{
    return gpus_milli > 0 ? gpus_milli : MILLI;
}

JobFields trace_job_fields(const Trace *trace, const Job *job)
{
    const JobKind *kind = &trace->kinds[job->kind];
    return (JobFields){
        .id = trace_job_id(trace, job),
        .app = kind->app,
        .size = kind->size,
        .devices = kind->devices,
        .recorded_device = kind->recorded_device,
        .user = job->user == NO_NAME ? "" : names_get(trace->users, job->user),
        .kept_row = trace->kept ? kept_columns_row(trace->kept, job->id_offset) : NULL,
        .submit_s = job->submit_s,
        .duration_s = job->duration_s,
        .estimate_s = job->estimate_s,
        .deadline_s = job->deadline_s,
        .recorded_wait_s = job->recorded_wait_s,
        .gpus = (double)job->gpus_milli / MILLI,
        .cpus = job->cpus_milli == usual_cpus_milli(job->gpus_milli)
                    ? NAN
                    : (double)job->cpus_milli / MILLI,
        .host_memory_mib = job->host_memory_mib ? (double)job->host_memory_mib : NAN,
        .max_nodes = job->max_nodes ? (double)job->max_nodes : NAN,
        .min_nodes = job->min_nodes ? (double)job->min_nodes : NAN,
        .line = job->line,
    };
}

TraceBuilder *trace_builder_create(const char *name)
{
    Trace *trace = g_atomic_rc_box_new0(Trace);
    trace->name = g_strdup(name);
    trace->epoch_s = NAN;
    trace->users = names_create();
    trace->strings = names_create();

    TraceBuilder *builder = g_new(TraceBuilder, 1);
    *builder = (TraceBuilder){.trace = trace,
                              .kind_keys = names_create(),
                              .key = g_string_new(""),
                              .ids_rise = true,
                              .sorted = true};
    return builder;
}

void trace_builder_keep_columns(TraceBuilder *builder, const char *const *names)
{
    builder->trace->kept = kept_columns_create(names);
}

TraceBuilder *trace_builder_create_like(const Trace *original)
{
    TraceBuilder *builder = trace_builder_create(original->name);
    builder->trace->epoch_s = original->epoch_s;
    builder->trace->unread_columns = g_strdup(original->unread_columns);
    builder->trace->times_may_be_dates = original->times_may_be_dates;
    if (original->kept)
        trace_builder_keep_columns(builder, names_list(original->kept->names));
    return builder;
}

TraceBuilder *trace_builder_create_over(Trace *old)
{
    TraceBuilder *builder = trace_builder_create_like(old);
    builder->trace->jobs = g_steal_pointer(&old->jobs);
    builder->job_capacity = old->count;
    old->count = 0;
    return builder;
}

bool trace_builder_reserve(TraceBuilder *builder, size_t jobs, GError **error)
{
    Trace *trace = builder->trace;
    g_autofree void *trial = g_try_malloc_n(jobs, sizeof(Job));
    if (!trial)
        return fail(error, "%s: %zu jobs need over %zu MiB, too much for the memory; ask for fewer",
                    trace->name, jobs, jobs * sizeof(Job) >> 20);
    g_clear_pointer(&trial, g_free);
    builder->job_capacity = jobs;
    trace->jobs = large_realloc(trace->jobs, jobs, sizeof(Job));
    return true;
}

void trace_builder_destroy(TraceBuilder *builder)
{
    if (!builder)
        return;
    trace_destroy(builder->trace);
    names_destroy(builder->kind_keys);
    g_string_free(builder->key, true);
    g_free(builder);
}

size_t trace_builder_count(const TraceBuilder *builder)
{
    return builder->trace->count;
}

static bool is_stated(const char *text)
{
    return text && *text;
}

/* NAN passes, as a value that is not stated. */
static bool check_between(const char *name, double value, double min, double max, GError **error)
{
    if (value < min || value > max)
        return fail(error, "%s is %s; it must be from %.15g to %.15g", name,
                    number_format(value).text, min, max);
    return true;
}

static bool check_times(const JobFields *job, GError **error)
{
    if (isnan(job->submit_s))
        return fail(error, "the job has no submit_s; fill it in");
    if (isnan(job->duration_s) && !is_stated(job->app))
        return fail(error, "the job has neither an app nor a duration_s; give it one or both");
    if (isnan(job->duration_s) && job->gpus == 0)
        return fail(error,
                    "the job has no GPUs, so its app gives it no time; give it a duration_s");
    return check_between("submit_s", job->submit_s, 0, MAX_TIME_S, error) &&
           check_between("duration_s", job->duration_s, 0, MAX_TIME_S, error) &&
           check_between("estimate_s", job->estimate_s, 0, MAX_TIME_S, error) &&
           check_between("deadline_s", job->deadline_s, 0, MAX_TIME_S, error) &&
           check_between("recorded_wait_s", job->recorded_wait_s, 0, MAX_TIME_S, error);
}

static bool check_resources(const JobFields *job, GError **error)
{
    if ((job->gpus != 0 && !check_between("gpus", job->gpus, 1.0 / MILLI, MAX_GPUS, error)) ||
        !check_between("cpus", job->cpus, 0, (double)(UINT32_MAX / MILLI), error) ||
        !check_between("host_memory_mib", job->host_memory_mib, 0, UINT32_MAX, error) ||
        !check_between("max_nodes", job->max_nodes, 1, MAX_NODES, error))
        return false;
    if (job->gpus > 1 && job->gpus != (uint32_t)job->gpus)
        return fail(error, "gpus is %s; ask for whole GPUs, or for a share below 1",
                    number_format(job->gpus).text);
    if (job->max_nodes > 1 && job->max_nodes != (uint32_t)job->max_nodes)
        return fail(error, "max_nodes is %s; it must be whole", number_format(job->max_nodes).text);
    if (isnan(job->min_nodes))
        return true;
    if (job->min_nodes != floor(job->min_nodes))
        return fail(error, "min_nodes is %s; it must be whole", number_format(job->min_nodes).text);
    return check_between("min_nodes", job->min_nodes, 0, MAX_MIN_NODES, error);
}

static bool check_job(const Trace *trace, const JobFields *job, GError **error)
{
    if (!is_stated(job->id))
        return fail(error, "the job has no job_id; give each job its own");
    if (trace->count == MAX_JOBS)
        return fail(error, "there are more than %d jobs; split the trace", MAX_JOBS);
    return check_times(job, error) && check_resources(job, error);
}

static void append_key_part(GString *key, const char *text)
{
    g_string_append(key, text ? text : "");
    g_string_append_c(key, '\xff'); /* never part of UTF-8 text */
}

static const char *intern(Trace *trace, const char *text)
{
    return names_intern(trace->strings, text ? text : "");
}

static const char *intern_list(Trace *trace, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", "|", -1);
    g_autoptr(GString) tidy = g_string_new("");
    for (char **item = items; *item; item++) {
        g_autofree char *name = name_tidy(*item);
        if (*name)
            g_string_append_printf(tidy, "%s%s", tidy->len ? "|" : "", name);
    }
    return intern(trace, tidy->str);
}

static bool same_text(const char *kept, const char *text)
{
    return is_stated(text) ? strcmp(kept, text) == 0 : *kept == '\0';
}

static bool is_of_kind(const JobFields *job, const JobKind *kind)
{
    return same_text(kind->app, job->app) && same_text(kind->size, job->size) &&
           same_text(kind->devices, job->devices) &&
           same_text(kind->recorded_device, job->recorded_device) &&
           kind->cpu_only == (job->gpus == 0);
}

static uint32_t look_up_kind(TraceBuilder *builder, const JobFields *job)
{
    Trace *trace = builder->trace;
    g_string_truncate(builder->key, 0);
    append_key_part(builder->key, job->app);
    append_key_part(builder->key, job->size);
    append_key_part(builder->key, job->devices);
    append_key_part(builder->key, job->recorded_device);
    append_key_part(builder->key, job->gpus == 0 ? "cpu" : NULL);
    uint32_t kind = names_add(builder->kind_keys, builder->key->str);
    if (kind < trace->kind_count)
        return kind;

    if ((kind & (kind + 1)) == 0)
        trace->kinds = g_renew(JobKind, trace->kinds, 2 * (size_t)kind + 1);
    trace->kinds[trace->kind_count++] = (JobKind){
        .app = intern(trace, job->app),
        .size = intern(trace, job->size),
        .devices = intern_list(trace, job->devices),
        .recorded_device = intern(trace, job->recorded_device),
        .cpu_only = job->gpus == 0,
        .line = job->line,
    };
    return kind;
}

static uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = 31 * hash + (unsigned char)*text;
    return hash;
}

/* Nearly every job is of a kind seen before, which a cache finds without building its key. */
static uint32_t find_kind(TraceBuilder *builder, const JobFields *job)
{
    uint32_t hash = hash_text(hash_text(hash_text(0, job->app), job->size), job->recorded_device);
    uint32_t *kind = &builder->recent_kinds[hash % G_N_ELEMENTS(builder->recent_kinds)];
    if (*kind >= builder->trace->kind_count || !is_of_kind(job, &builder->trace->kinds[*kind]))
        *kind = look_up_kind(builder, job);
    return *kind;
}

static uint32_t store_id(TraceBuilder *builder, const char *id, size_t length)
{
    Trace *trace = builder->trace;
    size_t offset = trace->ids_length;
    if (length == builder->last_id_length)
        builder->ids_rise &= memcmp(id, trace->ids + offset - length - 1, length) > 0;
    else
        builder->ids_rise &= length > builder->last_id_length;
    builder->last_id_length = length;

    trace->ids_length += length + 1;
    if (trace->ids_length > builder->id_capacity) {
        builder->id_capacity = 2 * trace->ids_length;
        trace->ids = large_realloc(trace->ids, builder->id_capacity, 1);
    }
    memcpy(trace->ids + offset, id, length + 1);
    return (uint32_t)offset;
}

static uint32_t to_milli(double value, uint32_t fallback)
{
    return isnan(value) ? fallback : (uint32_t)lrint(value * MILLI);
}

bool trace_builder_add(TraceBuilder *builder, const JobFields *fields, GError **error)
{
    Trace *trace = builder->trace;
    if (!check_job(trace, fields, error))
        return trace_fail_within(trace, fields->line, error);
    size_t id_length = strlen(fields->id);
    if (trace->ids_length + id_length >= UINT32_MAX)
        return fail(error, "%s: the job ids take more than 4 GiB; shorten them", trace->name);

    if (trace->count == builder->job_capacity) {
        builder->job_capacity = 2 * trace->count + 64;
        trace->jobs = large_realloc(trace->jobs, builder->job_capacity, sizeof(Job));
    }
    if (trace->count > 0 && fields->submit_s < trace->jobs[trace->count - 1].submit_s)
        builder->sorted = false;
    trace->has_estimates |= !isnan(fields->estimate_s);

    if (trace->kept)
        kept_columns_add(trace->kept, (uint32_t)trace->ids_length, fields->kept_row);
    uint32_t gpus_milli = to_milli(fields->gpus, MILLI);
    const uint32_t max_nodes = isnan(fields->max_nodes) ? 0 : (uint32_t)fields->max_nodes;
    const uint32_t min_nodes = fields->min_nodes > 1 ? (uint32_t)fields->min_nodes : 0;
    large_fetch_ahead(&trace->jobs[trace->count]);
    trace->jobs[trace->count++] = (Job){
        .submit_s = fields->submit_s,
        .duration_s = fields->duration_s,
        .estimate_s = fields->estimate_s,
        .deadline_s = fields->deadline_s,
        .recorded_wait_s = fields->recorded_wait_s,
        .id_offset = store_id(builder, fields->id, id_length),
        .kind = find_kind(builder, fields),
        .user = is_stated(fields->user) ? names_add(trace->users, fields->user) : NO_NAME,
        .gpus_milli = gpus_milli,
        .cpus_milli = to_milli(fields->cpus, usual_cpus_milli(gpus_milli)),
        .host_memory_mib =
            fields->host_memory_mib > 0 ? (uint32_t)ceil(fields->host_memory_mib) : 0,
        .max_nodes = max_nodes & 0xfffff,
        .min_nodes = min_nodes & 0xfff,
        .line = (uint32_t)fields->line,
    };
    return true;
}

Trace *trace_builder_finish(TraceBuilder *builder, GError **error)
{
    Trace *trace = builder->trace;
    if (!builder->ids_rise && !trace_check_ids(trace, error))
        return NULL;
    if (!builder->sorted)
        trace_sort(trace);
    return g_steal_pointer(&builder->trace);
}
