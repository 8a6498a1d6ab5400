/*
 * `physical` is one formula over the activity of a GPU's units. `auto` fits several, and weighs
 * each by how well it predicts training groups that it has not seen. Neither can foresee the power
 * of a unit that no training application used.
 */
#include "models/additive/formula_fit.h"
#include "models/additive/formula_predict.h"
#include "models/regressors/regressor_type.h"
#include "models/vectorised.h"

#include "base/random.h"

#include <math.h>

enum {
    MAX_MEMBERS = 16,
    INNER_FOLDS = 5,
    FEW_GROUPS = 8,    /* up to this many, each is a fold of its own */
    INNER_ROWS = 4000, /* a sample of about so many settles the weights */
    EVERY_TERM = TERMS_STRAIGHT | TERMS_ROOTS | TERMS_CLOCKED,
};

#define PHYSICAL_SETTINGS(title, gap)                                                              \
    {                                                                                              \
        title, EVERY_TERM, LINK_IDENTITY, .ridge = 0.02, .gap_s = (gap), .non_negative = true,     \
                                          .robust = true, .extrapolates = true                     \
    }

/* The pause between launches depends on the driver and the operating system. */
#define USUAL_GAP_S 20e-6

static const FormulaSettings UNIT_SETTINGS[] = {
    PHYSICAL_SETTINGS("physical", USUAL_GAP_S),
    PHYSICAL_SETTINGS("physical, quick launches", USUAL_GAP_S / 4),
    PHYSICAL_SETTINGS("physical, slow launches", USUAL_GAP_S * 4),
};

static const FormulaSettings COLUMN_SETTINGS[] = {
    {"non-negative", EVERY_TERM, LINK_ROOT, 3e-3, USUAL_GAP_S, .non_negative = true},
    {"straight", TERMS_STRAIGHT | TERMS_CLOCKED, LINK_IDENTITY, 1e-3, .gap_s = USUAL_GAP_S},
    {"roots", TERMS_ROOTS | TERMS_CLOCKED, LINK_IDENTITY, 3e-3, .gap_s = USUAL_GAP_S},
    {"straight and roots", EVERY_TERM, LINK_IDENTITY, 1e-3, .gap_s = USUAL_GAP_S},
    {"multiplicative", TERMS_ROOTS, LINK_LOG, 3e-2, .gap_s = USUAL_GAP_S},
    {"least squares", TERMS_STRAIGHT, LINK_IDENTITY, .extrapolates = true},
};

/* A member with less than this share of the best one's weight is not worth keeping. */
static const double LEAST_WEIGHT = 0.01;

/* Of dozens of signals one is often far out of range, which matters only if it carries weight. */
static const double HARMLESS_CLIPPING = 0.1;

typedef struct {
    char *name;
    double weight;
    Formula formula;
} BlendMember;

typedef struct {
    size_t count;
    BlendMember members[MAX_MEMBERS];
} Blend;

static void destroy(void *fit)
{
    Blend *blend = fit;
    for (size_t i = 0; i < blend->count; i++)
        g_free(blend->members[i].name);
    g_free(blend);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blend, destroy)

/* Weights are relative, and come to 1 here. It moves the fits that are worth making to the front.
 */
static Blend *blend_create(const Dataset *data, FormulaFit *fits, double *weights, size_t count,
                           GError **error)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] >= LEAST_WEIGHT) {
            fits[kept] = fits[i];
            weights[kept++] = weights[i];
        }
    }
    formulas_fit(fits, kept, data);
    g_autoptr(Blend) blend = g_new0(Blend, 1);
    double total = 0;
    for (size_t i = 0; i < kept; i++) {
        if (fits[i].stable) {
            blend->members[blend->count++] =
                (BlendMember){g_strdup(fits[i].settings->name), weights[i], fits[i].formula};
            total += weights[i];
        }
    }
    if (blend->count == 0)
        return fail_null(error,
                         "%s: the fit has no stable solution; check the columns' units, and that "
                         "every row has a time",
                         data->name);
    for (size_t i = 0; i < blend->count; i++)
        blend->members[i].weight /= total;
    return g_steal_pointer(&blend);
}

