/* A trace: the jobs to replay, in order of submission. */
#ifndef TRACES_TRACE_H
#define TRACES_TRACE_H

#include "traces/kept_columns.h"

#include <stdbool.h>

/* Shares of a GPU, and CPUs, count in exact thousandths. */
enum {
    MILLI = 1000
};

/* What many jobs have in common. The strings belong to the trace, and are "" when not stated. */
typedef struct {
    const char *app;
    const char *size;
    const char *devices; /* those allowed, as "a|b" */
    const char *recorded_device;
    bool cpu_only; /* its jobs ask for no GPU, so the rest says nothing of where they run */
    size_t line;   /* of the first such job, for messages; 0 if it came from no file */
} JobKind;

/* A time that is not stated is NAN. A new field of this or of JobKind joins trace_digest(). */
typedef struct {
    double submit_s;
    double duration_s;
    double estimate_s;
    double deadline_s;
    double recorded_wait_s;
    uint32_t id_offset;
    uint32_t kind;
    uint32_t user;       /* in the trace's `users`, or NO_NAME */
    uint32_t gpus_milli; /* whole GPUs, a share of one, or 0 */
    uint32_t cpus_milli;
    uint32_t host_memory_mib;
    uint32_t max_nodes : 20; /* 0: any number */
    uint32_t min_nodes : 12; /* 0 in place of 1 */
    uint32_t line;           /* in its file, for messages; else 0 */
} Job;

typedef struct {
    char *name; /* what messages call it */
    Job *jobs;  /* jobs submitted at one instant keep the file's order */
    size_t count;
    JobKind *kinds;
    uint32_t kind_count;
    double epoch_s; /* the Unix time of its time 0, or NAN if the file gave no dates */
    char *ids;
    size_t ids_length;
    Names *users;
    Names *strings;
    KeptColumns *kept;       /* or NULL */
    char *unread_columns;    /* its file's, as "'a', 'b'"; or NULL */
    bool has_estimates;      /* for any job */
    bool times_may_be_dates; /* they were read as seconds */
} Trace;

/* A trace is shared, on any threads, by counting its holders; each of them destroys it. */
Trace *trace_share(Trace *trace);
void trace_destroy(Trace *trace);

/* Adds all that the engine can see of it, and so neither its name nor its kept columns. */
void trace_digest(const Trace *trace, Digest *digest);

/* Puts the trace's name and a job's line, unless 0, before an error that is set. Returns false. */
bool trace_fail_within(const Trace *trace, size_t line, GError **error);

/* The job's text in a kept column, such as partition; NULL if the trace has no such column. */
const char *trace_kept_cell(const Trace *trace, const Job *job, const char *name);

static inline const char *trace_job_id(const Trace *trace, const Job *job)
{
    return trace->ids + job->id_offset;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_destroy)

#endif
