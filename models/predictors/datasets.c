#include "models/predictors/datasets.h"

#include "models/spread.h"

static Dataset *make_dataset(const MaskedTable *masked, const Example *rows, size_t count,
                             PredictionTarget target)
{
    const bool energy = target == TARGET_ENERGY;
    Dataset *data = dataset_create("the profile table", energy ? "energy_j" : "power_w", count);
    double *core_mhz = dataset_add_column(data, "core_mhz");
    double *memory_mhz = dataset_add_column(data, "memory_mhz");
    double *time_s = dataset_add_column(data, "time_s");
    double *power_w = energy ? dataset_add_column(data, "power_w") : data->target;
    for (size_t row = 0; row < count; row++) {
        const ProfilingRun *run = &rows[row].run;
        const Device *device = &masked->fleet->devices[run->of.device];
        const bool is_limit = run->of.power_limit_w > 0; /* the highest, so at the default clock */
        core_mhz[row] = is_limit ? device->core_mhz : run->of.core_mhz;
        memory_mhz[row] = is_limit ? device->memory_mhz : run->of.memory_mhz;
        time_s[row] = run->time_s;
        power_w[row] = rows[row].power_w;
        if (energy)
            data->target[row] = power_w[row] * time_s[row];
        dataset_label(data, row, run->of.group, device->name);
    }
    for (uint32_t counter = 0; counter < names_count(masked->counters); counter++) {
        double *values = dataset_add_column(data, names_get(masked->counters, counter));
        for (size_t row = 0; row < count; row++)
            values[row] = rows[row].run.counters[counter];
    }
    return data;
}

static size_t counters_known(const MaskedTable *masked, const Example *example)
{
    const size_t counters = names_count(masked->counters);
    return counters - spread_gaps(example->run.counters, counters);
}

/* How many counters a profiling run on this device has, on average, rounded down. */
static size_t usual_counters(const MaskedTable *masked, uint32_t device)
{
    size_t known = 0;
    size_t runs = 0;
    for (size_t i = 0; i < masked->example_count; i++) {
        const Example *example = &masked->examples[i];
        if (example->run.of.device == device && example->run.of.at_default_clock) {
            known += counters_known(masked, example);
            runs++;
        }
    }
    return runs > 0 ? known / runs : 0;
}

Dataset *dataset_of_examples(const MaskedTable *masked, uint32_t device, PredictionTarget target,
                             bool every_clock)
{
    g_autofree Example *rows = g_new(Example, masked->example_count + 1);
    const size_t usual = usual_counters(masked, device);
    size_t count = 0;
    for (size_t i = 0; i < masked->example_count; i++) {
        const Example *example = &masked->examples[i];
        const RunConfig *of = &example->run.of;
        if (of->device == device &&
            (of->at_default_clock ||
             (every_clock && of->power_limit_w == 0 && counters_known(masked, example) >= usual)))
            rows[count++] = *example;
    }
    return make_dataset(masked, rows, count, target);
}

Dataset *dataset_of_runs(const MaskedTable *masked, size_t first, size_t count,
                         PredictionTarget target, const TimeAndPower *run_beliefs)
{
    g_autofree Example *rows = g_new(Example, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (Example){masked->runs[first + i], run_beliefs[first + i].power_w};
    return make_dataset(masked, rows, count, target);
}
