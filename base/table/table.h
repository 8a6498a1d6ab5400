/*
 * The one reader of delimited text. It takes tables as people save them: split by commas,
 * semicolons, tabs or bars, with a title above the header, empty rows, padding, decimal commas and
 * grouped digits. What could be read in two ways is an error.
 */
#ifndef BASE_TABLE_TABLE_H
#define BASE_TABLE_TABLE_H

#include "base/error.h"
#include "base/names.h"
#include "base/number.h"
#include "base/table/decimal.h"
#include "base/text.h"

typedef struct Table Table;

enum {
    NO_COLUMN = -1
};

/*
 * Finds the header: the first row near the top with the most names from `expected`, a NULL-ended
 * list, or failing that the first of the widest rows. `text` must outlive the table.
 */
Table *table_open(const Text *text, const char *const *expected, GError **error);

/* For a file with no header: `header` names its columns, with commas between. */
Table *table_open_headless(const Text *text, const char *header, GError **error);

void table_destroy(Table *table);

/* For a writer that quotes nothing: a last cell that holds the delimiter is cut short at it. */
void table_ignore_extra_cells(Table *table);

/* Whether the text is a table with every one of these columns, a list that ends in NULL. */
bool table_has_columns(const Text *text, const char *const *columns);

int table_column_count(const Table *table);

/* As the file spells it. A column with no heading has the name "". */
const char *table_column_name(const Table *table, int column);

/* The column of that name, ignoring case and treating spaces, - and _ alike; else NO_COLUMN. */
int table_column(const Table *table, const char *name);

/* The same, where a missing column is an error. */
bool table_require(const Table *table, const char *name, int *column, GError **error);

/*
 * Moves to the next row that holds anything. False at the end or at a fault, so follow the loop
 * with table_finish(). Columns that share a name must agree in every row.
 */
bool table_next(Table *table);
bool table_finish(Table *table, GError **error);

/* Calls `visit` on each cell of a column, from the top, until it returns false. */
void table_visit_column(const Table *table, int column, bool (*visit)(const char *, void *),
                        void *context);

/* The line on which the current row begins. */
size_t table_line(const Table *table);

/* A trimmed cell of the current row, valid until the next; "" if it is empty or NO_COLUMN. */
const char *table_text(const Table *table, int column);

/* A cell that must hold a number in `range`. */
bool table_number(Table *table, int column, Range range, double *value, GError **error);

/* The same, but an empty cell or NO_COLUMN leaves `value` as it is. */
bool table_optional_number(Table *table, int column, Range range, double *value, GError **error);

/* Reads part of a cell, such as the digits before a unit, by this file's decimal mark. */
bool table_number_in(Table *table, int column, const char *digits, Range range, double *value,
                     GError **error);

/* Fails with the file, the current line and the column (unless NO_COLUMN) before the message. */
#define table_fail(table, column, error, ...)                                                      \
    (table_set_error(table, column, error, __VA_ARGS__), false)
void table_set_error(const Table *table, int column, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5) __attribute__((cold));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_destroy)

#endif
