/* Strict access to JSON: keys match exactly, and every complaint names the file and the line. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#include <cJSON.h>

typedef struct JsonFile JsonFile;

/* A place in a file. `item` is NULL for a member that is absent. */
typedef struct {
    const JsonFile *file;
    const cJSON *item;
} Json;

/* Refuses trailing text, repeated keys and files past the limits. Keeps no pointer into `text`. */
JsonFile *json_parse(const Text *text, GError **error);
JsonFile *json_read(const char *path, const char *encoding, GError **error);

/* Takes values that came from no text. Complaints about them give `name` and no line. */
JsonFile *json_adopt(const char *name, cJSON *root);
void json_file_destroy(JsonFile *file);

Json json_root(const JsonFile *file);
Json json_member(Json object, const char *key);

/* `for (Json each = json_first(list); each.item; each = json_next(each))`, on objects too. */
Json json_first(Json parent);
Json json_next(Json sibling);

/* An object with no key outside `allowed` and every key in `required`: NULL-ended, or NULL. */
bool json_check_object(Json object, const char *const *allowed, const char *const *required,
                       GError **error);

/* The optional "version" member must be from 1 to `newest`. Check it before the other keys. */
bool json_check_version(Json object, int newest, GError **error);

/* Each checks the type, and leaves `value` alone when the member is absent. */
bool json_number(Json json, Range range, double *value, GError **error);
bool json_string(Json json, const char **value, GError **error);
bool json_bool(Json json, bool *value, GError **error);

/* A list of numbers, which the caller frees. */
bool json_numbers(Json json, Range range, double **values, size_t *count, GError **error);

/* "FILE:LINE", which the caller frees. The first call indexes the file, so keep to one thread. */
char *json_where(Json json);

#define json_fail(json, error, ...) (json_set_error(json, error, __VA_ARGS__), false)
void json_set_error(Json json, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* cJSON's own numbers lose bits; these do not. What is not finite becomes null. */
cJSON *json_create_number(double value);
cJSON *json_create_numbers(const double *values, size_t count);
void json_add_number(cJSON *object, const char *key, double value);

/* The caller frees the text with g_free. */
char *json_print(const cJSON *item, bool indented);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonFile, json_file_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

#endif
