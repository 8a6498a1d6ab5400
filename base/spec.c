#include "base/spec.h"

#include "base/error.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

typedef struct {
    char *key;
    char *value;
    bool written;
    /* Filled in by binding. */
    ParameterKind kind;
    double number;
    int choice;
    bool unhashed;
    bool is_label;
} Setting;

struct Spec {
    char *string;
    char *name;
    char *directory;
    GArray *settings;
    Spec *shared; /* once bound */
    const void *definition;
};

static void setting_clear(void *item)
{
    Setting *setting = item;
    g_free(setting->key);
    g_free(setting->value);
}

static Setting *setting_at(const Spec *spec, unsigned index)
{
    return &g_array_index(spec->settings, Setting, index);
}

static Setting *find_setting(const Spec *spec, const char *key)
{
    for (unsigned i = 0; i < spec->settings->len; i++) {
        if (strcmp(setting_at(spec, i)->key, key) == 0)
            return setting_at(spec, i);
    }
    return NULL;
}

static Setting *add_setting(Spec *spec, const char *key, const char *value, bool written)
{
    const Setting setting = {g_strdup(key),          g_strdup(value), written,
                             .kind = PARAMETER_TEXT, .number = NAN,   .choice = -1};
    g_array_append_val(spec->settings, setting);
    return setting_at(spec, spec->settings->len - 1);
}

static bool parse_settings(Spec *spec, const char *text, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(text, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        char *equals = strchr(*pair, '=');
        if (!equals)
            return fail(error,
                        "'%s': '%s' is not key=value; write NAME:key=value,key=value, with decimal "
                        "points, and + between the items of a list",
                        spec->string, *pair);
        *equals = '\0';
        const char *key = g_strstrip(*pair);
        const char *value = g_strstrip(equals + 1);
        if (!*value)
            return fail(error, "'%s': %s has no value; give one after the =", spec->string, key);
        if (find_setting(spec, key))
            return fail(error, "'%s': %s is set twice; keep one", spec->string, key);
        add_setting(spec, key, value, true);
    }
    return true;
}

/* The name may be a file's, with a colon of its own, as in log-10:30.csv. */
static size_t find_name_end(const char *text)
{
    static const char KEY[] = " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const char *colon = strchr(text, ':');
    while (colon && !strchr("=,", colon[1 + strspn(colon + 1, KEY)]))
        colon = strchr(colon + 1, ':');
    return colon ? (size_t)(colon - text) : strlen(text);
}

static Spec *spec_create(const char *text, size_t name_length, const char *directory)
{
    Spec *spec = g_new(Spec, 1);
    *spec = (Spec){
        .string = g_strstrip(g_strdup(text)),
        .name = g_strstrip(g_strndup(text, name_length)),
        .directory = g_strdup(directory),
        .settings = g_array_new(FALSE, FALSE, sizeof(Setting)),
    };
    g_array_set_clear_func(spec->settings, setting_clear);
    return spec;
}

Spec *spec_parse(const char *text, const char *directory, GError **error)
{
    const size_t name_length = find_name_end(text);
    g_autoptr(Spec) spec = spec_create(text, name_length, directory);
    if (!*spec->name)
        return fail_null(error, "'%s' has no name; write NAME or NAME:key=value,key=value", text);
    if (text[name_length] && !parse_settings(spec, text + name_length + 1, error))
        return NULL;
    return g_steal_pointer(&spec);
}

void spec_destroy(Spec *spec)
{
    if (!spec)
        return;
    g_free(spec->string);
    g_free(spec->name);
    g_free(spec->directory);
    g_array_unref(spec->settings);
    spec_destroy(spec->shared);
    g_free(spec);
}

const char *spec_name(const Spec *spec)
{
    return spec->name;
}

const char *spec_string(const Spec *spec)
{
    return spec->string;
}

void spec_define(Spec *spec, const void *definition)
{
    spec->definition = definition;
}

const void *spec_definition(const Spec *spec)
{
    return spec->definition;
}

const char *spec_directory(const Spec *spec)
{
    return spec->directory;
}

