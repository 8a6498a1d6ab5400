#include "models/regressors/inputs.h"

#include "models/selection/selection.h"
#include "models/spread.h"

#include <math.h>

typedef enum {
    COLUMN_COMPLETE,
    COLUMN_GAPS,
    COLUMN_MOSTLY_EMPTY,
    COLUMN_MISSING,
    COLUMN_CONSTANT,
} ColumnState;

static bool varies(const double *values, size_t count)
{
    double seen = NAN;
    for (size_t row = 0; row < count; row++) {
        if (islessgreater(values[row], seen))
            return true;
        seen = isnan(seen) ? values[row] : seen;
    }
    return false;
}

static ColumnState column_state(const Dataset *data, uint32_t column)
{
    if (column == NO_NAME)
        return COLUMN_MISSING;
    const size_t gaps = spread_gaps(data->values[column], data->count);
    if (2 * gaps > data->count)
        return gaps == data->count ? COLUMN_MISSING : COLUMN_MOSTLY_EMPTY;
    if (!varies(data->values[column], data->count))
        return COLUMN_CONSTANT;
    return gaps > 0 ? COLUMN_GAPS : COLUMN_COMPLETE;
}

static void note_columns(const Training *training, const char *device, const char *what,
                         const Names *columns)
{
    if (names_count(columns) == 0)
        return;
    g_autofree char *list = g_strjoinv(", ", (GStrv)names_list(columns));
    notes_add(training->notes, "%s%s%s goes without %s: %s", spec_name(training->spec),
              *device ? " on " : "", device, what, list);
}

/* Those of the named columns that can be used. Gaps are always noted, the rest if `asked`. */
static size_t keep_usable(const Training *training, const char *const *names, bool asked,
                          uint32_t *columns)
{
    g_autoptr(Names) missing = names_create();
    g_autoptr(Names) mostly_empty = names_create();
    g_autoptr(Names) constant = names_create();
    const char *device = dataset_device(training->data, 0);
    size_t width = 0;
    for (; *names; names++) {
        const uint32_t column = dataset_find(training->data, *names);
        const ColumnState state = column_state(training->data, column);
        if (state == COLUMN_GAPS)
            notes_add(training->notes, "%s takes an empty cell as its column's training mean",
                      spec_name(training->spec));
        if (state == COLUMN_COMPLETE || state == COLUMN_GAPS)
            columns[width++] = column;
        else if (state == COLUMN_MOSTLY_EMPTY)
            names_add(mostly_empty, *names);
        else if (asked)
            names_add(state == COLUMN_MISSING ? missing : constant, *names);
    }
    note_columns(training, "", "missing columns", missing);
    note_columns(training, device, "mostly empty columns", mostly_empty);
    note_columns(training, device, "constant columns", constant);
    return width;
}

static size_t keep_unasked(const Training *training, uint32_t *columns)
{
    g_autoptr(Names) names = names_create();
    for (const char *const *name = names_list(training->data->columns); *name; name++)
        if (!column_names_power(*name))
            names_add(names, *name);
    return keep_usable(training, names_list(names), false, columns);
}

static size_t keep_wanted(const RegressorType *type, const Training *training, uint32_t *columns)
{
    g_auto(GStrv) names = type->wants(training->spec, dataset_device(training->data, 0));
    const size_t width = keep_usable(training, (const char *const *)names, true, columns);
    if (width > 0 || !names[0])
        return width;
    notes_add(training->notes, "%s finds none of its own inputs, so it takes the table's columns",
              type->name);
    return keep_unasked(training, columns);
}

Dataset *inputs_choose(const RegressorType *type, const Training *training, GError **error)
{
    const Dataset *data = training->data;
    g_autofree uint32_t *columns = g_new(uint32_t, dataset_width(data) + 1);
    size_t width = 0;
    if (data->chosen)
        width = keep_usable(training, names_list(data->columns), true, columns);
    else if (type->wants)
        width = keep_wanted(type, training, columns);
    else
        width = keep_unasked(training, columns);
    if (width == 0 && !type->fits_without_inputs)
        return fail_null(error,
                         "%s: %s has nothing to learn from, as every input is constant or mostly "
                         "empty in its %zu training row%s; add rows, or a column that varies",
                         data->name, type->name, data->count, data->count == 1 ? "" : "s");
    g_autoptr(Dataset) usable = dataset_columns(data, columns, width);
    for (size_t input = 0; input < width && !type->reads_rates; input++)
        spread_fill_gaps(usable->values[input], usable->count);
    g_auto(GStrv) methods = spec_list(training->spec, "select");
    return methods[0] ? selection_apply((const char *const *)methods, usable, error)
                      : g_steal_pointer(&usable);
}
