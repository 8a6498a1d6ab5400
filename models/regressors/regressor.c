#include "models/regressors/regressor.h"

#include "base/suggest.h"
#include "models/regressors/inputs.h"
#include "models/spread.h"

#include <math.h>

struct Regressor {
    const RegressorType *type;
    Names *inputs;
    Spread *spreads;
    void *fit;
};

extern const RegressorType AUTO_REGRESSOR, PHYSICAL_REGRESSOR, MEAN_REGRESSOR, LINEAR_REGRESSOR,
    SHALLOW_REGRESSOR, DNN_REGRESSOR, STANDARD_REGRESSOR, AGNOSTIC_REGRESSOR, PLS_REGRESSOR,
    GE_REGRESSOR;

const RegressorType *const REGRESSOR_TYPES[] = {
    &AUTO_REGRESSOR,
    &PHYSICAL_REGRESSOR,
    &MEAN_REGRESSOR,
    &LINEAR_REGRESSOR,
    &SHALLOW_REGRESSOR,
    &DNN_REGRESSOR,
    &STANDARD_REGRESSOR,
    &AGNOSTIC_REGRESSOR,
    &PLS_REGRESSOR,
    &GE_REGRESSOR,
    NULL,
};

const Parameter REGRESSOR_PARAMETERS[] = {
    {.name = "seed",
     .fallback = "1",
     .help = "the seed of training",
     .range = {.max = 1e15, .whole = true}},
    {.name = "select",
     .kind = PARAMETER_TEXT,
     .help = "methods that thin the counters first: candidacy, correlation or pca, joined by +"},
    {0},
};

const RegressorType *regressor_type(const char *name)
{
    for (const RegressorType *const *type = REGRESSOR_TYPES; *type; type++)
        if (g_str_equal((*type)->name, name))
            return *type;
    return NULL;
}

Spec *regressor_spec(const char *text, GError **error)
{
    g_autoptr(Spec) spec = spec_parse(text, NULL, error);
    if (!spec)
        return NULL;
    const RegressorType *type = regressor_type(spec_name(spec));
    if (!type) {
        g_autoptr(Names) known = names_create();
        for (const RegressorType *const *each = REGRESSOR_TYPES; *each; each++)
            names_add(known, (*each)->name);
        g_autofree char *remedy = suggest(spec_name(spec), names_list(known));
        return fail_null(error, "there is no model '%s'; %s", spec_name(spec), remedy);
    }
    if (!spec_bind(spec, type->parameters, REGRESSOR_PARAMETERS, error))
        return NULL;
    return g_steal_pointer(&spec);
}

Spec *regressor_spec_of(const RegressorType *type)
{
    Spec *spec = spec_parse(type->name, NULL, NULL);
    spec_define(spec, type);
    spec_bind(spec, type->parameters, REGRESSOR_PARAMETERS, NULL);
    return spec;
}

static Regressor *regressor_create(const RegressorType *type, size_t width)
{
    Regressor *regressor = g_new(Regressor, 1);
    *regressor = (Regressor){type, names_create(), g_new(Spread, width + 1), NULL};
    return regressor;
}

void regressor_destroy(Regressor *regressor)
{
    if (!regressor)
        return;
    if (regressor->fit)
        regressor->type->destroy(regressor->fit);
    names_destroy(regressor->inputs);
    g_free(regressor->spreads);
    g_free(regressor);
}

Regressor *regressor_fit(const Spec *spec, const Dataset *data, uint64_t seed, Notes *notes,
                         GError **error)
{
    const RegressorType *type =
        spec_definition(spec) ? spec_definition(spec) : regressor_type(spec_name(spec));
    if (data->count == 0)
        return fail_null(error, "%s: %s has no rows to learn from", data->name, type->name);
    Training training = {data, spec, seed, notes};
    g_autoptr(Dataset) inputs = inputs_choose(type, &training, error);
    if (!inputs)
        return NULL;

    const size_t width = dataset_width(inputs);
    g_autoptr(Regressor) regressor = regressor_create(type, width);
    for (uint32_t input = 0; input < width; input++)
        names_add(regressor->inputs, names_get(inputs->columns, input));
    for (size_t first = 0; first < width; first += SPREADS_AT_ONCE)
        spreads_of(&dataset_values(inputs)[first], MIN(width - first, SPREADS_AT_ONCE),
                   inputs->count, &regressor->spreads[first]);
    training.data = inputs;
    regressor->fit = type->fit(&training, error);
    return regressor->fit ? g_steal_pointer(&regressor) : NULL;
}

