#include "base/json.h"
#include "tests/support/support.h"

SUITE(json);

static JsonFile *parse(const char *source, GError **error)
{
    g_autoptr(Text) text = text_from_string("f.json", source);
    return json_parse(text, error);
}

static bool read_sample(const char *source, GError **error)
{
    g_autoptr(JsonFile) file = parse(source, error);
    double count = 0;
    return file && json_check_version(json_root(file), 1, error) &&
           json_check_object(json_root(file),
                             (const char *const[]){"name", "count", "version", NULL},
                             (const char *const[]){"count", NULL}, error) &&
           json_number(json_member(json_root(file), "count"), RANGE_POSITIVE, &count, error);
}

Test(json, faults_name_the_line_and_remedy)
{
    static const char *const CASES[][2] = {
        {"{\"name\": [\"a:\\\"\", {\"b\": 1},\n null],\n \"Count\": 1}",
         "f.json:3: unknown key 'Count'; did you mean 'count'?"},
        {"{\n\"count\": \"2\"}", "f.json:2: 'count' must be a number above 0, with no quotes"},
        {"{\"count\": 1e999}", "must be a number"},
        {"{\"count\": 1,\n\"count\": 2}", "f.json:2: the key 'count' is repeated"},
        {"{}", "f.json:1: the key 'count' is missing"},
        {"{\"version\": 2, \"new\": 1}", "version 2"},
        {"{\"count\": 1}\nmore", "f.json:2: this is not valid JSON"},
        {"{\"count\": 1", "stops early"},
        {"{\"count\": 1,}", "but not after the last"},
        {"\n", "the file is empty"},
        {"[1]", "must be an object"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_not(read_sample(CASES[i][0], &error));
        assert_error(error, CASES[i][1]);
    }
}

Test(json, every_value_knows_its_line_in_any_order)
{
    enum {
        GROUPS = 50000 /* a search of the file for each would take minutes */
    };
    g_autoptr(GString) source = g_string_new("\n[");
    for (int i = 0; i < GROUPS; i++)
        g_string_append(source, "{\"a:\": [\"]\", 1],\n\"b\"\n: {}},\n");
    g_autoptr(JsonFile) file = parse(g_string_append(source, "0]")->str, NULL);
    Json group = json_first(json_root(file));
    for (int line = 2; line < 2 + 3 * GROUPS; line += 3, group = json_next(group)) {
        g_autofree char *last = json_where(json_member(group, "b"));
        g_autofree char *first = json_where(json_first(json_member(group, "a:")));
        g_autofree char *found = g_strconcat(first, " ", last, NULL);
        g_autofree char *expected = g_strdup_printf("f.json:%d f.json:%d", line, line + 2);
        if (!g_str_equal(found, expected))
            cr_assert_str_eq(found, expected);
    }
    g_autofree char *absent = json_where(json_member(group, "c"));
    cr_assert_str_eq(absent, "f.json:2");
}

Test(json, deep_nesting_is_refused)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    g_autoptr(GError) error = NULL;
    cr_assert_null(parse(deep, &error));
    assert_error(error, "nested over 64 deep");
}

Test(json, parsed_numbers_print_to_the_same_bits)
{
    static const char SOURCE[] = "{\"a\":[0.30000000000000004,1],\"b\":1.0000000000000002}";
    g_autoptr(JsonFile) file = parse(SOURCE, NULL);
    g_autofree char *printed = json_print(json_root(file).item, false);
    cr_assert_str_eq(printed, SOURCE);
}
