#include "models/predictors/predictor.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/tasks.h"
#include "models/predictors/mask.h"

#include <math.h>
#include <string.h>

extern const Predictor LEARNED_PREDICTOR, CONSTANT_PREDICTOR, DATASHEET_PREDICTOR, DNN_PREDICTOR,
    STANDARD_PREDICTOR, AGNOSTIC_PREDICTOR, MODEL_PREDICTOR, TABLE_PREDICTOR, ORACLE_PREDICTOR,
    NOISY_PREDICTOR, ONLINE_PREDICTOR;

const Predictor *const PREDICTORS[] = {
    &LEARNED_PREDICTOR, &ONLINE_PREDICTOR,   &CONSTANT_PREDICTOR, &DATASHEET_PREDICTOR,
    &DNN_PREDICTOR,     &STANDARD_PREDICTOR, &AGNOSTIC_PREDICTOR, &MODEL_PREDICTOR,
    &TABLE_PREDICTOR,   &ORACLE_PREDICTOR,   &NOISY_PREDICTOR,    NULL,
};

const Parameter PREDICTOR_PARAMETERS[] = {
    {"estimates", PARAMETER_CHOICE, .words = "exact|user|history",
     .help = "expect a job's duration, its estimate_s, or what finished jobs took (default: user; "
             "exact for oracle)"},
    {"profiled", PARAMETER_TEXT,
     .help = "the only device on which a job's application was profiled (default: each)"},
    {"seed", PARAMETER_NUMBER, "1", "for training and noise",
     .range = {.max = UINT32_MAX, .whole = true}},
    {"folds", PARAMETER_NUMBER, .range = {.min = 2, .whole = true}, .words = "all",
     .help = "the most models to train, each without its share of the groups (default: 40; 200 for "
             "constant)"},
    LABEL_PARAMETER,
    {0},
};

/* Past this many groups, several are held out together, so that cost does not go quadratic. */
enum {
    SLOW_FOLDS = 40,
    QUICK_FOLDS = 200,
};

const Predictor *predictor_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(PREDICTORS)] = {0};
    for (size_t i = 0; PREDICTORS[i]; i++) {
        if (strcmp(PREDICTORS[i]->name, name) == 0)
            return PREDICTORS[i];
        names[i] = PREDICTORS[i]->name;
    }
    g_autofree char *remedy = suggest(name, names);
    return fail_null(error, "unknown predictor '%s'; %s", name, remedy);
}

const Predictor *predictor_of(const Spec *spec, GError **error)
{
    return spec_definition(spec) ? &LEARNED_PREDICTOR : predictor_find(spec_name(spec), error);
}

/* A learner's prior, bound. It takes over the shared parameters that it does not set itself. */
static Spec *open_prior(const Spec *spec, GError **error)
{
    g_autoptr(Spec) prior = spec_parse(spec_text(spec, "prior"), spec_directory(spec), error);
    if (prior && spec_has(prior, LABEL_KEY))
        return fail_null(error, "no table names a prior; put a comma before " LABEL_KEY);
    for (const Parameter *shared = PREDICTOR_PARAMETERS; prior && shared->name; shared++) {
        if (!(shared->kind & ONLY_A_NAME) && spec_has(spec, shared->name) &&
            !spec_has(prior, shared->name)) {
            g_autofree char *text = spec_with(prior, shared->name, spec_text(spec, shared->name));
            spec_destroy(prior);
            prior = spec_parse(text, spec_directory(spec), error);
        }
    }
    const Predictor *predictor = prior ? predictor_find(spec_name(prior), error) : NULL;
    if (predictor && predictor->learns)
        return fail_null(error, "%s cannot be its own prior; name another predictor",
                         predictor->name);
    return predictor && predictor_bind(prior, error) ? g_steal_pointer(&prior) : NULL;
}

bool predictor_bind(Spec *spec, GError **error)
{
    const Predictor *predictor = predictor_of(spec, error);
    if (!predictor || !spec_bind(spec, predictor->parameters, PREDICTOR_PARAMETERS, error))
        return false;
    if (predictor->required && !spec_has(spec, predictor->required))
        return fail(error, "%s needs its %s; write %s:%s=...", predictor->name, predictor->required,
                    predictor->name, predictor->required);
    if (predictor->read_truth && (spec_has(spec, "profiled") || spec_has(spec, "folds")))
        return fail(error, "%s: %s reads the whole true table; leave out profiled and folds",
                    spec_string(spec), predictor->name);
    g_autoptr(Spec) prior = predictor->learns ? open_prior(spec, error) : NULL;
    return !predictor->learns || prior || fail_within(error, "'%s': ", spec_string(spec));
}

