#include "base/inputs.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/progress.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Messages quote users' text, whose control characters could break the line or the terminal. */
static void print_message(const char *message)
{
    g_autofree char *line = text_printable(message, "");
    progress_say("");
    fprintf(stderr, "joulesim: %s\n", line);
}

/* GLib aborts when memory runs out. A write that this cuts short is undone by its journal. */
static void end_if_out_of_memory(const char *domain, GLogLevelFlags level, const char *message,
                                 void *context)
{
    if (!strstr(message, "allocat")) {
        g_log_default_handler(domain, level, message, context);
        return;
    }
    fputs("joulesim: out of memory; allow more, or use fewer jobs, fewer --threads or "
          "--summary-only. Runs that were stored are kept\n",
          stderr);
    _exit(ERROR_FAILED);
}

/* glibc reserves 64 MiB of addresses for each thread's heap, and `ulimit -v` counts them. */
static void fit_heaps_to_limit(void)
{
#ifdef M_ARENA_MAX
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1 + (int)MIN(addresses.rlim_cur >> 30, 1024));
#endif
}

static void print_overview(FILE *out)
{
    fputs("Usage: joulesim COMMAND [OPTION...]\n\n"
          "Replays GPU job traces and compares scheduling policies by energy and waiting.\n\n"
          "Commands:\n",
          out);
    for (const Command *const *each = COMMANDS; *each; each++)
        fprintf(out, "  %-16s %s\n", (*each)->name, (*each)->summary);
    fputs("\nExamples:\n"
          "  joulesim run\n"
          "  joulesim run --help\n"
          "  joulesim --version\n",
          out);
}

static const Command *find_command(const char *name)
{
    for (const Command *const *each = COMMANDS; *each; each++) {
        if (strcmp((*each)->name, name) == 0)
            return *each;
    }
    return NULL;
}

static bool fail_unknown_command(const char *first, const char *both, GError **error)
{
    g_autofree char *prefix = g_strconcat(first, " ", NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) family = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const Command *const *each = COMMANDS; *each; each++) {
        g_ptr_array_add(all, (char *)(*each)->name);
        if (g_str_has_prefix((*each)->name, prefix))
            g_ptr_array_add(family, (char *)(*each)->name);
    }
    const char *typed = family->len ? both : first;
    g_autofree char *advice =
        suggest(typed, (const char *const *)(family->len ? family : all)->pdata);
    return fail_usage(error, "unknown command '%s'; %s", typed, advice);
}

static bool is_help(const char *word)
{
    return word && g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, word);
}

static bool run_command(const Command *command, char **last_word, GError **error)
{
    g_autofree char *title = g_strconcat("joulesim ", command->name, NULL);
    g_set_prgname(title);
    g_autoptr(Notes) notes = notes_create(print_message);
    g_autoptr(GPtrArray) flag_values = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    Invocation call = {command, g_strdupv(last_word), notes, flag_values};
    const bool done = command->run(&call, error);
    g_strfreev(call.arguments);
    return done;
}

static bool dispatch(char **words, GError **error)
{
    if (strcmp(words[0], "--version") == 0) {
        printf("joulesim %s (build %s)\n", version_number(), version_build());
        return true;
    }
    if (strcmp(words[0], "help") == 0 && words[1] && !is_help(words[1])) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_addv(builder, (const char **)words + 1);
        g_strv_builder_add(builder, "--help");
        g_auto(GStrv) asked = g_strv_builder_end(builder);
        return dispatch(asked, error);
    }
    g_autofree char *both = g_strjoin(" ", words[0], words[1], NULL);
    if (find_command(words[0]))
        return run_command(find_command(words[0]), words, error);
    if (find_command(both))
        return run_command(find_command(both), words + 1, error);
    if (!is_help(words[0]) && !is_help(words[1]))
        return fail_unknown_command(words[0], both, error);
    print_overview(stdout);
    return true;
}

/* It runs at exit, since GLib ends the program itself once it has printed a command's help. */
static void flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    fprintf(stderr, "joulesim: cannot write the output: %s\n", g_strerror(errno));
    _exit(ERROR_FAILED);
}

int main(int argc, char **argv)
{
    /* Only the character set is taken up: numbers are written alike in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    gsl_set_error_handler_off();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, end_if_out_of_memory, NULL);
    fit_heaps_to_limit();
    inputs_start_remembering();
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit then fails the write, as a full disk does */
    atexit(flush_output);
    if (argc < 2) {
        print_overview(stderr);
        return ERROR_USAGE;
    }

    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error))
        return EXIT_SUCCESS;
    if (!g_error_matches(error, JOULESIM_ERROR, ERROR_USAGE)) {
        print_message(error->message);
        return ERROR_FAILED;
    }
    g_autofree char *message = g_strdup_printf("%s (see `%s --help`)", error->message,
                                               g_get_prgname() ? g_get_prgname() : "joulesim");
    print_message(message);
    return ERROR_USAGE;
}
