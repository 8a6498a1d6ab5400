#include "experiments/runner/settings.h"

#include "base/version.h"
#include "experiments/study/cluster_file.h"
#include "experiments/study/profile_files.h"

#include <string.h>

enum {
    SETTINGS_VERSION = 1,
    INPUT_COUNT = 6,
};

typedef struct {
    struct {
        const char *name;
        Digest digest;
    } each[INPUT_COUNT];
} RunInputs;

static RunInputs inputs_of(const Experiment *experiment, RunIndex run)
{
    const PreparedTrace *trace = &experiment->traces[run.trace];
    const PolicySetup *policy = experiment->policies[run.policy].setup;
    const bool reads_columns =
        policy->flags & JOULESIM_READS_COLUMNS || policy->queue == QUEUE_PRIORITY ||
        cluster_restricts_jobs(experiment_cluster(experiment, run.cluster)->cluster);
    return (RunInputs){{
        {"cluster", experiment_cluster(experiment, run.cluster)->digest},
        {"trace", reads_columns ? trace->digest_with_columns : trace->digest},
        {"profiles", experiment->profiles_digest},
        {"policy", experiment->policies[run.policy].digest},
        {"predictor", experiment->predictors[run.predictor].digest},
        {"series", experiment->series_digest},
    }};
}

RunKey run_key(const Experiment *experiment, RunIndex run)
{
    RunKey key = {
        .cluster = experiment_cluster(experiment, run.cluster)->cluster->name,
        .trace = spec_string(experiment->traces[run.trace].spec),
        .policy = spec_string(experiment->policies[run.policy].spec),
        .predictor = spec_string(experiment->predictors[run.predictor].spec),
        .seed = run.replicate + 1,
        .replicate = experiment->study->windows > 0 ? REPLICATE_WINDOW : REPLICATE_SEED,
    };
    const RunInputs inputs = inputs_of(experiment, run);
    for (size_t i = 0; i < INPUT_COUNT; i++)
        digest_add_digest(&key.identity, inputs.each[i].digest);
    digest_add_number(&key.identity, key.seed);
    digest_add_number(&key.identity, experiment->study->windows);
    if (experiment->study->settings[SETTING_MEASURE]) {
        digest_add_number(&key.identity, experiment->traces[run.trace].measured.from_s);
        digest_add_number(&key.identity, experiment->traces[run.trace].measured.to_s);
    }
    digest_add_string(&key.identity, version_build());
    return key;
}

cJSON *run_digests(const Experiment *experiment, RunIndex run)
{
    const RunInputs inputs = inputs_of(experiment, run);
    cJSON *digests = cJSON_CreateObject();
    for (size_t i = 0; i < INPUT_COUNT; i++)
        cJSON_AddStringToObject(digests, inputs.each[i].name,
                                digest_format(inputs.each[i].digest).text);
    return digests;
}

static void add_owned_string(cJSON *list, char *text)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
    g_free(text);
}

static void add_files(cJSON *object, const Study *study, StudyList list, bool editable)
{
    cJSON *items = cJSON_AddArrayToObject(object, STUDY_LIST_KEYS[list]);
    for (unsigned i = 0; i < study->lists[list]->len; i++) {
        const StudyEntry *entry = study_entry(study, list, i);
        g_autofree char *path = entry->text ? entry_path(entry) : NULL;
        if (!path) {
            cJSON_AddItemToArray(items, cluster_relocated(entry->json.item, entry->origin));
        } else if (editable && (strcmp(entry->text, BUILTIN) == 0 || names_training(NULL, path))) {
            g_autoptr(JsonFile) file = cluster_file_read(path, NULL, NULL, NULL);
            cJSON_AddItemToArray(items, cJSON_Duplicate(json_root(file).item, true));
        } else {
            cJSON_AddItemToArray(items, cJSON_CreateString(path));
        }
    }
}

/* `only` is the place of the one to list, or NULL for all. */
static void add_specs(cJSON *object, const Experiment *experiment, StudyList list,
                      const unsigned *only)
{
    const GArray *specs = experiment->specs[list];
    cJSON *items = cJSON_AddArrayToObject(object, STUDY_LIST_KEYS[list]);
    for (unsigned i = only ? *only : 0; i < (only ? *only + 1 : specs->len); i++) {
        const Spec *spec = g_array_index(specs, SweptSpec, i).spec;
        const bool is_file = (list == LIST_TRACES && !trace_spec_is_generator(spec)) ||
                             (list == LIST_POLICIES && plugin_is_named(spec));
        add_owned_string(items, spec_relocated(spec, is_file));
    }
}