static bool bind_value(Setting *setting, const Parameter *parameter, GError **error)
{
    g_auto(GStrv) words = g_strsplit(parameter->words ? parameter->words : "", "|", -1);
    setting->kind = parameter_kind(parameter);
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(words[i], setting->value) == 0) {
            g_strlcpy(setting->value, words[i], strlen(words[i]) + 1);
            setting->choice = i;
            setting->number = INFINITY;
            return true;
        }
    }
    if (parameter_kind(parameter) == PARAMETER_CHOICE) {
        g_autofree char *advice = suggest(setting->value, (const char *const *)words);
        return fail(error, "%s cannot be '%s'; %s", setting->key, setting->value, advice);
    }
    if (parameter_kind(parameter) != PARAMETER_NUMBER ||
        (number_parse(setting->value, strlen(setting->value), &setting->number) &&
         range_holds(parameter->range, setting->number)))
        return true;
    g_autofree char *wanted = range_describe(parameter->range);
    return fail(error, "%s is '%s'; it must be %s%s%s", setting->key, setting->value, wanted,
                *words ? ", or " : "", *words ? *words : "");
}

static bool has_default(const Setting *setting, const Parameter *parameter)
{
    const char *fallback = parameter->fallback;
    double number = NAN;
    return fallback &&
           (strcmp(setting->value, fallback) == 0 ||
            (number_parse(fallback, strlen(fallback), &number) && number == setting->number));
}

static bool bind_parameter(Spec *spec, const Parameter *parameter, GError **error)
{
    Setting *setting = find_setting(spec, parameter->name);
    if (!setting && !parameter->fallback)
        return true;
    if (!setting)
        setting = add_setting(spec, parameter->name, parameter->fallback, false);
    if (!bind_value(setting, parameter, error))
        return fail_within(error, "'%s': ", spec->string);
    setting->is_label = parameter->kind & ONLY_A_NAME;
    setting->unhashed =
        setting->is_label || ((parameter->kind & ADDED_LATER) && has_default(setting, parameter));
    return true;
}

static bool gives_way(const Parameter *shared, const Parameter *own)
{
    for (; (shared->kind & ADDED_LATER) && own && own->name; own++) {
        if (strcmp(own->name, shared->name) == 0)
            return true;
    }
    return false;
}

static bool bind_lists(Spec *spec, const Parameter *own, const Parameter *shared,
                       GStrvBuilder *keys, GError **error)
{
    for (const Parameter *each = own; each && each->name; each++) {
        g_strv_builder_add(keys, each->name);
        if (!bind_parameter(spec, each, error))
            return false;
    }
    spec_destroy(spec->shared);
    spec->shared = spec_create(spec->string, 0, spec->directory);
    for (const Parameter *each = shared; each && each->name; each++) {
        if (!gives_way(each, own)) {
            g_strv_builder_add(keys, each->name);
            if (!bind_parameter(spec, each, error))
                return false;
            if (spec_has(spec, each->name))
                add_setting(spec->shared, each->name, spec_text(spec, each->name), true);
        }
        if (!bind_parameter(spec->shared, each, error))
            return false;
    }
    return true;
}

bool spec_bind(Spec *spec, const Parameter *own, const Parameter *shared, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!bind_lists(spec, own, shared, builder, error))
        return false;

    g_auto(GStrv) keys = g_strv_builder_end(builder);
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const char *key = setting_at(spec, i)->key;
        if (g_strv_contains((const char *const *)keys, key))
            continue;
        g_autofree char *advice =
            *keys ? suggest(key, (const char *const *)keys) : g_strdup("it takes none");
        return fail(error, "'%s': unknown parameter '%s'; %s", spec->string, key, advice);
    }
    return true;
}

const Spec *spec_shared(const Spec *spec)
{
    return spec->shared;
}

const char *spec_label(const Spec *spec)
{
    const Setting *setting = find_setting(spec, LABEL_KEY);
    return setting && setting->is_label ? setting->value : NULL;
}

const char *spec_key(const Spec *spec, unsigned index)
{
    return index < spec->settings->len ? setting_at(spec, index)->key : NULL;
}

bool spec_has(const Spec *spec, const char *key)
{
    const Setting *setting = find_setting(spec, key);
    return setting && setting->written;
}

