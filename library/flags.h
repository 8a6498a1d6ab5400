/* Named options, which the command line takes as flags and the public interface as strings. */
#ifndef LIBRARY_FLAGS_H
#define LIBRARY_FLAGS_H

#include "base/error.h"
#include "experiments/sheet/render.h"

#define DEFAULT_DATABASE "results.db"

/* Entries of a list that ends in {0}. What a flag stores belongs to whoever set it. */
#define FLAG_TEXT(name, place, value, help)                                                        \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_STRING, place, help, value                                        \
    }
#define FLAG_LIST(name, place, value, help)                                                        \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_STRING_ARRAY, place, help, value                                  \
    }
#define FLAG_SWITCH(name, place, help)                                                             \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, place, help, NULL                                           \
    }

/* Flags that several commands take, so that each reads the same in every --help. */
#define FLAG_DB(place) FLAG_TEXT("db", place, "FILE", "The results file (" DEFAULT_DATABASE ")")
#define FLAG_ENCODING(place) FLAG_TEXT("encoding", place, "NAME", "The inputs' encoding (UTF-8)")
#define FLAG_FIGURES(place) FLAG_TEXT("figures", place, "DIR", "Draw figures into this folder")
#define FLAG_FIGURE_FORMAT(place)                                                                  \
    FLAG_TEXT("figure-format", place, "FORMAT", FIGURE_FORMAT_NAMES " (svg)")
#define FLAG_FORMAT(place) FLAG_TEXT("format", place, "FORMAT", SHEET_FORMAT_NAMES " (text)")
#define FLAG_METRICS(place)                                                                        \
    FLAG_TEXT("metrics", place, "LIST", "The columns, such as energy,p95_wait, or all")
#define FLAG_OUT(place) FLAG_TEXT("out", place, "FILE", "Write here instead of stdout")
#define FLAG_THREADS(place)                                                                        \
    FLAG_TEXT("threads", place, "N", "How many threads (one for each processor)")

/* Both lists as one, which the caller frees. */
GOptionEntry *flags_join(const GOptionEntry *first, const GOptionEntry *second);

/* As if `--name value` were typed; a switch takes true or false. `kept` owns GStrv. */
bool flags_set(const GOptionEntry *flags, const char *name, const char *value, GPtrArray *kept,
               GError **error);

/* A flag's whole number from `min` to `max`. If `text` is NULL, `value` keeps its default. */
bool flag_count(const char *flag, const char *text, unsigned min, unsigned max, unsigned *value,
                GError **error);

/* Applies --threads; NULL leaves one for each processor. */
bool flag_set_threads(const char *text, GError **error);

static inline bool names_stdout(const char *path)
{
    return g_strcmp0(path, "-") == 0;
}

#endif