/* The other sweeps are spelled out in their lists. */
static void add_cluster_sweeps(cJSON *object, const Study *study)
{
    if (!study_sweeps(study, LIST_CLUSTERS))
        return;
    cJSON *sweeps = cJSON_AddObjectToObject(object, "sweep");
    for (unsigned i = 0; i < study->sweeps->len; i++) {
        const Sweep *sweep = study->sweeps->pdata[i];
        if (sweep->list == LIST_CLUSTERS)
            cJSON_AddItemToObject(sweeps, sweep->json.item->string,
                                  cJSON_Duplicate(sweep->json.item, true));
    }
}

/* A run depends on the first cluster, and its trace may name the devices of any. */
static void add_clusters_of_run(cJSON *object, const Experiment *experiment, RunIndex run)
{
    cJSON *items = cJSON_AddArrayToObject(object, STUDY_LIST_KEYS[LIST_CLUSTERS]);
    for (unsigned i = 0; i < experiment->clusters->len; i++) {
        const PreparedCluster *prepared = experiment_cluster(experiment, i);
        if (i == run.cluster || prepared->adds_device)
            cJSON_AddItemReferenceToArray(items, prepared->entry);
    }
}

/* With a `run`, only what it needs is listed. */
static cJSON *study_json(const Experiment *experiment, const RunIndex *run, bool editable)
{
    const Study *study = experiment->study;
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "version", STUDY_VERSION);
    for (StudySetting setting = 0; setting < SETTING_COUNT; setting++) {
        if (study->settings[setting])
            cJSON_AddStringToObject(object, STUDY_SETTING_KEYS[setting], study->settings[setting]);
    }
    add_specs(object, experiment, LIST_TRACES, run ? &run->trace : NULL);
    add_specs(object, experiment, LIST_POLICIES, run ? &run->policy : NULL);
    add_specs(object, experiment, LIST_PREDICTORS, run ? &run->predictor : NULL);
    if (!run || study->windows > 0)
        json_add_number(object, study->windows > 0 ? "windows" : "seeds", experiment->replicates);
    if (!run && study->summary_only)
        cJSON_AddTrueToObject(object, "summary_only");
    add_files(object, study, LIST_PROFILES, false);
    if (run) {
        add_clusters_of_run(object, experiment, *run);
    } else {
        add_files(object, study, LIST_CLUSTERS, editable);
        add_cluster_sweeps(object, study);
    }
    return object;
}

char *experiment_print(const Experiment *experiment, bool editable)
{
    g_autoptr(cJSON) object = study_json(experiment, NULL, editable);
    return json_print(object, true);
}

static void add_notes(cJSON *settings, const Notes *notes)
{
    g_auto(GStrv) lines = notes_split(notes_text(notes));
    if (*lines)
        cJSON_AddItemToObject(
            settings, "notes",
            cJSON_CreateStringArray((const char *const *)lines, (int)g_strv_length(lines)));
}

char *run_settings(const Experiment *experiment, RunIndex run, const Notes *notes)
{
    g_autoptr(cJSON) settings = cJSON_CreateObject();
    g_autofree char *directory = g_get_current_dir();
    json_add_number(settings, "version", SETTINGS_VERSION);
    cJSON_AddItemToObject(settings, "trace", spec_to_json(experiment->traces[run.trace].spec));
    cJSON_AddItemToObject(settings, "policy", spec_to_json(experiment->policies[run.policy].spec));
    cJSON_AddItemToObject(settings, "predictor",
                          spec_to_json(experiment->predictors[run.predictor].spec));
    cJSON_AddItemToObject(settings, "study", study_json(experiment, &run, false));
    cJSON_AddStringToObject(settings, "directory", directory);
    cJSON_AddItemToObject(settings, "digests", run_digests(experiment, run));
    if (spec_definition(experiment->policies[run.policy].spec) ||
        spec_definition(experiment->predictors[run.predictor].spec))
        cJSON_AddTrueToObject(settings, "defined_by_caller");
    add_notes(settings, notes);
    return json_print(settings, false);
}
