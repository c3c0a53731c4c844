#include "parquet/read/statistics.h"

#include "kernels/compare.h"
#include "parquet/annotation.h"
#include "parquet/bloom.h"
#include "parquet/read/convert.h"

static const lath_type *type_of(const lath_pq_chunk_guide *g) { return &g->leaf->node->field->type; }

lath_pq_chunk_guide lath_pq_guide_to(lath_input *input, const lath_pq_footer *footer, size_t group,
                                     size_t column) {
    const lath_pq_node *node = &footer->schema.root->children[column];
    const lath_pq_row_group *rows = &footer->metadata.row_groups[group];
    lath_pq_chunk_guide guide = {input, footer, .rows = rows->num_rows};
    if (lath_type_is_nested(&node->field->type) || node->field->type.id == LATH_TYPE_NULL) return guide;
    guide.leaf = &footer->schema.leaves[node->first_leaf];
    const lath_pq_column_chunk *chunk = &rows->columns[node->first_leaf];
    if (chunk->has_meta_data && !chunk->has_crypto_metadata && !chunk->file_path.size &&
        chunk->meta_data.type == (int32_t)guide.leaf->physical && chunk->meta_data.num_values == guide.rows)
        guide.chunk = chunk;
    return guide;
}

/* Orders. */

/* Writers order values by their annotation, so it must be one that lath knows and has applied. */
static bool annotation_gives_order(const lath_pq_chunk_guide *g) {
    const lath_pq_schema_element *element = g->leaf->element;
    const lath_type *type = type_of(g);
    lath_pq_logical_type logical = lath_pq_annotation_of(element);
    if (element->has_logical_type && element->logical_type.kind != logical.kind) return false;
    switch (logical.kind) {
    case LATH_PQ_LOGICAL_NONE: return !element->has_logical_type && !element->has_converted_type;
    case LATH_PQ_LOGICAL_STRING:
    case LATH_PQ_LOGICAL_ENUM:
    case LATH_PQ_LOGICAL_JSON:
    case LATH_PQ_LOGICAL_BSON:
    case LATH_PQ_LOGICAL_UUID: return lath_family_of(type) == LATH_FAMILY_BYTES;
    case LATH_PQ_LOGICAL_DATE:
    case LATH_PQ_LOGICAL_TIME:
    case LATH_PQ_LOGICAL_TIMESTAMP: return g->leaf->physical < LATH_PQ_FLOAT;
    case LATH_PQ_LOGICAL_INTEGER:
        return g->leaf->physical < LATH_PQ_INT96 && logical.integer.is_signed != lath_type_is_unsigned(type);
    case LATH_PQ_LOGICAL_DECIMAL: return lath_type_is_decimal(type);
    case LATH_PQ_LOGICAL_FLOAT16: return type->id == LATH_TYPE_FLOAT16;
    default: return false;
    }
}

/* parquet-cpp misordered decimals that are stored as bytes. */
static bool writer_misorders(const lath_pq_chunk_guide *g) {
    return lath_type_is_decimal(type_of(g)) && g->leaf->physical >= LATH_PQ_BYTE_ARRAY &&
           lath_pq_is_from_parquet_cpp(g->footer);
}

/* For `min_value`, `max_value` and the page index. */
static bool has_stated_order(const lath_pq_chunk_guide *g) {
    const lath_pq_footer *footer = g->footer;
    if (footer->metadata.column_orders_count != footer->schema.leaf_count || !annotation_gives_order(g) ||
        writer_misorders(g))
        return false;
    int32_t order = footer->metadata.column_orders[g->leaf - footer->schema.leaves];
    if (g->leaf->physical == LATH_PQ_INT96) return order == LATH_PQ_INT96_ORDER;
    return order == LATH_PQ_TYPE_ORDER ||
           (order == LATH_PQ_IEEE_754_TOTAL_ORDER && lath_type_is_float(type_of(g)));
}

