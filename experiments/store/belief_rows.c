#include "experiments/store/belief_rows.h"

#include "base/version.h"
#include "experiments/store/schema.h"

/* It follows the figures in their blob. SQLite has no checksums, and any bytes pass for numbers. */
static Digest checksum(const char *key, const void *figures, size_t length, const char *notes)
{
    Digest digest = {0};
    digest_add_string(&digest, key);
    digest_add(&digest, figures, length);
    digest_add_string(&digest, notes);
    return digest;
}

static void keep_if_whole(KeptBeliefs *kept, const Statement *row)
{
    const char *key = statement_text(row, 0);
    const char *blob = sqlite3_column_blob(row->sqlite, 1);
    const size_t blob_length = (size_t)sqlite3_column_bytes(row->sqlite, 1);
    const char *notes = statement_text(row, 2);
    if (blob_length < sizeof(Digest) || kept_beliefs_find(kept, key))
        return;
    const size_t length = blob_length - sizeof(Digest);
    const Digest expected = checksum(key, blob, length, notes);
    if (memcmp(blob + length, &expected, sizeof expected) == 0)
        kept_beliefs_add(kept, key, g_bytes_new(blob, length), notes);
}

void belief_rows_read(Database *database, KeptBeliefs *kept)
{
    if (!schema_has(database, "belief", "key"))
        return;
    g_auto(Statement) row =
        statement_prepare(database, "SELECT key, figures, notes FROM belief WHERE build = ?");
    statement_bind_text(&row, version_build());
    while (statement_next(&row))
        keep_if_whole(kept, &row);
}

void belief_rows_add(Database *database, const KeptBeliefs *kept)
{
    g_auto(Statement) insert = statement_prepare(
        database, "INSERT OR REPLACE INTO belief SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (SELECT 1 "
                  "FROM belief WHERE (key, build, figures, notes) = (?1, ?2, ?3, ?4))");
    for (guint i = 0; i < kept->each->len; i++) {
        const KeptBelief *belief = kept->each->pdata[i];
        size_t length = 0;
        const guint8 *figures = g_bytes_get_data(belief->figures, &length);
        const Digest sum = checksum(belief->key, figures, length, belief->notes);
        g_autoptr(GByteArray) blob = g_byte_array_new();
        g_byte_array_append(blob, figures, (guint)length);
        g_byte_array_append(blob, (const guint8 *)&sum, sizeof sum);
        statement_bind_text(&insert, belief->key);
        statement_bind_text(&insert, version_build());
        statement_bind_blob(&insert, blob->data, blob->len);
        statement_bind_text(&insert, belief->notes);
        statement_run(&insert);
    }
}
