#include "tests/support/sample_runs.h"

#include "experiments/store/database.h"
#include "tests/support/support.h"
#include "traces/builder.h"

StudyPlan sample_plan(const char *name, size_t count)
{
    static RunKey keys[MAX_SAMPLE_RUNS];
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (RunKey){
            .identity = {UINT64_MAX - i, i},
            .cluster = "lab",
            .trace = "it's \"a\"; DROP TABLE run",
            .policy = "first-fit",
            .predictor = "oracle",
            .seed = i + 1,
        };
    return (StudyPlan){name, "{\"seeds\":2}", keys, count};
}

static Trace *sample_trace(size_t jobs)
{
    static const double GPUS[] = {1, 3, 0.25, 9};
    g_autoptr(TraceBuilder) builder = trace_builder_create("sample");
    for (size_t i = 0; i < jobs; i++) {
        g_autofree char *id = g_strdup_printf("%03zu", i);
        JobFields job = BLANK_JOB;
        job.id = id;
        job.app = i % 4 == 0 ? "lud" : NULL;
        job.size = i % 4 == 0 ? "256" : NULL;
        job.user = i % 4 == 1 ? "o'neil" : NULL;
        job.submit_s = (double)i;
        job.duration_s = 10;
        job.gpus = GPUS[i % 4];
        cr_assert(trace_builder_add(builder, &job, NULL));
    }
    return trace_builder_finish(builder, NULL);
}

static JobOutcome sample_placement(uint32_t job)
{
    static const uint32_t GPUS[] = {2, 3, 0, 4};
    switch (job % 4) {
    case 0:
        return (JobOutcome){.core_mhz = 745, .memory_mhz = 3004, .gpus = &GPUS[1], .gpu_count = 1};
    case 1:
        return (JobOutcome){.core_mhz = 666, .memory_mhz = 3004, .gpus = GPUS, .gpu_count = 3};
    case 2:
        return (JobOutcome){.device = 1, .gpus = &GPUS[3], .gpu_count = 1};
    default:
        return (JobOutcome){.rejection = "needs 9 GPUs"};
    }
}

/* The job of three GPUs is slowed, stopped, and finished on other GPUs. */
static void report_changes(Sink sink, JobOutcome *outcome)
{
    static const uint32_t OTHER_GPUS[] = {0, 1, 2};
    static const SegmentOutcome STEPS[] = {
        {.phase = PHASE_RUN, .start_s = 0, .end_s = 2, .core_mhz = 666, .power_limit_w = 200},
        {.phase = PHASE_RUN, .start_s = 2, .end_s = 4, .core_mhz = 324},
        {.phase = PHASE_SAVE, .start_s = 4, .end_s = 5, .core_mhz = 324},
        {.phase = PHASE_RESTORE, .start_s = 6, .end_s = 8, .core_mhz = 745},
        {.phase = PHASE_RUN, .start_s = 8, .end_s = 10, .core_mhz = 745},
    };
    outcome->power_limit_w = 200;
    outcome->preemptions = 1;
    outcome->segments = G_N_ELEMENTS(STEPS);
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        SegmentOutcome segment = STEPS[i];
        segment.job = outcome->job;
        segment.start_s += outcome->start_s;
        segment.end_s += outcome->start_s;
        segment.node = i < 3 ? 1 : 0;
        segment.gpus = i < 3 ? outcome->gpus : OTHER_GPUS;
        segment.gpu_count = 3;
        segment.energy_j = outcome->energy_j / outcome->segments;
        sink.segment_ended(sink.context, &segment);
    }
}

static void report_sample(Sink sink, size_t jobs, uint32_t seed)
{
    for (uint32_t i = (uint32_t)jobs; i-- > 0;) {
        JobOutcome outcome = sample_placement(i);
        outcome.job = i;
        outcome.start_s = i + 0.5;
        outcome.end_s = i + 10.5;
        outcome.energy_j = 100.0 * seed;
        outcome.predicted_energy_j = 90;
        if (outcome.gpu_count == 3)
            report_changes(sink, &outcome);
        sink.job_ended(sink.context, &outcome);
    }
    for (size_t i = 0; i < jobs; i++)
        sink.power_changed(sink.context, (double)i / 3, 100.0 + (double)i);
    sink.node_changed(sink.context, 7, 2, NODE_GOING_DOWN);
    sink.node_changed(sink.context, 8, 2, NODE_ASLEEP);
}

