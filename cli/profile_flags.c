#include "cli/profile_flags.h"

#include "cli/command.h"

#include <string.h>

GOptionEntry *row_flags_entries(RowFlags *flags, const GOptionEntry *own)
{
    const GOptionEntry shared[] = {
        FLAG_TEXT("app", &flags->app, "NAME", "The application that ran"),
        FLAG_TEXT("size", &flags->size, "TEXT", "Its problem size"),
        FLAG_TEXT("group", &flags->group, "NAME", "The group that it is held out with"),
        FLAG_TEXT("device", &flags->device, "NAME", "The device's name in the cluster"),
        FLAG_TEXT("core-mhz", &flags->core_mhz, "MHZ", "The core clock"),
        FLAG_TEXT("memory-mhz", &flags->memory_mhz, "MHZ", "The memory clock"),
        FLAG_TEXT("power-limit-w", &flags->power_limit_w, "WATTS",
                  "The power limit, in place of a clock; `measure` sets it meanwhile"),
        FLAG_TEXT("gpu", &flags->gpu, "ID", "Only this GPU: its index or UUID"),
        FLAG_TEXT("out", &flags->out, "FILE", "Create or extend this file"),
        FLAG_SWITCH("replace", &flags->replace, "Replace the rows that --out already has"),
    };
    GArray *entries = g_array_new(true, true, sizeof(GOptionEntry));
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    return (GOptionEntry *)g_array_free(entries, false);
}

/* A table's cells are read without the spaces around them. */
static const char *trimmed(char *text)
{
    return text ? g_strstrip(text) : NULL;
}

bool row_flags_read(RowFlags *flags, ProfileRow *stated, GError **error)
{
    if (names_stdout(flags->out))
        flags->out = NULL;
    *stated = (ProfileRow){
        .app = trimmed(flags->app),
        .size = trimmed(flags->size),
        .group = trimmed(flags->group),
        .device = trimmed(flags->device),
    };
    if ((stated->app && !*stated->app) || (stated->device && !*stated->device))
        return fail_usage(error, "--app and --device need a name");
    if (flags->core_mhz && flags->power_limit_w)
        return fail_usage(
            error,
            "a row is of a clock or of a limit; give --core-mhz or --power-limit-w, not both");
    const Range limit = {.max = MAX_POWER_W, .above_min = true};
    return command_number("--power-limit-w", flags->power_limit_w, limit, &stated->power_limit_w,
                          error) &&
           command_number("--core-mhz", flags->core_mhz, RANGE_POSITIVE, &stated->core_mhz,
                          error) &&
           command_number("--memory-mhz", flags->memory_mhz, RANGE_POSITIVE, &stated->memory_mhz,
                          error);
}

bool row_flags_existing(const RowFlags *flags, Text **existing, GError **error)
{
    if (!flags->out || !g_file_test(flags->out, G_FILE_TEST_IS_REGULAR))
        return true;
    /* What joulesim wrote is UTF-8, whatever the inputs are in. */
    g_autoptr(Text) text = text_read_to_extend(flags->out, error);
    if (text && text->data[strspn(text->data, " \t\n")] != '\0')
        *existing = g_steal_pointer(&text);
    return text || *existing;
}
