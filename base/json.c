/* Parses a file, walks it, and finds the line that a value came from. */
#include "base/json.h"

#include "base/input_limits.h"

#include <string.h>

enum {
    EXCERPT_BYTES = 40
};

struct JsonFile {
    char *name;
    char *source; /* kept to find lines, which cJSON does not record */
    cJSON *root;
    GHashTable *lines; /* of each value, once one has been asked for */
};

static size_t line_at(const char *source, const char *place)
{
    size_t line = 1;
    for (; source < place; source++)
        line += *source == '\n';
    return line;
}

static const char *skip_string(const char *quote)
{
    const char *end = quote + 1;
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end ? end + 1 : end;
}

typedef struct {
    const char *at;
    size_t line;
} SourceCursor;

/* Moves past the next value's key and first token, and gives the line that this is on. */
static size_t pass_value(SourceCursor *cursor)
{
    const char *start = cursor->at;
    for (bool is_key = true; is_key && *(start += strspn(start, " \t\n,:]}"));) {
        const char *end = start + 1;
        if (*start == '"')
            end = skip_string(start);
        else if (*start != '{' && *start != '[')
            end += strcspn(end, " \t\n,]}");
        is_key = end[strspn(end, " \t\n")] == ':';
        start = end;
    }
    cursor->line += line_at(cursor->at, start) - 1;
    cursor->at = start;
    return cursor->line;
}

static void record_lines(cJSON *item, SourceCursor *cursor, GHashTable *lines)
{
    g_hash_table_insert(lines, item, GSIZE_TO_POINTER(pass_value(cursor)));
    for (cJSON *child = item->child; child; child = child->next)
        record_lines(child, cursor, lines);
}

char *json_where(Json json)
{
    JsonFile *file = (JsonFile *)json.file;
    if (!file->source)
        return g_strdup(file->name);
    if (!file->lines) {
        file->lines = g_hash_table_new(NULL, NULL);
        record_lines(file->root, &(SourceCursor){file->source, 1}, file->lines);
    }
    const cJSON *item = g_hash_table_contains(file->lines, json.item) ? json.item : file->root;
    return g_strdup_printf("%s:%zu", file->name,
                           GPOINTER_TO_SIZE(g_hash_table_lookup(file->lines, item)));
}

void json_set_error(Json json, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(JOULESIM_ERROR, ERROR_FAILED, format, arguments));
    va_end(arguments);
    g_autofree char *where = json_where(json);
    g_prefix_error(error, "%s: ", where);
}

/* The brackets left open at the end, or at the first place where they pass the limit. */
static int open_depth(const char *source)
{
    int depth = 0;
    for (const char *at = source; depth <= MAX_JSON_DEPTH && (at = strpbrk(at, "\"{[]}"));) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    return depth;
}

static bool check_repeated_keys(Json json, GHashTable *seen, GError **error)
{
    if (cJSON_IsObject(json.item)) {
        g_hash_table_remove_all(seen);
        for (Json each = json_first(json); each.item; each = json_next(each)) {
            if (!g_hash_table_add(seen, each.item->string))
                return json_fail(each, error, "the key '%s' is repeated; keep one",
                                 each.item->string);
        }
    }
    for (Json each = json_first(json); each.item; each = json_next(each)) {
        if (!check_repeated_keys(each, seen, error))
            return false;
    }
    return true;
}

static bool parse(JsonFile *file, GError **error)
{
    const int depth = open_depth(file->source);
    if (depth > MAX_JSON_DEPTH)
        return fail(error, "%s: the JSON is nested over %d deep, the limit; flatten it", file->name,
                    MAX_JSON_DEPTH);
    const char *stop = file->source;
    if (!stop[strspn(stop, " \t\n")])
        return fail(error, "%s:1: the file is empty; it needs a JSON object, in { }", file->name);
    file->root = cJSON_ParseWithOpts(file->source, &stop, true);
    if (file->root)
        return true;
    const size_t line = line_at(file->source, stop);
    if (!stop[strspn(stop, " \t\n")] && depth > 0)
        return fail(error, "%s:%zu: the JSON stops early; close each { [ and \", or copy it again",
                    file->name, line);
    const char *from = stop;
    while (from > file->source && from[-1] != '\n' && stop - from < EXCERPT_BYTES / 2)
        from--;
    from += strspn(from, " \t");
    g_autofree char *excerpt =
        g_utf8_make_valid(from, (gssize)MIN(strcspn(from, "\n"), EXCERPT_BYTES));
    return fail(error,
                "%s:%zu: this is not valid JSON near '%s'; it needs straight double "
                "quotes, no comments, and commas between items but not after the last",
                file->name, line, excerpt);
}

JsonFile *json_parse(const Text *text, GError **error)
{
    if (text->length > (size_t)MAX_JSON_MIB << 20)
        return fail_null(error, "%s: the JSON is over %d MiB, the limit; split it", text->name,
                         MAX_JSON_MIB);
    g_autoptr(JsonFile) file = g_new(JsonFile, 1);
    *file = (JsonFile){.name = g_strdup(text->name), .source = g_strdup(text->data)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (!parse(file, error) || !check_repeated_keys(json_root(file), seen, error))
        return NULL;
    return g_steal_pointer(&file);
}

JsonFile *json_read(const char *path, const char *encoding, GError **error)
{
    g_autoptr(Text) text = text_read(path, encoding, error);
    return text ? json_parse(text, error) : NULL;
}

JsonFile *json_adopt(const char *name, cJSON *root)
{
    JsonFile *file = g_new(JsonFile, 1);
    *file = (JsonFile){.name = g_strdup(name), .root = root};
    return file;
}

void json_file_destroy(JsonFile *file)
{
    if (!file)
        return;
    g_clear_pointer(&file->lines, g_hash_table_unref);
    cJSON_Delete(file->root);
    g_free(file->source);
    g_free(file->name);
    g_free(file);
}

Json json_root(const JsonFile *file)
{
    return (Json){file, file->root};
}

Json json_member(Json object, const char *key)
{
    const cJSON *parent = cJSON_IsObject(object.item) ? object.item : NULL;
    return (Json){object.file, cJSON_GetObjectItemCaseSensitive(parent, key)};
}

Json json_first(Json parent)
{
    return (Json){parent.file, parent.item ? parent.item->child : NULL};
}

Json json_next(Json sibling)
{
    return (Json){sibling.file, sibling.item->next};
}
