/* NAME or NAME:key=value,key=value, as policies, predictors, models and the generator are named. */
#ifndef BASE_SPEC_H
#define BASE_SPEC_H

#include "base/digest.h"
#include "base/json.h"

typedef enum {
    PARAMETER_NUMBER,
    PARAMETER_CHOICE,
    PARAMETER_TEXT,
    PARAMETER_FILE,
    PARAMETER_SPEC, /* another spec, with at most one key, which names a file if it is `file` */
} ParameterKind;

/*
 * Joins the kind of every parameter that the first release did not have, as in
 * `PARAMETER_CHOICE | ADDED_LATER`; the suite `digest` names any that lacks it. Such a parameter
 * stays out of digests while it has its default, so that stored runs are still recognised, and if
 * it is shared it gives way to an own parameter of the same name.
 */
#define ADDED_LATER 0x100U

/* Marks the parameter that only names a spec for people, and so is in no digest. */
#define ONLY_A_NAME 0x200U
#define LABEL_KEY "label"
#define LABEL_PARAMETER                                                                            \
    {                                                                                              \
        LABEL_KEY, PARAMETER_TEXT | ADDED_LATER | ONLY_A_NAME,                                     \
            .help = "its name in tables and figures"                                               \
    }

/* In a spec's JSON it tells the shared `label` from a plug-in's own parameter of that name. */
#define LABELLED_KEY "is labelled"

/* Lists of parameters end in one with no name. */
typedef struct {
    const char *name;
    unsigned kind;        /* read it with parameter_kind() */
    const char *fallback; /* the default as a user would type it, or NULL for none */
    const char *help;
    Range range;       /* of a number */
    const char *words; /* a choice's "a|b|c"; for a number, words such as "never" for infinity */
} Parameter;

static inline ParameterKind parameter_kind(const Parameter *parameter)
{
    return (ParameterKind)(parameter->kind & ~(ADDED_LATER | ONLY_A_NAME));
}

typedef struct Spec Spec;

/* Files that it names are relative to `directory`, or to the working directory if that is NULL. */
Spec *spec_parse(const char *text, const char *directory, GError **error);
void spec_destroy(Spec *spec);

const char *spec_name(const Spec *spec);

/* As it was written. */
const char *spec_string(const Spec *spec);
const char *spec_directory(const Spec *spec);

/*
 * The table that the name stands for, where the program that calls the library has defined it; else
 * NULL. Nothing shows whether such code has changed, so the spec's digest is new every time.
 */
void spec_define(Spec *spec, const void *definition);
const void *spec_definition(const Spec *spec);

/*
 * Checks every key and value against two lists, either of which may be NULL, and fills in the
 * defaults. Nothing below can fail on a parameter that was bound.
 */
bool spec_bind(Spec *spec, const Parameter *own, const Parameter *shared, GError **error);

/*
 * The shared parameters of a bound spec, which owns them. One that gave way to an own parameter has
 * its default here, whatever the user wrote, so read them all through this:
 * `spec_choice(spec_shared(spec), "queue")`.
 */
const Spec *spec_shared(const Spec *spec);

/* What LABEL_PARAMETER was bound to, or NULL. */
const char *spec_label(const Spec *spec);

/* Each key that has a value, in order, and then NULL. */
const char *spec_key(const Spec *spec, unsigned index);

/* Whether the user wrote this key. */
bool spec_has(const Spec *spec, const char *key);

/* With no value and no default these give NULL, NAN, -1, NULL and an empty list. */
const char *spec_text(const Spec *spec, const char *key);
double spec_number(const Spec *spec, const char *key);
int spec_choice(const Spec *spec, const char *key);
char *spec_path(const Spec *spec, const char *key);
GStrv spec_list(const Spec *spec, const char *key); /* split at | or + */

/* The spec's text with one key set or replaced. The caller frees it. */
char *spec_with(const Spec *spec, const char *key, const char *value);

/* The bound spec's text as it would be typed in the working directory. The caller frees it. */
char *spec_relocated(const Spec *spec, bool name_is_file);

/* Every value, defaults too, as an object. */
cJSON *spec_to_json(const Spec *spec);

/* What spec_label() gave for the spec that such an object was made from. */
const char *spec_json_label(const cJSON *object);

/* Adds the name, the bound values and the contents of every file named, but not their folders. */
bool spec_digest(const Spec *spec, Digest *digest, GError **error);

/* A path as a file in `directory` (or NULL) means it. The caller frees it. */
char *path_within(const char *directory, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_destroy)

#endif
