/* A command is one constant table at the end of its file, and one line in commands.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/error.h"
#include "base/notes.h"
#include "base/number.h"
#include "library/flags.h"

typedef struct Command Command;

typedef struct {
    const Command *command;
    GStrv arguments;        /* the program's name, then what follows the command's */
    Notes *notes;           /* printed to stderr as they come */
    GPtrArray *flag_values; /* of GStrv: all that the flags stored */
} Invocation;

struct Command {
    const char *name;     /* one word, or two as in "trace convert" */
    const char *operands; /* for --help, such as "FILE" */
    const char *summary;  /* one line, starting in lower case, with no full stop */
    const char *example;  /* whole command lines, one to a line */
    int min_operands;
    int max_operands;
    bool (*run)(Invocation *call, GError **error);
};

/* Ends in NULL. */
extern const Command *const COMMANDS[];

/*
 * Takes the flags out of the arguments, or prints the help and exits. Returns the operands, which
 * end in NULL and belong to the call. Take numbers as strings: GLib reads 010 as 8.
 */
const char *const *command_parse(Invocation *call, const GOptionEntry *flags, GError **error);

/* As flag_count(), for any number in a range. */
bool command_number(const char *flag, const char *text, Range range, double *value, GError **error);

/* Writes a result to the file at `path`, whole or not at all, or to stdout if that is NULL. */
bool command_emit(const char *path, const GString *result, GError **error);

/* For before long work, once the inputs are read: fails as command_emit() would for the path. */
bool command_check_out(const char *path, GError **error);

#endif
