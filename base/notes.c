#include "base/notes.h"

#include "base/names.h"

#include <stdbool.h>

struct Notes {
    void (*listener)(const char *note);
    GMutex lock;
    Names *seen;
    GString *text;
    uint32_t told; /* how many the listener has heard */
    bool held;
};

Notes *notes_create(void (*listener)(const char *note))
{
    Notes *notes = g_new(Notes, 1);
    *notes = (Notes){.listener = listener, .seen = names_create(), .text = g_string_new(NULL)};
    g_mutex_init(&notes->lock);
    return notes;
}

void notes_destroy(Notes *notes)
{
    if (!notes)
        return;
    g_mutex_clear(&notes->lock);
    names_destroy(notes->seen);
    g_string_free(notes->text, TRUE);
    g_free(notes);
}

static void tell_listener(Notes *notes)
{
    while (notes->listener && !notes->held && notes->told < names_count(notes->seen))
        notes->listener(names_get(notes->seen, notes->told++));
}

void notes_add(Notes *notes, const char *format, ...)
{
    if (!notes)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_mutex_lock(&notes->lock);
    if (names_find(notes->seen, note) == NO_NAME) {
        names_add(notes->seen, note);
        g_string_append_printf(notes->text, "%s\n", note);
        tell_listener(notes);
    }
    g_mutex_unlock(&notes->lock);
}

void notes_hold(Notes *notes)
{
    notes->held = true;
}

void notes_release(Notes *notes)
{
    notes->held = false;
    tell_listener(notes);
}

const char *notes_text(const Notes *notes)
{
    return notes->text->str;
}

GStrv notes_split(const char *text)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_strv_builder_add(kept, *line);
    return g_strv_builder_end(kept);
}