bool sample_save(Store *store, const StudyPlan *plan, size_t place, size_t jobs, GError **error)
{
    char names[][8] = {"kepler", "fermi"};
    NodeGroup groups[] = {{.name = names[0], .count = 2, .device = 0, .gpus = 2},
                          {.name = names[1], .count = 1, .device = 1, .gpus = 1}};
    const Cluster cluster = {
        .fleet = {3, {{.name = "k40c"}, {.name = "c2075"}, {.name = "unused"}}, {4, 1, 0}},
        .groups = groups,
        .group_count = 2,
    };
    double times_s[] = {-20, -10, 10, 30};
    double grams[] = {400, 300, 200, 100};
    const Series carbon = {.times_s = times_s, .values = grams, .count = 4, .end_s = 50};
    const uint32_t seed = plan->runs[place].seed;
    const RunResult result = {
        .settings = "{}",
        .summary = {.jobs = 4,
                    .completed = 3,
                    .rejected = 1,
                    .preemptions = 1,
                    .gpus_allocated = 0.75,
                    .gpus_stranded = NAN,
                    .power_cycles_per_node = NAN,
                    .max_power_cycles = NAN,
                    .rejected_digest = UINT64_MAX,
                    .makespan_s = 12.5,
                    .energy_j = 1000.0 * seed,
                    .p95_wait_s = 1.0 / 3,
                    .cost = NAN,
                    .utilisation = {0.5, 0.25},
                    .queue_keeps_growing = true},
        .energy_bound_j = 900,
        .power_cap_w = INFINITY,
        .modelled = true,
        .policy_metrics = (PolicyMetric[]){{"it's; \"odd\"", seed}, {"007", NAN}},
        .policy_metric_count = 2,
    };
    g_autoptr(Trace) trace = jobs ? sample_trace(jobs) : NULL;
    Recorder *recorder = jobs ? recorder_create(trace, &cluster, &carbon, NULL) : NULL;
    if (recorder)
        report_sample(recorder_sink(recorder), jobs, seed);
    return store_save(store, place, &result, &cluster.fleet, recorder, error);
}

void sample_store(const char *path, const StudyPlan *plan, size_t first, size_t step, size_t jobs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(path, plan, NULL, &error);
    assert_ok(error);
    for (size_t place = first; place < plan->count; place += step) {
        sample_save(store, plan, place, jobs, &error);
        assert_ok(error);
    }
    store_finish(store, &error);
    assert_ok(error);
}

char *views_text(const char *path)
{
    g_autofree char *runs = query(path, "SELECT * FROM runs ORDER BY run_id");
    g_autofree char *jobs = query(path, "SELECT * FROM jobs ORDER BY run_id, job_id");
    g_autofree char *devices = query(path, "SELECT * FROM devices ORDER BY run_id, device");
    g_autofree char *missing = query(path, "SELECT * FROM missing_runs ORDER BY run_id");
    g_autofree char *studies = query(path, "SELECT * FROM studies ORDER BY study");
    g_autofree char *segments = query(path, "SELECT * FROM segments ORDER BY 1, 2, 3");
    g_autofree char *metrics = query(path, "SELECT * FROM policy_metrics ORDER BY 1, 2");
    return g_strjoin("\n", runs, jobs, devices, missing, studies, segments, metrics, NULL);
}

void sql_execute(const char *path, const char *sql)
{
    g_autoptr(Database) database = database_connect(path, DATABASE_CREATE, NULL);
    database_execute(database, sql);
    assert_ok(database->failure);
}

void assert_rows(const char *path, const char *sql, const char *expected)
{
    g_autofree char *rows = query(path, sql);
    cr_assert_str_eq(rows, expected, "%s gave\n%s\nnot\n%s", sql, rows, expected);
}