static void *fit_physical(const Training *training, GError **error)
{
    Signals signals = signals_of_units(training->data);
    if (signals.count == 0)
        signals = signals_of_columns(training->data);
    FormulaSettings settings = UNIT_SETTINGS[0];
    settings.gap_s = spec_number(training->spec, "gap_s");
    FormulaFit fit = {.settings = &settings, .signals = &signals};
    return blend_create(training->data, &fit, &(double){1}, 1, error);
}

/* The rows of a single group are cut into runs, since neighbours tend to be alike. */
static size_t fold_of(const Dataset *data, size_t row, size_t folds)
{
    return names_count(data->groups) > 1 ? data->labels[row].group % folds
                                         : row * folds / data->count;
}

/* Adds to each formula's sum of relative misses on held-out rows. */
static void score_fold(const Dataset *data, size_t fold, size_t folds, FormulaFit *fits,
                       double *misses, size_t count)
{
    g_autofree size_t *learnt_rows = g_new(size_t, data->count);
    g_autofree size_t *tested_rows = g_new(size_t, data->count);
    size_t learnt_count = 0;
    size_t tested_count = 0;
    Random random = random_create(fold, "inner rows");
    for (size_t row = 0; row < data->count; row++) {
        if (fold_of(data, row, folds) == fold)
            tested_rows[tested_count++] = row;
        else if (random_below(&random, data->count) < INNER_ROWS)
            learnt_rows[learnt_count++] = row;
    }
    if (learnt_count == 0)
        return;
    g_autoptr(Dataset) learnt = dataset_rows(data, learnt_rows, learnt_count);
    g_autoptr(Dataset) tested = dataset_rows(data, tested_rows, tested_count);
    formulas_fit(fits, count, learnt);
    formulas_add_misses(fits, count, tested, misses);
}

/* Few groups prove little, so the weights stay close; many favour the best sharply. */
static void weigh(const Dataset *data, FormulaFit *fits, size_t count, double *weights)
{
    const size_t groups = names_count(data->groups);
    const size_t parts = groups > 1 ? groups : MIN(data->count, INNER_FOLDS);
    const size_t folds = parts > FEW_GROUPS ? INNER_FOLDS : parts;
    double misses[MAX_MEMBERS] = {0};
    for (size_t fold = 0; fold < folds && folds > 1; fold++)
        score_fold(data, fold, folds, fits, misses, count);

    double best = INFINITY;
    for (size_t i = 0; i < count; i++)
        best = fmin(best, misses[i]);
    const double sharpness = CLAMP((double)parts / 4, 1, 8);
    for (size_t i = 0; i < count; i++)
        weights[i] = misses[i] > best ? pow(best / misses[i], sharpness) : 1;
}

static void *fit_auto(const Training *training, GError **error)
{
    if (dataset_width(training->data) == 0)
        notes_add(training->notes, "auto has no input that varies, so it predicts a constant");
    const Signals units = signals_of_units(training->data);
    const Signals columns = signals_of_columns(training->data);
    g_autofree FormulaFit *fits = g_new(FormulaFit, MAX_MEMBERS);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(UNIT_SETTINGS) && units.count > 0; i++)
        fits[count++] = (FormulaFit){.settings = &UNIT_SETTINGS[i], .signals = &units};
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMN_SETTINGS); i++)
        fits[count++] = (FormulaFit){.settings = &COLUMN_SETTINGS[i], .signals = &columns};
    double weights[MAX_MEMBERS];
    weigh(training->data, fits, count, weights);
    return blend_create(training->data, fits, weights, count, error);
}

static void predict(const void *fit, const RegressorQuery *query)
{
    const Blend *blend = fit;
    const InputRows rows = {query->values, 0, query->count};
    g_autofree double *figures = g_new(double, rows.count);
    g_autofree double *clipping = g_new0(double, rows.count);
    for (size_t row = 0; row < rows.count; row++)
        query->predicted[row] = 0;
    for (const BlendMember *each = blend->members; each < blend->members + blend->count; each++) {
        formula_predict(&each->formula, rows, figures);
        add_scaled_row(query->predicted, figures, each->weight, rows.count);
        formula_clipping_effects(&each->formula, rows, figures);
        add_scaled_row(clipping, figures, each->weight, rows.count);
    }
    for (size_t row = 0; row < rows.count; row++)
        query->flagged[row] |=
            isnan(clipping[row]) || clipping[row] > HARMLESS_CLIPPING * fabs(query->predicted[row]);
}

