#include "cli/command.h"

#include "cli/profile_flags.h"
#include "workloads/import/import.h"
#include "workloads/import/measure.h"

#include <unistd.h>

/* Finds out before the run what would stop its row from being saved. */
static bool check_output(const RowFlags *flags, GError **error)
{
    g_autofree char *folder = flags->out ? g_path_get_dirname(flags->out) : NULL;
    if (folder && access(folder, W_OK) != 0)
        return fail(error, "cannot write to %s; choose another --out", flags->out);
    g_autoptr(Text) existing = NULL;
    if (!row_flags_existing(flags, &existing, error))
        return false;
    g_autoptr(Profiles) known = import_existing_table(existing, error);
    return known != NULL;
}

static bool measure(Invocation *call, GError **error)
{
    RowFlags flags = {0};
    const char *interval = NULL;
    const GOptionEntry own[] = {
        FLAG_TEXT("interval-s", &interval, "SECONDS", "Time between samples (1)"),
        {0},
    };
    g_autofree GOptionEntry *entries = row_flags_entries(&flags, own);
    const char *const *command = command_parse(call, entries, error);
    Measurement measurement = {command, flags.gpu, .interval_s = 1};
    ProfileRow stated;
    if (!command || !row_flags_read(&flags, &stated, error) ||
        !command_number("--interval-s", interval, (Range){.min = 0.01, .max = 3600},
                        &measurement.interval_s, error) ||
        !check_output(&flags, error))
        return false;

    measurement.output_to_stderr = !flags.out;
    measurement.power_limit_w = stated.power_limit_w;
    g_autofree char *program = g_path_get_basename(command[0]);
    stated.app = stated.app ? stated.app : program;
    g_autoptr(Observation) observation = observation_create(&stated);
    g_autoptr(Text) existing = NULL;
    if (!measure_command(&measurement, observation, call->notes, error) ||
        !row_flags_existing(&flags, &existing, error))
        return false;
    g_autoptr(GString) out =
        import_observation(observation, existing, flags.replace, call->notes, error);
    return out && command_emit(flags.out, out, error);
}

const Command PROFILE_MEASURE_COMMAND = {
    .name = "profile measure",
    .operands = "-- COMMAND...",
    .summary = "run a program, sample nvidia-smi and add a measured row",
    .example = "joulesim profile measure --app nbody --out profiles.csv -- ./nbody -benchmark\n"
               "joulesim profile measure --gpu 0 --power-limit-w 150 --out profiles.csv -- ./train",
    .min_operands = 1,
    .max_operands = G_MAXINT,
    .run = measure,
};