/* For the old `min` and `max`. In those of floats, parquet-mr left out every page that starts with a NaN. */
static bool has_signed_order(const lath_pq_chunk_guide *g) {
    return annotation_gives_order(g) && g->leaf->physical < LATH_PQ_INT96 &&
           !lath_type_is_unsigned(type_of(g));
}

/* Bounds. */

/* Outside these ranges, the order of day and nanoseconds is not that of the instants. */
static bool is_plain_int96(const uint8_t *value) {
    return lath_load64(value) < LATH_SECONDS_PER_DAY * UINT64_C(1000000000) &&
           lath_load32(value + 8) <= INT32_MAX;
}

/* Shortened text is still a bound, but a number of the wrong size is none. */
static bool read_bound(const lath_pq_chunk_guide *g, lath_bytes stored, lath_scalar *out) {
    enum { LONGEST_NUMBER = 64 };
    const lath_pq_leaf *leaf = g->leaf;
    if (!stored.data) return false;
    if (lath_family_of(type_of(g)) == LATH_FAMILY_BYTES) {
        *out = (lath_scalar){.text = stored};
        return true;
    }
    size_t width = leaf->physical == LATH_PQ_BYTE_ARRAY ? stored.size : LATH_MAX(leaf->width, 1);
    if (stored.size != width || width > LONGEST_NUMBER) return false;
    _Alignas(lath_wide) uint8_t physical[LONGEST_NUMBER + LATH_PADDING] = {0}, converted[sizeof(lath_wide)];
    memcpy(physical, stored.data, width);
    if (leaf->physical == LATH_PQ_BOOLEAN ? physical[0] > 1
                                          : leaf->physical == LATH_PQ_INT96 && !is_plain_int96(physical))
        return false;
    const uint32_t offsets[] = {0, (uint32_t)width};
    lath_column column = {
        .length = 1, .values = leaf->width ? (const void *)physical : offsets, .bytes = physical};
    bool converts = lath_pq_needs_conversion(leaf);
    lath_pq_conversion conversion = {leaf, .drops_nanoseconds = true};
    lath_error ignored;
    if (converts && lath_pq_convert(&conversion, &column, converted, &ignored) != LATH_OK) return false;
    *out = lath_scalar_load(type_of(g), converts ? converted : physical);
    return !lath_type_is_float(type_of(g)) || (int64_t)out->number.low != LATH_NAN_RANK;
}

/* One bad bound casts doubt on the other. The two zeros have one scalar, so either covers both. */
static void add_bounds(const lath_pq_chunk_guide *g, lath_bytes min, lath_bytes max, lath_contents *out) {
    out->has_min = read_bound(g, min, &out->min);
    out->has_max = read_bound(g, max, &out->max);
    if ((min.data && !out->has_min) || (max.data && !out->has_max) ||
        (out->has_min && out->has_max && lath_scalar_compare(&out->min, &out->max) > 0))
        out->has_min = out->has_max = false;
}

/* A count that is not known is negative. Bounds beside a count that leaves no values belie it. */
static void add_counts(const lath_pq_chunk_guide *g, int64_t rows, int64_t nulls, int64_t nans,
                       lath_contents *out) {
    if (!g->leaf->node->definition_level) nulls = 0;
    if (!lath_type_is_float(type_of(g))) nans = 0;
    out->lacks_nulls = nulls == 0;
    out->lacks_nans = nans == 0 || nulls == rows;
    out->lacks_others = nulls >= 0 && (nulls == rows || (nans >= 0 && nans == rows - nulls));
    if (out->lacks_others && (out->has_min || out->has_max)) *out = (lath_contents){0};
}

/* Bloom filters. A filter that cannot be read holds everything; if the input fails, reading pages will tell.
 */

static bool read_within(const lath_pq_chunk_guide *g, uint64_t offset, size_t size, void *out) {
    lath_error ignored;
    return offset <= g->footer->offset && size <= g->footer->offset - offset &&
           lath_pq_read_exactly(g->input, offset, size, out, &ignored) == LATH_OK;
}

