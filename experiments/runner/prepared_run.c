#include "experiments/runner/prepared_run.h"

#include "sim/truth/power_limit.h"

#include <stdlib.h>
#include <string.h>

static bool names_any_app(const Experiment *experiment)
{
    for (unsigned i = 0; i < experiment->trace_count; i++) {
        if (experiment->traces[i].has_apps)
            return true;
    }
    return false;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Folds are trained on several threads, so their notes come in any order. */
static GStrv sorted_lines(const Notes *notes)
{
    GStrv lines = notes_split(notes_text(notes));
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    return lines;
}

bool experiment_train(const Experiment *experiment, RunIndex run, Notes *notes, GError **error)
{
    const ResolvedProfiles *resolved = experiment_cluster(experiment, run.cluster)->resolved;
    const Spec *spec = experiment->predictors[run.predictor].spec;
    Belief **belief = &resolved->beliefs[run.predictor];
    if (*belief)
        return true;
    g_autoptr(Notes) warnings = notes_create(NULL);
    *belief = names_any_app(experiment)
                  ? predictor_believe_once(spec, resolved->profiles, resolved->fleet,
                                           experiment->trained, warnings, error)
                  : predictor_believe_nothing(spec);
    g_auto(GStrv) lines = sorted_lines(warnings);
    for (char **line = lines; *line; line++)
        notes_add(notes, "%s", *line);
    if (*belief)
        resolved->caveats[run.predictor] = g_steal_pointer(&lines);
    return *belief;
}

PreparedRun *prepared_run_create(const Experiment *experiment, RunIndex run, const Trace *trace,
                                 GError **error)
{
    const PreparedCluster *target = experiment_cluster(experiment, run.cluster);
    Costs *costs = experiment_costs(experiment, trace, target,
                                    target->resolved->beliefs[run.predictor], error);
    if (!costs)
        return NULL;
    costs_limit_power(costs, &target->cluster->fleet,
                      experiment->policies[run.policy].setup->power_limit_w);
    PreparedRun *prepared = g_new(PreparedRun, 1);
    prepared->costs = costs;
    prepared->simulation = (Simulation){
        .cluster = target->cluster,
        .trace = trace,
        .costs = costs,
        .policy = experiment->policies[run.policy].setup,
        .seed = run.replicate + 1,
        .carbon = experiment->carbon,
        .price = experiment->price,
        .measured = experiment->study->settings[SETTING_MEASURE]
                        ? &experiment->traces[run.trace].measured
                        : NULL,
        .rejected = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    };
    return prepared;
}

void prepared_run_destroy(PreparedRun *prepared)
{
    if (!prepared)
        return;
    g_array_unref(prepared->simulation.rejected);
    costs_destroy(prepared->costs);
    g_free(prepared);
}