const char *spec_text(const Spec *spec, const char *key)
{
    const Setting *setting = find_setting(spec, key);
    return setting ? setting->value : NULL;
}

double spec_number(const Spec *spec, const char *key)
{
    const Setting *setting = find_setting(spec, key);
    return setting ? setting->number : NAN;
}

int spec_choice(const Spec *spec, const char *key)
{
    const Setting *setting = find_setting(spec, key);
    return setting ? setting->choice : -1;
}

char *path_within(const char *directory, const char *path)
{
    if (!directory || g_path_is_absolute(path) || strcmp(directory, ".") == 0)
        return g_strdup(path);
    return g_build_filename(directory, path, NULL);
}

char *spec_path(const Spec *spec, const char *key)
{
    const char *path = spec_text(spec, key);
    return path ? path_within(spec->directory, path) : NULL;
}

GStrv spec_list(const Spec *spec, const char *key)
{
    const char *text = spec_text(spec, key);
    GStrv items = g_strsplit_set(text ? text : "", "|+", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static void append_setting(GString *text, size_t name_length, const char *key, const char *value)
{
    g_string_append_printf(text, "%c%s=%s", text->len == name_length ? ':' : ',', key, value);
}

char *spec_with(const Spec *spec, const char *key, const char *value)
{
    GString *text = g_string_new(spec->name);
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const Setting *setting = setting_at(spec, i);
        if (setting->written)
            append_setting(text, strlen(spec->name), setting->key,
                           strcmp(setting->key, key) == 0 ? value : setting->value);
    }
    if (!spec_has(spec, key))
        append_setting(text, strlen(spec->name), key, value);
    return g_string_free(text, FALSE);
}

/* The end of a value that is a file's path, or NULL. */
static const char *file_in(const Setting *setting)
{
    const char *key = setting->kind == PARAMETER_SPEC ? strstr(setting->value, ":file=") : NULL;
    if (key)
        return key + strlen(":file=");
    return setting->kind == PARAMETER_FILE ? setting->value : NULL;
}

char *spec_relocated(const Spec *spec, bool name_is_file)
{
    GString *text = g_string_new(NULL);
    g_autofree char *name = path_within(name_is_file ? spec->directory : NULL, spec->name);
    g_string_append(text, name);
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const Setting *setting = setting_at(spec, i);
        const char *file = file_in(setting);
        g_autofree char *path = file ? path_within(spec->directory, file) : NULL;
        g_autofree char *value =
            file ? g_strdup_printf("%.*s%s", (int)(file - setting->value), setting->value, path)
                 : g_strdup(setting->value);
        if (setting->written)
            append_setting(text, strlen(name), setting->key, value);
    }
    return g_string_free(text, FALSE);
}

cJSON *spec_to_json(const Spec *spec)
{
    cJSON *object = cJSON_CreateObject();
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const Setting *setting = setting_at(spec, i);
        cJSON_AddItemToObject(object, setting->key,
                              isfinite(setting->number) ? json_create_number(setting->number)
                                                        : cJSON_CreateString(setting->value));
    }
    if (spec_label(spec))
        cJSON_AddTrueToObject(object, LABELLED_KEY);
    return object;
}

const char *spec_json_label(const cJSON *object)
{
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, LABELLED_KEY))
               ? cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, LABEL_KEY))
               : NULL;
}

bool spec_digest(const Spec *spec, Digest *digest, GError **error)
{
    g_autofree char *name = g_path_get_basename(spec->name);
    digest_add_string(digest, name);
    if (spec->definition) {
        g_autofree char *unique = g_uuid_string_random();
        digest_add_string(digest, unique);
    }
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const Setting *setting = setting_at(spec, i);
        if (setting->unhashed)
            continue;
        digest_add_string(digest, setting->key);
        const char *file = file_in(setting);
        if (!file) {
            digest_add_string(digest, setting->value);
            continue;
        }
        g_autofree char *path = path_within(spec->directory, file);
        if (file != setting->value)
            digest_add(digest, setting->value, (size_t)(file - setting->value));
        if (!digest_add_file(digest, path, error))
            return fail_within(error, "'%s': ", spec->string);
    }
    return true;
}