static bool uses(const void *fit, size_t input)
{
    const Blend *blend = fit;
    for (size_t i = 0; i < blend->count; i++)
        if (formula_uses(&blend->members[i].formula, input))
            return true;
    return false;
}

static void describe(const void *fit, const Names *inputs, GString *out)
{
    const Blend *blend = fit;
    const BlendMember *heaviest = blend->members;
    if (blend->count > 1)
        g_string_append(out, "a blend of:\n");
    for (size_t i = 0; i < blend->count && blend->count > 1; i++) {
        const BlendMember *member = &blend->members[i];
        g_string_append_printf(out, "%9.0f%%  %s\n", 100 * member->weight, member->name);
        heaviest = member->weight > heaviest->weight ? member : heaviest;
    }
    g_string_append_printf(out, "in '%s', ", heaviest->name);
    formula_describe(&heaviest->formula, inputs, out);
}

static void save(const void *fit, cJSON *object)
{
    const Blend *blend = fit;
    cJSON *members = cJSON_AddArrayToObject(object, "members");
    for (size_t i = 0; i < blend->count; i++) {
        cJSON *member = cJSON_CreateObject();
        cJSON_AddStringToObject(member, "name", blend->members[i].name);
        json_add_number(member, "weight", blend->members[i].weight);
        cJSON_AddItemToObject(member, "formula", formula_save(&blend->members[i].formula));
        cJSON_AddItemToArray(members, member);
    }
}

static bool load_member(BlendMember *member, Json object, size_t inputs, GError **error)
{
    static const char *const KEYS[] = {"name", "weight", "formula", NULL};
    const char *name = NULL;
    if (!json_check_object(object, KEYS, KEYS, error) ||
        !json_string(json_member(object, "name"), &name, error))
        return false;
    member->name = g_strdup(name);
    return json_number(json_member(object, "weight"), RANGE_POSITIVE, &member->weight, error) &&
           formula_load(&member->formula, json_member(object, "formula"), inputs, error);
}

static void *load(Json object, const Names *inputs, GError **error)
{
    static const char *const KEYS[] = {"members", NULL};
    if (!json_check_object(object, KEYS, KEYS, error))
        return NULL;
    const Json members = json_member(object, "members");
    const int count = cJSON_GetArraySize(members.item);
    if (count < 1 || count > MAX_MEMBERS) {
        json_set_error(members, error, "expected 1 to %d members; train the model again",
                       MAX_MEMBERS);
        return NULL;
    }
    g_autoptr(Blend) blend = g_new0(Blend, 1);
    for (Json each = json_first(members); each.item; each = json_next(each))
        if (!load_member(&blend->members[blend->count++], each, names_count(inputs), error))
            return NULL;
    return g_steal_pointer(&blend);
}

static const Parameter PHYSICAL_PARAMETERS[] = {
    {.name = "gap_s",
     .fallback = G_STRINGIFY(USUAL_GAP_S),
     .help = "the pause between launches of a repeated kernel"},
    {0},
};

#define BLEND_HOOKS                                                                                \
    .predict = predict, .describe = describe, .save = save, .load = load, .destroy = destroy,      \
    .uses = uses, .reads_rates = true, .ignores_seed = true

const RegressorType AUTO_REGRESSOR = {
    .name = "auto",
    .summary = "a blend of formulas, weighted by their error on held-out training groups",
    .fits_without_inputs = true,
    .fit = fit_auto,
    BLEND_HOOKS,
};

const RegressorType PHYSICAL_REGRESSOR = {
    .name = "physical",
    .summary = "static power and a cost for each unit's activity, rising with the clock",
    .parameters = PHYSICAL_PARAMETERS,
    .fit = fit_physical,
    BLEND_HOOKS,
};
