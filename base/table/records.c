#include "base/table/records.h"

#include "base/error.h"
#include "base/names.h"
#include "base/output.h"

#include <string.h>

Records *records_create(Lines from, char delimiter)
{
    Records *records = g_new0(Records, 1);
    records->lines = from;
    records->cells = g_string_new(NULL);
    records->starts = g_new(uint32_t, MAX_COLUMNS + 1);
    records->starts[0] = 0;
    csv_init(&records->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&records->parser, (unsigned char)delimiter);
    /* Slurm, which writes bars, quotes nothing: a " in a job's name is just a character. */
    if (delimiter == '|' && from.text->data[MIN(from.next_offset, from.text->length)] != '"')
        csv_set_quote(&records->parser, '\0');
    return records;
}

void records_destroy(Records *records)
{
    if (!records)
        return;
    csv_free(&records->parser);
    g_string_free(records->cells, TRUE);
    g_free(records->starts);
    g_free(records);
}

static inline void store_cell(Records *records, const char *cell, size_t length)
{
    GString *cells = records->cells;
    const size_t start = cells->len;
    const size_t end = start + length + 1;
    if (end >= cells->allocated_len)
        g_string_set_size(cells, end);
    cells->len = end;
    if (++records->count <= MAX_COLUMNS)
        records->starts[records->count] = (uint32_t)end;
    if (length > 0)
        records->filled_count = records->count;
    cells->str[end - 1] = '\0';
    memcpy(cells->str + start, cell, length);
}

static void take_ascii_cell(void *bytes, size_t length, void *records)
{
    const char *cell = bytes;
    while (length > 0 && g_ascii_isspace(cell[length - 1]))
        length--;
    for (; length > 0 && g_ascii_isspace(*cell); length--)
        cell++;
    const bool is_guarded = *cell == '\'' && csv_needs_apostrophe(cell);
    store_cell(records, cell + is_guarded, length - is_guarded);
}

static void take_any_cell(void *cell, G_GNUC_UNUSED size_t length, void *records)
{
    g_autofree char *tidy = name_tidy(cell);
    take_ascii_cell(tidy, strlen(tidy), records);
}

static void end_row(int terminator G_GNUC_UNUSED, void *context)
{
    Records *records = context;
    records->complete = true;
}

static bool fail_quote(const Records *records, const char *fault, GError **error)
{
    return fail(error, "%s:%zu: %s; quote the whole cell, and double each \" inside it",
                records->lines.text->name, records->line, fault);
}

/* A row is one line, unless a quoted cell runs on. */
static bool read_row(Records *records, GError **error)
{
    Lines *lines = &records->lines;
    void (*const take_cell)(void *, size_t, void *) =
        lines->text->ascii ? take_ascii_cell : take_any_cell;
    const size_t first_offset = lines->next_offset;
    records->line = lines->number + 1;
    records->count = records->filled_count = 0;
    records->cells->len = 0;
    records->complete = false;
    do {
        if (!lines_next(lines, error))
            return false;
        const bool last = lines->next_offset >= lines->text->length;
        const size_t length = lines->length + (lines->start[lines->length] == '\n');
        if (csv_parse(&records->parser, lines->start, length, take_cell, end_row, records) < length)
            return fail_quote(records, "a quote is stray or unclosed", error);
        if (last ? csv_fini(&records->parser, take_cell, end_row, records) != 0
                 : !records->complete && lines->next_offset - first_offset > MAX_LINE_BYTES)
            return fail_quote(records, "a quote is never closed", error);
        const bool blank = lines->number == records->line && !records->complete &&
                           strspn(lines->start, " \t") == lines->length;
        records->complete |= blank;
    } while (!records->complete);
    if (records->count > MAX_COLUMNS)
        return fail(error, "%s:%zu: the row has over %d cells, the limit; drop unused columns",
                    lines->text->name, records->line, MAX_COLUMNS);
    return true;
}

bool records_next(Records *records, GError **error)
{
    while (read_row(records, error)) {
        if (records->filled_count > 0)
            return true;
    }
    return false;
}
