#include "experiments/report/comparison/policy_metrics.h"

/* Beside the metrics' names: a table's other keys, and what `--metrics` reads in another way. */
static const char *const TAKEN[] = {
    "cluster",  "trace",    "policy", "predictor", "runs", "modelled", "queue_keeps_growing",
    "saving_p", "regret_p", "notes",  "all",       "",     NULL,
};
static const char *const TAKEN_ENDINGS[] = {"_ci95", "_change_pct", "_change_p",
                                            "_utilisation_pct"};

static bool is_taken(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TAKEN_ENDINGS); i++)
        if (g_str_has_suffix(name, TAKEN_ENDINGS[i]))
            return true;
    return g_strv_contains(TAKEN, name) || g_str_has_prefix(name, POLICY_PREFIX) ||
           metric_find(name);
}

static void metric_clear(void *metric)
{
    g_free((char *)((Metric *)metric)->name);
}

static Metric metric_create(const char *reported)
{
    const char *name = g_strconcat(is_taken(reported) ? POLICY_PREFIX : "", reported, NULL);
    return (Metric){name, name, name, QUANTITY_NUMBER, METRIC_DESCRIPTIVE, .reported = reported};
}

static GArray *metrics_create(void)
{
    GArray *metrics = g_array_new(true, false, sizeof(Metric));
    g_array_set_clear_func(metrics, metric_clear);
    return metrics;
}

GArray *policy_metrics_built_in(void)
{
    const Metric all[] = {metric_create("late_jobs"), metric_create("late_s")};
    return g_array_append_vals(metrics_create(), all, G_N_ELEMENTS(all));
}

GArray *policy_metrics_find(const StoredStudy *study)
{
    GArray *metrics = metrics_create();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t run = 0; run < study->count; run++) {
        const RunResult *result = &study->runs[run].result;
        for (size_t i = 0; i < result->policy_metric_count; i++) {
            const char *reported = result->policy_metrics[i].name;
            if (!g_hash_table_add(seen, (char *)reported))
                continue;
            const Metric metric = metric_create(reported);
            g_array_append_val(metrics, metric);
        }
    }
    return metrics;
}