static void seek_bloom(lath_pq_chunk_guide *g) {
    uint8_t window[256]; /* headers take about 16 bytes */
    uint64_t offset = (uint64_t)g->chunk->meta_data.bloom_filter_offset, end = g->footer->offset;
    size_t size = (size_t)LATH_MIN(sizeof window, end - offset);
    lath_thrift_input thrift = {.at = window, .end = window + size};
    lath_pq_bloom_filter_header header;
    lath_error ignored;
    g->sought_bloom = true;
    if (!offset || !read_within(g, offset, size, window) ||
        lath_thrift_read(&thrift, &lath_pq_bloom_filter_header_layout, &header, &ignored) != LATH_OK)
        return;
    g->bloom_offset = offset + (uint64_t)(thrift.at - window);
    if (header.algorithm == 1 && header.hash == 1 && header.compression == 1 && header.num_bytes > 0 &&
        header.num_bytes % LATH_BLOOM_BLOCK_BYTES == 0 && (uint64_t)header.num_bytes <= end - g->bloom_offset)
        g->bloom_blocks = (uint64_t)header.num_bytes / LATH_BLOOM_BLOCK_BYTES;
}

static bool may_hold_plain(lath_pq_chunk_guide *g, const void *value, size_t size) {
    if (!g->sought_bloom) seek_bloom(g);
    uint64_t hash = lath_bloom_hash(value, size);
    uint8_t block[LATH_BLOOM_BLOCK_BYTES];
    return !g->bloom_blocks ||
           !read_within(g, g->bloom_offset + lath_bloom_block_of(hash, g->bloom_blocks) * sizeof block,
                        sizeof block, block) ||
           lath_bloom_block_may_hold(block, hash);
}

static bool may_hold_float(lath_pq_chunk_guide *g, double value) {
    return g->leaf->physical == LATH_PQ_DOUBLE ? may_hold_plain(g, &value, sizeof value)
                                               : may_hold_plain(g, &(float){(float)value}, sizeof(float));
}

/* A value that the column's type cannot hold is cut to one that it can, which at worst spares a chunk less.
 */
static bool may_hold(void *context, const lath_scalar *value) {
    lath_pq_chunk_guide *g = context;
    const lath_pq_leaf *leaf = g->leaf;
    if (lath_family_of(type_of(g)) == LATH_FAMILY_BYTES)
        return may_hold_plain(g, value->text.data, value->text.size);
    if (leaf->physical == LATH_PQ_INT32 || leaf->physical == LATH_PQ_INT64)
        return may_hold_plain(g, &value->number, leaf->width);
    if (leaf->physical == LATH_PQ_FLOAT || leaf->physical == LATH_PQ_DOUBLE) {
        int64_t rank = (int64_t)value->number.low;
        return rank == LATH_NAN_RANK || may_hold_float(g, lath_float_of_rank(rank)) ||
               (!rank && may_hold_float(g, -0.0));
    }
    uint8_t big_endian[sizeof(lath_wide)];
    if (!lath_type_is_decimal(type_of(g)) || !leaf->width || leaf->width > sizeof big_endian) return true;
    for (size_t i = 0; i < leaf->width; i++)
        big_endian[i] = ((const uint8_t *)&value->number)[leaf->width - 1 - i];
    return may_hold_plain(g, big_endian, leaf->width);
}

lath_contents lath_pq_chunk_contents(lath_pq_chunk_guide *g) {
    lath_contents contents = {0};
    if (!g->chunk) return contents;
    const lath_pq_column_metadata *meta = &g->chunk->meta_data;
    const lath_pq_statistics *s = &meta->statistics;
    bool may_be_cut = (s->has_is_min_value_exact && !s->is_min_value_exact) ||
                      (s->has_is_max_value_exact && !s->is_max_value_exact);
    if ((s->min_value.data || s->max_value.data) && has_stated_order(g)) {
        /* A decimal of any length would pass for another once shortened. */
        if (!may_be_cut || g->leaf->width || !lath_type_is_decimal(type_of(g)))
            add_bounds(g, s->min_value, s->max_value, &contents);
    } else if (has_signed_order(g)) add_bounds(g, s->min, s->max, &contents);
    add_counts(g, g->rows, s->has_null_count ? s->null_count : -1, s->has_nan_count ? s->nan_count : -1,
               &contents);
    contents.may_hold = meta->has_bloom_filter_offset ? may_hold : NULL;
    contents.context = g;
    return contents;
}

