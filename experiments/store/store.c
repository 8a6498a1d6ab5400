#include "experiments/store/store.h"

#include "base/output.h"
#include "experiments/store/belief_rows.h"
#include "experiments/store/columns.h"
#include "experiments/store/schema.h"
#include "experiments/store/writer.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* A commit waits for the disk, so runs share one until this much time or detail has built up. */
enum {
    BATCH_MICROSECONDS = 250000,
    BATCH_ROWS = 250000,
};

struct Store {
    char *path;
    StudyPlan plan;
    Held *held;
    const KeptBeliefs *beliefs; /* or NULL */

    GMutex waiting_lock;
    GPtrArray *waiting;  /* of FinishedRun */
    size_t waiting_rows; /* of jobs and segments */
    int64_t next_write;  /* on the monotonic clock */
    Names *device_names;

    GMutex writing_lock; /* taken first */
    Database *database;  /* NULL until the first write */
};

static bool check_writable(const char *path, GError **error)
{
    if (!*path)
        return fail(error, "the results file has no name; name one such as results.db");
    if (!output_check_folder(path, error))
        return false;
    if (g_access(path, W_OK) != 0 && errno != ENOENT)
        return fail(error, "cannot write %s: %s; name another file", path, g_strerror(errno));
    return true;
}

static bool look_up(const char *path, const StudyPlan *plan, Held *held, KeptBeliefs *beliefs,
                    GError **error)
{
    if (!check_writable(path, error))
        return false;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    bool empty = false;
    g_autoptr(Database) database = schema_open(path, DATABASE_WRITE, &empty, error);
    if (!database || empty)
        return database != NULL;

    database_execute(database, "BEGIN");
    g_auto(Statement) find =
        statement_prepare(database, "SELECT held FROM private_run WHERE " KEY_MATCHES);
    for (size_t place = 0; place < plan->count; place++) {
        columns_bind_key(&find, plan->name, &plan->runs[place]);
        held[place] = (Held)statement_run(&find);
    }
    if (beliefs)
        belief_rows_read(database, beliefs);
    return database_commit(database, error);
}

bool store_check(const char *path, GError **error)
{
    return look_up(path, &(StudyPlan){0}, NULL, NULL, error);
}

static void finished_run_destroy(void *data)
{
    FinishedRun *run = data;
    recorder_destroy(run->recorder);
    g_free((char *)run->result.settings);
    g_free((PolicyMetric *)run->result.policy_metrics);
    g_free((LearningPoint *)run->result.learning_points);
    g_free(run);
}

Store *store_open(const char *path, const StudyPlan *plan, KeptBeliefs *beliefs, GError **error)
{
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){
        .path = g_strdup(path),
        .plan = *plan,
        .held = g_new0(Held, plan->count),
        .beliefs = beliefs,
        .waiting = g_ptr_array_new_with_free_func(finished_run_destroy),
        .device_names = names_create(),
    };
    g_mutex_init(&store->waiting_lock);
    g_mutex_init(&store->writing_lock);
    return look_up(path, plan, store->held, beliefs, error) ? g_steal_pointer(&store) : NULL;
}

void store_destroy(Store *store)
{
    if (!store)
        return;
    database_close(store->database);
    g_mutex_clear(&store->writing_lock);
    g_mutex_clear(&store->waiting_lock);
    names_destroy(store->device_names);
    g_ptr_array_unref(store->waiting);
    g_free(store->held);
    g_free(store->path);
    g_free(store);
}

bool store_holds(const Store *store, size_t place, bool with_detail)
{
    g_assert(place < store->plan.count);
    return store->held[place] >= (with_detail ? HELD_DETAIL : HELD_SUMMARY);
}

static GPtrArray *take_waiting(Store *store)
{
    g_mutex_lock(&store->waiting_lock);
    GPtrArray *runs = store->waiting;
    store->waiting = g_ptr_array_new_with_free_func(finished_run_destroy);
    store->waiting_rows = 0;
    g_mutex_unlock(&store->waiting_lock);
    return runs;
}

static bool write_runs(Store *store, const GPtrArray *runs, GError **error)
{
    const bool first = !store->database;
    if (first)
        store->database = database_connect(store->path, DATABASE_CREATE, error);
    if (!store->database)
        return false;
    schema_begin_writing(store->database);
    if (first)
        writer_add_plan(store->database, &store->plan);
    if (first && store->beliefs)
        belief_rows_add(store->database, store->beliefs);
    writer_add_runs(store->database, store->plan.name, (FinishedRun *const *)runs->pdata,
                    runs->len);
    return database_commit(store->database, error);
}

/* On return every run that was waiting has been written and freed, by this thread or another. */
static bool write_waiting(Store *store, bool plan_alone, GError **error)
{
    g_mutex_lock(&store->writing_lock);
    GPtrArray *runs = take_waiting(store);
    const bool ok = runs->len > 0 || (plan_alone && !store->database)
                        ? write_runs(store, runs, error)
                        : !store->database || database_check(store->database, error);
    g_ptr_array_unref(runs);
    g_mutex_unlock(&store->writing_lock);
    return ok;
}

/* Returns whether it is time to write. */
static bool add_waiting(Store *store, FinishedRun *run, const Fleet *fleet, size_t rows)
{
    g_mutex_lock(&store->waiting_lock);
    for (uint32_t i = 0; i < fleet->count; i++) {
        if (fleet->gpus[i] > 0)
            run->devices[run->device_count++] = (DeviceUse){
                .device = names_intern(store->device_names, fleet->devices[i].name),
                .gpus = fleet->gpus[i],
                .utilisation = run->result.summary.utilisation[i],
            };
    }
    g_ptr_array_add(store->waiting, run);
    store->waiting_rows += rows;

    const int64_t now = g_get_monotonic_time();
    const bool due = store->waiting_rows >= BATCH_ROWS || now >= store->next_write;
    if (due)
        store->next_write = now + BATCH_MICROSECONDS;
    g_mutex_unlock(&store->waiting_lock);
    return due;
}

bool store_save(Store *store, size_t place, const RunResult *result, const Fleet *fleet,
                Recorder *recorder, GError **error)
{
    g_assert(place < store->plan.count);
    FinishedRun *run = g_new(FinishedRun, 1);
    *run = (FinishedRun){.key = &store->plan.runs[place], .result = *result, .recorder = recorder};
    run->result.settings = g_strdup(result->settings);
    run->result.policy_metrics =
        g_memdup2(result->policy_metrics, result->policy_metric_count * sizeof(PolicyMetric));
    run->result.learning_points =
        g_memdup2(result->learning_points, result->learning_point_count * sizeof(LearningPoint));

    const size_t rows = recorder ? recorder->trace->count + recorder->segments->len : 0;
    if (recorder)
        recorder_end(recorder, &result->summary);
    return !add_waiting(store, run, fleet, rows) || store_flush(store, error);
}

bool store_flush(Store *store, GError **error)
{
    return write_waiting(store, false, error);
}

bool store_finish(Store *store, GError **error)
{
    return write_waiting(store, true, error);
}
