#include "cli/command.h"

#include "base/output.h"

#include <stdio.h>
#include <string.h>

static GOptionContext *describe_command(const Command *command, const GOptionEntry *flags)
{
    GOptionContext *context = g_option_context_new(command->operands);
    g_autofree char *summary =
        g_strdup_printf("%c%s.", g_ascii_toupper(*command->summary), command->summary + 1);
    g_option_context_set_summary(context, summary);

    g_autoptr(GString) examples = g_string_new("Examples:\n");
    g_string_append(examples, command->example);
    g_string_replace(examples, "\n", "\n  ", 0);
    g_string_append_c(examples, '\n');
    g_option_context_set_description(context, examples->str);
    g_option_context_add_main_entries(context, flags, NULL);
    return context;
}

/* GLib leaves "--" among the operands when one after it starts with a dash. */
static void drop_separator(GStrv operands)
{
    for (; *operands; operands++) {
        if (strcmp(*operands, "--") == 0) {
            g_free(*operands);
            memmove(operands, operands + 1, (g_strv_length(operands + 1) + 1) * sizeof *operands);
            return;
        }
    }
}

static bool check_operands(const Command *command, GStrv operands, GError **error)
{
    const int count = (int)g_strv_length(operands);
    if (count < command->min_operands)
        return fail_usage(error, "%s needs %s", command->name, command->operands);
    if (count > command->max_operands)
        return fail_usage(error, "unexpected argument '%s'", operands[command->max_operands]);
    return true;
}

/* A repeated flag keeps its last value, as scripts expect, but not in silence. */
static void keep_last(const GOptionEntry *flag, GStrv values, Notes *notes)
{
    const unsigned last = g_strv_length(values) - 1;
    if (last > 0)
        notes_add(notes, "warning: --%s takes one value, so only the last, '%s', is used",
                  flag->long_name, values[last]);
    *(char **)flag->arg_data = values[last];
}

/* Single values are parsed as lists, since GLib would not tell of a repeat. */
static bool parse_flags(Invocation *call, const GOptionEntry *flags, GError **error)
{
    size_t count = 0;
    while (flags && flags[count].long_name)
        count++;
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, count + 1);
    g_autofree GStrv *values = g_new0(GStrv, count + 1);
    for (size_t i = 0; i < count; i++) {
        entries[i] = flags[i];
        if (flags[i].arg == G_OPTION_ARG_STRING) {
            entries[i].arg = G_OPTION_ARG_STRING_ARRAY;
            entries[i].arg_data = (void *)&values[i];
        }
    }
    g_autoptr(GOptionContext) context = describe_command(call->command, entries);
    g_autoptr(GError) misuse = NULL;
    if (!g_option_context_parse_strv(context, &call->arguments, &misuse))
        return fail_usage(error, "%s", misuse->message);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].arg == G_OPTION_ARG_STRING_ARRAY)
            g_ptr_array_add(call->flag_values, *(GStrv *)entries[i].arg_data);
        if (values[i])
            keep_last(&flags[i], values[i], call->notes);
    }
    return true;
}

const char *const *command_parse(Invocation *call, const GOptionEntry *flags, GError **error)
{
    if (!parse_flags(call, flags, error))
        return NULL;
    GStrv operands = call->arguments + 1;
    drop_separator(operands);
    return check_operands(call->command, operands, error) ? (const char *const *)operands : NULL;
}

bool command_number(const char *flag, const char *text, Range range, double *value, GError **error)
{
    g_autoptr(GError) fault = NULL;
    return !text || number_read(text, flag, range, value, &fault) ||
           fail_usage(error, "%s", fault->message);
}

bool command_emit(const char *path, const GString *result, GError **error)
{
    if (path && !names_stdout(path))
        return output_write(path, result->str, result->len, error);
    fwrite(result->str, 1, result->len, stdout);
    return true;
}

bool command_check_out(const char *path, GError **error)
{
    return !path || names_stdout(path) || output_check(path, error);
}