bool lath_pq_chunk_has_only_nulls(lath_pq_chunk_guide *g) {
    /* The count spares most chunks the reading of their bounds. */
    if (!g->chunk || g->chunk->meta_data.statistics.null_count != g->rows) return false;
    lath_contents contents = lath_pq_chunk_contents(g);
    return contents.lacks_others && contents.lacks_nans;
}

/* Page indexes. */

/* LATH_CORRUPT for one that is not there too. */
static lath_status read_struct(const lath_pq_chunk_guide *g, int64_t offset, int32_t size,
                               const lath_thrift_struct *layout, lath_arena *arena, void *out,
                               lath_error *err) {
    uint64_t end = g->footer->offset;
    if (offset <= 0 || size <= 0 || (uint64_t)offset > end || (uint64_t)size > end - (uint64_t)offset)
        return LATH_CORRUPT;
    uint8_t *bytes = lath_arena_alloc(arena, (size_t)size, 1);
    if (!bytes) return lath_fail_memory(err);
    LATH_TRY(lath_pq_read_exactly(g->input, (uint64_t)offset, (size_t)size, bytes, err));
    return lath_thrift_read(&(lath_thrift_input){bytes, bytes + size, .arena = arena}, layout, out, err);
}

static bool is_sound_index(const lath_pq_chunk_guide *g) {
    const lath_pq_column_index *index = &g->index;
    size_t count = g->page_count;
    bool sound = count && !g->pages[0].first_row_index && index->null_pages_count == count &&
                 index->min_values_count == count && index->max_values_count == count;
    for (size_t i = 0; sound && i < count; i++) sound = g->pages[i].first_row_index <= lath_pq_page_end(g, i);
    return sound;
}

lath_status lath_pq_read_page_index(lath_pq_chunk_guide *g, lath_arena *arena, lath_error *err) {
    const lath_pq_column_chunk *chunk = g->chunk;
    if (!chunk) return LATH_OK;
    lath_pq_offset_index offsets;
    lath_status status = read_struct(g, chunk->column_index_offset, chunk->column_index_length,
                                     &lath_pq_column_index_layout, arena, &g->index, err);
    if (status == LATH_OK)
        status = read_struct(g, chunk->offset_index_offset, chunk->offset_index_length,
                             &lath_pq_offset_index_layout, arena, &offsets, err);
    if (status != LATH_OK) return status == LATH_NO_MEMORY || status == LATH_IO ? status : LATH_OK;
    g->pages = offsets.page_locations;
    g->page_count = offsets.page_locations_count;
    if (!is_sound_index(g)) g->page_count = 0;
    return LATH_OK;
}

int64_t lath_pq_page_end(const lath_pq_chunk_guide *g, size_t page) {
    return page + 1 < g->page_count ? g->pages[page + 1].first_row_index : g->rows;
}

/* Writers have marked a page as null for want of bounds, so only its count of nulls is believed. */
lath_contents lath_pq_page_contents(const lath_pq_chunk_guide *g, size_t page) {
    const lath_pq_column_index *index = &g->index;
    lath_contents contents = {0};
    int64_t rows = lath_pq_page_end(g, page) - g->pages[page].first_row_index;
    int64_t nulls = index->null_counts_count == g->page_count ? index->null_counts[page] : -1;
    if (index->null_pages[page] && nulls != rows) return contents;
    if (!index->null_pages[page] && has_stated_order(g))
        add_bounds(g, index->min_values[page], index->max_values[page], &contents);
    add_counts(g, rows, nulls, index->nan_counts_count == g->page_count ? index->nan_counts[page] : -1,
               &contents);
    return contents;
}
