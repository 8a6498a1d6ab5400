#include "models/dataset.h"

#include "base/table/table.h"

#include <math.h>

static double *create_unknown(size_t count)
{
    double *values = g_new(double, MAX(count, 1));
    for (size_t row = 0; row < count; row++)
        values[row] = NAN;
    return values;
}

Dataset *dataset_create(const char *name, const char *target_name, size_t count)
{
    Dataset *data = g_new(Dataset, 1);
    *data = (Dataset){
        .name = g_strdup(name),
        .target_name = g_strdup(target_name),
        .count = count,
        .columns = names_create(),
        .target = create_unknown(count),
        .labels = g_new0(RowLabel, MAX(count, 1)),
        .groups = names_create(),
        .devices = names_create(),
    };
    names_add(data->groups, "");
    names_add(data->devices, "");
    return data;
}

void dataset_destroy(Dataset *data)
{
    if (!data)
        return;
    for (size_t column = 0; column < dataset_width(data); column++)
        g_free(data->values[column]);
    g_free(data->values);
    g_free(data->target);
    g_free(data->labels);
    names_destroy(data->columns);
    names_destroy(data->groups);
    names_destroy(data->devices);
    g_free(data->target_name);
    g_free(data->name);
    g_free(data);
}

double *dataset_add_column(Dataset *data, const char *name)
{
    const size_t width = dataset_width(data);
    data->values = g_renew(double *, data->values, width + 1);
    const uint32_t column = names_add(data->columns, name);
    if (column == width)
        data->values[column] = create_unknown(data->count);
    return data->values[column];
}

/* Drops the group and device "" that a new dataset has. */
static void start_labelling(Dataset *data)
{
    if (data->labelled)
        return;
    names_destroy(data->groups);
    names_destroy(data->devices);
    data->groups = names_create();
    data->devices = names_create();
    data->labelled = true;
}

void dataset_label(Dataset *data, size_t row, const char *group, const char *device)
{
    start_labelling(data);
    data->labels[row].group = names_add(data->groups, group);
    data->labels[row].device = names_add(data->devices, device);
}

/* Its number in `copies`, by way of `numbers`, which remembers one more than each such number. */
static uint32_t copy_name(const Names *names, uint32_t name, Names *copies, uint32_t *numbers)
{
    if (numbers[name] == 0)
        numbers[name] = names_add(copies, names_get(names, name)) + 1;
    return numbers[name] - 1;
}

/* `rows` is NULL for all of them. */
static Dataset *copy_labels(const Dataset *data, const size_t *rows, size_t count)
{
    Dataset *copy = dataset_create(data->name, data->target_name, count);
    g_autofree uint32_t *groups = g_new0(uint32_t, names_count(data->groups));
    g_autofree uint32_t *devices = g_new0(uint32_t, names_count(data->devices));
    for (size_t row = 0; row < count; row++) {
        const size_t source = rows ? rows[row] : row;
        RowLabel label = data->labels[source];
        start_labelling(copy);
        label.group = copy_name(data->groups, label.group, copy->groups, groups);
        label.device = copy_name(data->devices, label.device, copy->devices, devices);
        copy->labels[row] = label;
        copy->target[row] = data->target[source];
    }
    return copy;
}

Dataset *dataset_rows(const Dataset *data, const size_t *rows, size_t count)
{
    Dataset *copy = copy_labels(data, rows, count);
    copy->chosen = data->chosen;
    copy->values = g_new(double *, dataset_width(data));
    for (uint32_t column = 0; column < dataset_width(data); column++) {
        const double *source = data->values[column];
        double *values = copy->values[column] = g_new(double, MAX(count, 1));
        for (size_t row = 0; row < count; row++)
            values[row] = source[rows[row]];
        names_add(copy->columns, names_get(data->columns, column));
    }
    return copy;
}

size_t dataset_device_rows(const Dataset *data, uint32_t device, size_t *rows)
{
    size_t count = 0;
    for (size_t row = 0; row < data->count; row++)
        if (data->labels[row].device == device)
            rows[count++] = row;
    return count;
}

Dataset *dataset_of_device(const Dataset *data, uint32_t device)
{
    g_autofree size_t *rows = g_new(size_t, data->count);
    return dataset_rows(data, rows, dataset_device_rows(data, device, rows));
}

Dataset *dataset_columns(const Dataset *data, const uint32_t *columns, size_t width)
{
    Dataset *copy = copy_labels(data, NULL, data->count);
    copy->chosen = true;
    for (size_t i = 0; i < width; i++)
        memcpy(dataset_add_column(copy, names_get(data->columns, columns[i])),
               data->values[columns[i]], data->count * sizeof(double));
    return copy;
}

size_t dataset_width(const Dataset *data)
{
    return names_count(data->columns);
}

uint32_t dataset_find(const Dataset *data, const char *name)
{
    const uint32_t exact = names_find(data->columns, name);
    if (exact != NO_NAME)
        return exact;
    g_autofree char *wanted = name_key(name);
    for (uint32_t column = 0; column < dataset_width(data); column++) {
        g_autofree char *key = name_key(names_get(data->columns, column));
        if (g_str_equal(key, wanted))
            return column;
    }
    return NO_NAME;
}

const char *dataset_group(const Dataset *data, size_t row)
{
    return names_get(data->groups, data->labels[row].group);
}

const char *dataset_device(const Dataset *data, size_t row)
{
    return names_get(data->devices, data->labels[row].device);
}

bool dataset_modelled(const Dataset *data)
{
    for (size_t row = 0; row < data->count; row++)
        if (data->labels[row].modelled)
            return true;
    return false;
}

bool column_names_power(const char *name)
{
    static const char *const WORDS[] = {"power", "energy", "watt", "joule", "pwr", "rapl"};
    static const char *const UNITS[] = {"w",   "mw", "kw", "j",   "mj",  "uj",   "kj", "wh",
                                        "kwh", "uw", "nj", "mwh", "edp", "ed2p", NULL};
    g_autofree char *key = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strstr(key, WORDS[i]))
            return true;
    const char *unit = strrchr(g_strchomp(g_strdelimit(key, "_-/()[]", ' ')), ' ');
    return g_strv_contains(UNITS, unit ? unit + 1 : key);
}
