/* Warnings and counts meant for the user. The layers collect them; only cli/ prints. */
#ifndef BASE_NOTES_H
#define BASE_NOTES_H

#include <glib.h>

typedef struct Notes Notes;

/* `listener`, if not NULL, hears each new note as it is added. */
Notes *notes_create(void (*listener)(const char *note));
void notes_destroy(Notes *notes);

/* Safe from any thread. A repeated note is dropped, and so is any note when `notes` is NULL. */
void notes_add(Notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Between these, on one thread, notes wait, so that an error found meanwhile stands alone. */
void notes_hold(Notes *notes);
void notes_release(Notes *notes);

/* Every note so far, a line each. */
const char *notes_text(const Notes *notes);

/* The lines of such a text, less any that are empty. */
GStrv notes_split(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notes, notes_destroy)

#endif