static bool check_profiled(const Spec *spec, const Profiles *profiles, Notes *notes, GError **error)
{
    const char *name = spec_text(spec, "profiled");
    if (!name)
        return true;

    g_autoptr(Names) known = names_create();
    const ProfileRow *lacking = NULL;
    for (size_t i = 0; i < profiles->count; i++) {
        const ProfileRow *row = &profiles->rows[i];
        names_add(known, row->device);
        if (!lacking && !profiles_default_row(profiles, row->app, row->size, name))
            lacking = row;
    }
    if (names_find(known, name) == NO_NAME) {
        g_autofree char *remedy = suggest(name, names_list(known));
        return fail(error, "%s: the profile table has no rows for '%s'; %s", spec_string(spec),
                    name, remedy);
    }
    if (lacking)
        notes_add(notes, "%s knows nothing of an application with no run on %s, such as %s",
                  spec_string(spec), name, lacking->app);
    return true;
}

typedef struct {
    const Predictor *predictor;
    const Spec *spec;
    const Mask *mask;
    Belief *belief;
    Notes *notes;
} PredictorTasks;

static bool predict_fold(void *context, size_t fold, GError **error)
{
    const PredictorTasks *folds = context;
    g_autoptr(MaskedTable) masked = mask_fold(folds->mask, fold);
    g_autofree TimeAndPower *answers = g_new0(TimeAndPower, masked->question_count);
    if (!folds->predictor->predict(folds->spec, masked, answers, folds->notes, error))
        return false;

    for (size_t i = 0; i < masked->question_count; i++) {
        const RunConfig *question = &masked->questions[i];
        if (!isfinite(answers[i].time_s * answers[i].power_w))
            return fail(error, "%s gives no finite figure for %s on %s; check the table's units",
                        spec_string(folds->spec), question->app,
                        masked->fleet->devices[question->device].name);
        folds->belief->time_s[question->row] = answers[i].time_s;
        folds->belief->power_w[question->row] = answers[i].power_w;
    }
    return true;
}

static bool add_fold_errors(void *context, size_t fold, GError **error)
{
    const PredictorTasks *folds = context;
    const Predictor *prior = folds->predictor;
    const Belief *belief = folds->belief;
    g_autoptr(MaskedTable) masked = mask_fold(folds->mask, fold);
    const double own_sd = prior->error_sd ? prior->error_sd(folds->spec) : 0;
    const PriorBelief known = {belief->time_s, belief->power_w, prior->read_truth ? own_sd : NAN};
    return prior_errors_add_fold(belief->learning.errors, masked, known, error);
}

static bool run_folds(bool (*run)(void *, size_t, GError **), const Spec *spec,
                      const Profiles *profiles, const Fleet *fleet, Belief *belief, Notes *notes,
                      GError **error)
{
    const Predictor *predictor = predictor_of(spec, NULL);
    const uint32_t profiled =
        spec_has(spec, "profiled") ? fleet_find(fleet, spec_text(spec, "profiled")) : NO_DEVICE;
    size_t most = predictor->slow ? SLOW_FOLDS : QUICK_FOLDS;
    if (spec_has(spec, "folds"))
        most = (size_t)fmin(spec_number(spec, "folds"), UINT32_MAX);

    g_autoptr(Mask) mask = mask_create(profiles, fleet, profiled, most);
    PredictorTasks folds = {predictor, spec, mask, belief, notes};
    const Tasks tasks = {.run = run,
                         .context = &folds,
                         .count = mask_fold_count(mask),
                         .on_this_thread = spec_definition(spec)};
    return tasks_run(&tasks, error);
}

static Belief *belief_create(const Spec *spec, size_t count)
{
    const Estimates usual =
        predictor_of(spec, NULL)->exact_estimates ? ESTIMATES_EXACT : ESTIMATES_USER;
    Belief *belief = g_new(Belief, 1);
    *belief = (Belief){
        .time_s = g_new0(double, count),
        .power_w = g_new0(double, count),
        .count = count,
        .estimates =
            spec_has(spec, "estimates") ? (Estimates)spec_choice(spec, "estimates") : usual,
    };
    return belief;
}

