#include "parquet/footer.h"

#include "base/file.h"
#include <inttypes.h>

enum { MAGIC_SIZE = 4, TAIL_SIZE = 4 + MAGIC_SIZE };

lath_status lath_pq_read_exactly(lath_input *input, uint64_t offset, size_t size, void *out,
                                 lath_error *err) {
    size_t got;
    LATH_TRY(lath_input_read(input, offset, size, out, &got, err));
    return got == size ? LATH_OK : lath_fail(err, LATH_IO, "the file shrank while it was read");
}

static lath_status read_metadata(lath_input *input, lath_pq_footer *footer, lath_error *err) {
    uint64_t file_size;
    uint8_t tail[TAIL_SIZE] = {0};
    lath_input_size(input, &file_size);
    if (file_size >= MAGIC_SIZE + TAIL_SIZE)
        LATH_TRY(lath_pq_read_exactly(input, file_size - TAIL_SIZE, TAIL_SIZE, tail, err));
    if (!memcmp(tail + 4, "PARE", MAGIC_SIZE))
        return lath_fail(err, LATH_UNSUPPORTED, "the file is encrypted, which lath does not support");
    if (memcmp(tail + 4, LATH_PQ_MAGIC, MAGIC_SIZE))
        return lath_fail(err, LATH_CORRUPT, "the file is cut short: it does not end with a Parquet footer");
    size_t size = lath_load32(tail);
    if (size > file_size - MAGIC_SIZE - TAIL_SIZE)
        return lath_fail(err, LATH_CORRUPT, "the footer claims %zu bytes of a file of %" PRIu64, size,
                         file_size);

    footer->offset = file_size - TAIL_SIZE - size;
    uint8_t *bytes = lath_arena_alloc(&footer->arena, size, 1);
    if (!bytes) return lath_fail_memory(err);
    LATH_TRY(lath_pq_read_exactly(input, footer->offset, size, bytes, err));
    lath_thrift_input thrift = {.at = bytes, .end = bytes + size, .arena = &footer->arena};
    lath_status status = lath_thrift_read(&thrift, &lath_pq_file_metadata_layout, &footer->metadata, err);
    if (status == LATH_CORRUPT) lath_error_prefix(err, "the footer is damaged: ");
    return status;
}

/* Nobody reads a row group without rows, so its values would be lost unnoticed. */
static bool hides_values(const lath_pq_row_group *group) {
    for (size_t i = 0; !group->num_rows && i < group->columns_count; i++)
        if (group->columns[i].meta_data.num_values > 0) return true;
    return false;
}

/* The file's own row count is sometimes wrong. */
static lath_status count_rows(lath_pq_footer *footer, lath_error *err) {
    for (size_t i = 0; i < footer->metadata.row_groups_count; i++) {
        const lath_pq_row_group *group = &footer->metadata.row_groups[i];
        if (group->columns_count != footer->schema.leaf_count)
            return lath_fail(err, LATH_CORRUPT, "row group %zu has %zu columns, and the schema %zu", i,
                             group->columns_count, footer->schema.leaf_count);
        if (group->num_rows < 0 || __builtin_add_overflow(footer->rows, group->num_rows, &footer->rows))
            return lath_fail(err, LATH_CORRUPT, "row group %zu claims %" PRId64 " rows", i, group->num_rows);
        if (hides_values(group))
            return lath_fail(err, LATH_CORRUPT, "row group %zu has values, but claims no rows", i);
    }
    /* No page could show such a claim to be false, so reading would never end. */
    if (!footer->schema.leaf_count && footer->rows > INT32_MAX)
        return lath_fail(err, LATH_CORRUPT, "the file has no columns, but claims over 2^31 rows");
    return LATH_OK;
}

lath_status lath_pq_footer_make_schema(lath_pq_footer *footer, lath_error *err) {
    const lath_pq_file_metadata *metadata = &footer->metadata;
    LATH_TRY(lath_pq_schema_from_elements(metadata->schema, metadata->schema_count, &footer->arena,
                                          &footer->schema, err));
    footer->schema.root->field->metadata = metadata->key_value_metadata;
    footer->schema.root->field->metadata_count = metadata->key_value_metadata_count;
    return LATH_OK;
}

lath_status lath_pq_footer_read(lath_input *input, lath_pq_footer *footer, lath_error *err) {
    *footer = (lath_pq_footer){0};
    LATH_TRY(lath_input_make_seekable(input, err));
    lath_status status = read_metadata(input, footer, err);
    if (status == LATH_OK) status = lath_pq_footer_make_schema(footer, err);
    if (status == LATH_OK) status = count_rows(footer, err);
    return lath_blame(lath_input_name(input), status, err);
}

bool lath_pq_is_from_parquet_cpp(const lath_pq_footer *footer) {
    static const char name[] = "parquet-cpp version";
    lath_bytes writer = footer->metadata.created_by;
    return writer.size >= sizeof name - 1 && !memcmp(writer.data, name, sizeof name - 1);
}

void lath_pq_footer_free(lath_pq_footer *footer) { lath_arena_free(&footer->arena); }