bool regressor_uses(const Regressor *regressor, size_t input)
{
    return !regressor->type->uses || regressor->type->uses(regressor->fit, input);
}

static bool gather_input(const Regressor *regressor, uint32_t input, const Dataset *data,
                         double *values, bool *flagged, GError **error)
{
    const char *name = names_get(regressor->inputs, input);
    const bool used = regressor_uses(regressor, input);
    const uint32_t column = used ? dataset_find(data, name) : NO_NAME;
    if (used && column == NO_NAME)
        return fail(error, "%s: the model needs a column of numbers named '%s'; add it", data->name,
                    name);
    const Spread *spread = &regressor->spreads[input];
    const bool as_it_is = regressor->type->reads_rates;
    for (size_t row = 0; row < data->count; row++) {
        const double value = used ? data->values[column][row] : spread->mean;
        values[row] = isnan(value) && !as_it_is ? spread->mean : value;
        flagged[row] |= isnan(value) || (!as_it_is && spread_is_far(spread, value));
    }
    return true;
}

bool regressor_predict(const Regressor *regressor, const Dataset *data, double *predicted,
                       bool *flagged, GError **error)
{
    const uint32_t width = names_count(regressor->inputs);
    g_autofree double *cells = g_new(double, (width * data->count) + 1);
    g_autofree const double **values = g_new(const double *, width + 1);
    g_autofree bool *marks = g_new0(bool, data->count + 1);
    for (uint32_t input = 0; input < width; input++) {
        values[input] = cells + input * data->count;
        if (!gather_input(regressor, input, data, cells + input * data->count, marks, error))
            return false;
    }
    regressor->type->predict(regressor->fit,
                             &(RegressorQuery){values, data->count, predicted, marks});
    for (size_t row = 0; row < data->count; row++) {
        if (!isfinite(predicted[row]))
            return fail(error,
                        "%s: %s gives no finite prediction for a row; check its units, and that "
                        "it has a time",
                        data->name, regressor->type->name);
        if (flagged)
            flagged[row] = marks[row];
    }
    return true;
}

const Names *regressor_inputs(const Regressor *regressor)
{
    return regressor->inputs;
}

void regressor_describe(const Regressor *regressor, GString *out)
{
    regressor->type->describe(regressor->fit, regressor->inputs, out);
}

const double *regressor_history(const Regressor *regressor, size_t *count)
{
    *count = 0;
    return regressor->type->history ? regressor->type->history(regressor->fit, count) : NULL;
}

cJSON *regressor_save(const Regressor *regressor)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "inputs", names_save(regressor->inputs));
    cJSON_AddItemToObject(object, "ranges",
                          spreads_save(regressor->spreads, names_count(regressor->inputs)));
    regressor->type->save(regressor->fit, cJSON_AddObjectToObject(object, "fit"));
    return object;
}

Regressor *regressor_load(const RegressorType *type, Json object, GError **error)
{
    static const char *const KEYS[] = {"inputs", "ranges", "fit", NULL};
    if (!json_check_object(object, KEYS, KEYS, error))
        return NULL;
    const Json inputs = json_member(object, "inputs");
    const size_t width = (size_t)cJSON_GetArraySize(inputs.item);
    g_autoptr(Regressor) regressor = regressor_create(type, width);
    if (!names_load(inputs, regressor->inputs, error))
        return NULL;
    if (width > MAX_COLUMNS || (width == 0 && !type->fits_without_inputs)) {
        json_set_error(inputs, error, "expected 1 to %d inputs; train the model again",
                       MAX_COLUMNS);
        return NULL;
    }
    if (!spreads_load(json_member(object, "ranges"), regressor->spreads, width, error))
        return NULL;
    regressor->fit = type->load(json_member(object, "fit"), regressor->inputs, error);
    return regressor->fit ? g_steal_pointer(&regressor) : NULL;
}