Belief *predictor_believe_nothing(const Spec *spec)
{
    g_autoptr(Spec) prior = predictor_of(spec, NULL)->learns ? open_prior(spec, NULL) : NULL;
    return belief_create(prior ? prior : spec, 0);
}

static GBytes *figures_of(const Belief *belief)
{
    const size_t bytes = belief->count * sizeof(double);
    char *figures = g_malloc(2 * bytes);
    memcpy(figures, belief->time_s, bytes);
    memcpy(figures + bytes, belief->power_w, bytes);
    return g_bytes_new_take(figures, 2 * bytes);
}

static bool recall(const KeptBelief *kept, Belief *belief)
{
    const size_t bytes = belief->count * sizeof(double);
    if (!kept || g_bytes_get_size(kept->figures) != 2 * bytes)
        return false;
    const char *figures = g_bytes_get_data(kept->figures, NULL);
    memcpy(belief->time_s, figures, bytes);
    memcpy(belief->power_w, figures + bytes, bytes);
    return true;
}

/* Several specs share a key, so a note of training must not quote its spec. */
static bool train_once(const Spec *spec, const Profiles *profiles, const Fleet *fleet,
                       KeptBeliefs *kept, Belief *belief, Notes *notes, GError **error)
{
    const DigestText key = kept_beliefs_key(spec, profiles, fleet);
    const KeptBelief *trained = kept_beliefs_find(kept, key.text);
    if (!recall(trained, belief)) {
        g_autoptr(Notes) own_notes = notes_create(NULL);
        if (!run_folds(predict_fold, spec, profiles, fleet, belief, own_notes, error))
            return false;
        trained = kept_beliefs_add(kept, key.text, figures_of(belief), notes_text(own_notes));
    }
    g_auto(GStrv) lines = notes_split(trained->notes);
    for (char **line = lines; *line; line++)
        notes_add(notes, "%s", *line);
    return true;
}

static Belief *believe_prior(const Spec *spec, const Profiles *profiles, const Fleet *fleet,
                             KeptBeliefs *kept, Notes *notes, GError **error)
{
    g_autoptr(Spec) prior = open_prior(spec, NULL);
    g_autoptr(Belief) belief = predictor_believe_once(prior, profiles, fleet, kept, notes, error);
    if (!belief)
        return NULL;
    belief->learning = (LearningTerms){
        .errors = prior_errors_create(profiles->count),
        .noise = spec_number(spec, "noise"),
        .sees_speed = strcmp(spec_text(spec, "sees"), "both") == 0,
    };
    return run_folds(add_fold_errors, prior, profiles, fleet, belief, notes, error)
               ? g_steal_pointer(&belief)
               : NULL;
}

Belief *predictor_believe_once(const Spec *spec, const Profiles *profiles, const Fleet *fleet,
                               KeptBeliefs *kept, Notes *notes, GError **error)
{
    const Predictor *predictor = predictor_of(spec, NULL);
    if (predictor->learns)
        return believe_prior(spec, profiles, fleet, kept, notes, error);
    if (!check_profiled(spec, profiles, notes, error))
        return NULL;
    g_autoptr(Belief) belief = belief_create(spec, profiles->count);
    if (predictor->read_truth) {
        for (size_t row = 0; row < profiles->count; row++) {
            const TimeAndPower answer = predictor->read_truth(spec, &profiles->rows[row]);
            belief->time_s[row] = answer.time_s;
            belief->power_w[row] = answer.power_w;
        }
    } else if (predictor->slow && !predictor->required && !spec_definition(spec) &&
               belief->count > 0) {
        if (!train_once(spec, profiles, fleet, kept, belief, notes, error))
            return NULL;
    } else if (!run_folds(predict_fold, spec, profiles, fleet, belief, notes, error)) {
        return NULL;
    }
    return g_steal_pointer(&belief);
}

Belief *predictor_believe(const Spec *spec, const Profiles *profiles, const Fleet *fleet,
                          Notes *notes, GError **error)
{
    g_autoptr(KeptBeliefs) kept = kept_beliefs_create();
    return predictor_believe_once(spec, profiles, fleet, kept, notes, error);
}

void belief_destroy(Belief *belief)
{
    if (!belief)
        return;
    g_free(belief->time_s);
    g_free(belief->power_w);
    prior_errors_destroy(belief->learning.errors);
    g_free(belief);
}
