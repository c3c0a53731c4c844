#include "parquet/describe.h"

#include "parquet/annotation.h"
#include "parquet/read/statistics.h"
#include <stdio.h>

static uint32_t bit_of(int32_t number) { return UINT32_C(1) << LATH_MIN((uint32_t)number, 31); }

/* A damaged footer may claim anything. */
static void add_count(int64_t *total, int64_t count) {
    if (count > 0 && __builtin_add_overflow(*total, count, total)) *total = INT64_MAX;
}

/* `direction` is -1 for a minimum and 1 for a maximum. */
static void widen(lath_pq_bound *bound, lath_pq_bound next, int direction, bool is_first) {
    bool is_known = next.is_known && (is_first || bound->is_known);
    if (is_first || (is_known && direction * lath_scalar_compare(&next.value, &bound->value) > 0))
        *bound = next;
    bound->is_known = is_known;
}

/* Returns whether the chunk may have values for bounds to cover. */
static bool add_bounds(lath_pq_description *out, lath_pq_chunk_guide guide, bool is_first) {
    const lath_pq_statistics *stated = &guide.chunk->meta_data.statistics;
    lath_contents contents = lath_pq_chunk_contents(&guide);
    if (!guide.rows || contents.lacks_others) return false;
    bool is_rounded = guide.leaf->physical == LATH_PQ_INT96;
    bool loose_min = is_rounded || (stated->has_is_min_value_exact && !stated->is_min_value_exact);
    bool loose_max = is_rounded || (stated->has_is_max_value_exact && !stated->is_max_value_exact);
    widen(&out->min, (lath_pq_bound){contents.min, contents.has_min, loose_min}, -1, is_first);
    widen(&out->max, (lath_pq_bound){contents.max, contents.has_max, loose_max}, 1, is_first);
    return true;
}

static void add_chunk(lath_pq_description *out, const lath_pq_leaf *leaf, const lath_pq_column_chunk *chunk) {
    const lath_pq_column_metadata *meta = &chunk->meta_data;
    for (size_t i = 0; i < meta->encodings_count; i++) out->encodings |= bit_of(meta->encodings[i]);
    if (chunk->has_meta_data) out->codecs |= bit_of(meta->codec);
    add_count(&out->values, meta->num_values);
    add_count(&out->stored_bytes, meta->total_compressed_size);
    add_count(&out->unpacked_bytes, meta->total_uncompressed_size);
    bool counts_nulls = meta->statistics.has_null_count && meta->statistics.null_count >= 0;
    if (counts_nulls && out->nulls >= 0) add_count(&out->nulls, meta->statistics.null_count);
    else if (leaf->node->definition_level) out->nulls = -1;
    out->has_column_index |= chunk->has_column_index_offset;
    out->has_offset_index |= chunk->has_offset_index_offset;
    out->has_bloom_filter |= meta->has_bloom_filter_offset;
}

lath_pq_description lath_pq_describe(const lath_pq_footer *footer, size_t leaf, size_t first, size_t end) {
    lath_pq_description out = {0};
    lath_pq_chunk_guide guide = {.footer = footer, .leaf = &footer->schema.leaves[leaf]};
    bool has_values = false, is_hidden = false;
    for (size_t group = first; group < end; group++) {
        guide.chunk = &footer->metadata.row_groups[group].columns[leaf];
        guide.rows = guide.chunk->meta_data.num_values;
        add_chunk(&out, guide.leaf, guide.chunk);
        is_hidden |= !guide.chunk->has_meta_data;
        if (guide.leaf->node->field->type.id != LATH_TYPE_NULL)
            has_values |= add_bounds(&out, guide, !has_values);
    }
    if (is_hidden) out.min.is_known = out.max.is_known = false;
    return out;
}

lath_excerpt lath_pq_physical_text(const lath_pq_leaf *leaf) {
    lath_excerpt out = lath_excerpt_of(lath_pq_physical_name((int32_t)leaf->physical));
    size_t size = strlen(out.text);
    if (leaf->physical == LATH_PQ_FIXED_LEN_BYTE_ARRAY)
        (void)snprintf(out.text + size, sizeof out.text - size, "(%zu)", leaf->width);
    return out;
}

lath_excerpt lath_pq_logical_text(const lath_pq_leaf *leaf) {
    static const char *const kinds[] = {
        "",    "STRING",  "MAP",  "LIST", "ENUM", "DECIMAL", "DATE",    "TIME",     "TIMESTAMP", "INTERVAL",
        "INT", "UNKNOWN", "JSON", "BSON", "UUID", "FLOAT16", "VARIANT", "GEOMETRY", "GEOGRAPHY", "FILE"};
    static const char *const units[] = {"?", "ms", "us", "ns"};
    lath_pq_logical_type type = lath_pq_annotation_of(leaf->element);
    lath_excerpt out = lath_excerpt_of((size_t)type.kind < LATH_COUNT_OF(kinds) ? kinds[type.kind] : "?");
    char *end = out.text + strlen(out.text);
    size_t room = sizeof out.text - strlen(out.text);
    if (type.kind == LATH_PQ_LOGICAL_DECIMAL)
        (void)snprintf(end, room, "(%d,%d)", type.decimal.precision, type.decimal.scale);
    else if (type.kind == LATH_PQ_LOGICAL_INTEGER)
        (void)snprintf(end, room, "(%d,%s)", type.integer.bit_width,
                       type.integer.is_signed ? "signed" : "unsigned");
    else if (type.kind == LATH_PQ_LOGICAL_TIME || type.kind == LATH_PQ_LOGICAL_TIMESTAMP)
        (void)snprintf(end, room, "(%s%s)",
                       units[(size_t)type.time.unit < LATH_COUNT_OF(units) ? type.time.unit : 0],
                       type.time.is_adjusted_to_utc ? ",UTC" : "");
    return out;
}
