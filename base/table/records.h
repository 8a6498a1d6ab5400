/* Splits delimited text into rows of trimmed cells. */
#ifndef BASE_TABLE_RECORDS_H
#define BASE_TABLE_RECORDS_H

#include "base/input_limits.h"
#include "base/text.h"

#include <csv.h>
#include <stdint.h>

typedef struct {
    Lines lines;
    struct csv_parser parser;
    GString *cells;   /* end to end, each with its NUL */
    uint32_t *starts; /* of the cells, and then of the room after them */
    int count;
    int filled_count; /* up to the last cell that holds anything */
    bool complete;
    size_t line; /* where the row began */
} Records;

/* Reads on from the line after the current one of `from`. */
Records *records_create(Lines from, char delimiter);
void records_destroy(Records *records);

/* Moves to the next row that holds anything. False at the end, or with `error` set. */
bool records_next(Records *records, GError **error);

static inline const char *records_cell(const Records *records, int column)
{
    const bool present = column >= 0 && column < records->count;
    return present ? records->cells->str + records->starts[column] : "";
}

static inline size_t records_cell_length(const Records *records, int column)
{
    const bool present = column >= 0 && column < records->count;
    return present ? records->starts[column + 1] - records->starts[column] - 1 : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_destroy)

#endif
