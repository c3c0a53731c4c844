#include "parquet/read/leaf.h"

#include "kernels/bitmap.h"

lath_status lath_pq_leaf_aim(lath_pq_leaf_reader *r, size_t leaf, lath_pq_setting setting, lath_error *err) {
    r->file = setting.file;
    r->shelves = setting.shares ? &r->file->shelves[leaf] : NULL;
    r->leaf = r->decoder.leaf = &r->file->footer.schema.leaves[leaf];
    r->space = r->decoder.space = setting.space;
    r->levels.node = r->leaf->node;
    r->group = SIZE_MAX;
    r->conversion = (lath_pq_conversion){r->leaf, .drops_nanoseconds = r->file->drops_nanoseconds};
    return lath_pq_values_aim(&r->values, &r->decoder, &r->conversion, setting.forms, err);
}

void lath_pq_leaf_free(lath_pq_leaf_reader *r) {
    lath_buffer_free(&r->body);
    lath_buffer_free(&r->validity);
    lath_buffer_free(&r->bools);
    lath_buffer_free(&r->levels.ahead);
    lath_pq_held_page_free(&r->own_dictionary);
    lath_pq_decoder_free(&r->decoder);
    lath_pq_values_free(&r->values);
}

static bool is_repeated(const lath_pq_leaf_reader *r) { return r->leaf->node->repetition_level > 0; }
static bool is_nested(const lath_pq_leaf_reader *r) { return r->leaf->path_count > 1 || is_repeated(r); }
static bool is_always_null(const lath_pq_leaf_reader *r) {
    return r->leaf->node->field->type.id == LATH_TYPE_NULL;
}

/* Pages. */

/* Readers that share are many, and Arrow C++ makes dictionaries of just over half a huge page. So theirs get
 * no more memory than they need. */
static lath_status load_page(lath_pq_leaf_reader *r, const lath_pq_page *page, lath_buffer *out,
                             lath_error *err) {
    size_t size = (size_t)page->header.uncompressed_page_size;
    if (r->shelves && size > out->capacity) LATH_TRY(lath_buffer_replace(out, lath_pq_with_slack(size), err));
    return lath_pq_pages_load(&r->pages, r->space, page, out, err);
}

static lath_status decode_dictionary(lath_pq_leaf_reader *r, lath_pq_held_page *out, lath_error *err) {
    const lath_pq_page *page = &r->pages.dictionary;
    LATH_TRY(lath_pq_values_aim(&out->values, &r->decoder, &r->conversion, 0, err));
    lath_buffer *body = lath_pq_values_lie_in_page(&out->values) ? &out->body : &r->space->dictionary_page;
    if (page->encoding != LATH_PQ_PLAIN && page->encoding != LATH_PQ_PLAIN_DICTIONARY)
        return lath_fail(err, LATH_UNSUPPORTED, "encoding %d (%s) is not supported for a dictionary",
                         page->encoding, lath_pq_encoding_name(page->encoding));
    LATH_TRY(load_page(r, page, body, err));
    size_t least_bits = r->leaf->physical == LATH_PQ_BOOLEAN ? 1 : 8 * (r->leaf->width ? r->leaf->width : 4);
    if (page->entries > 8 * body->size / least_bits)
        return lath_fail(err, LATH_CORRUPT, "a dictionary of %zu bytes claims %zu entries", body->size,
                         page->entries);
    lath_pq_decoder_reset(&r->decoder, LATH_PQ_PLAIN, body->data, body->size, false);
    LATH_TRY(lath_pq_values_add(&out->values, page->entries, NULL, err));
    LATH_TRY(lath_pq_values_finish(&out->values, NULL, page->entries, &out->dictionary, err));
    out->longest_entry = out->values.width ? 0 : lath_texts()->longest(out->dictionary.values, page->entries);
    return LATH_OK;
}

static lath_status fill_dictionary(void *context, lath_pq_held_page *out, lath_error *err) {
    static _Atomic uint64_t last_id;
    lath_pq_leaf_reader *r = context;
    /* The page's own size bounds a dictionary. */
    size_t batch_limit = r->space->batch_limit;
    r->space->batch_limit = SIZE_MAX;
    lath_status status = decode_dictionary(r, out, err);
    r->space->batch_limit = batch_limit;
    lath_pq_free_if_huge(&r->space->dictionary_page);
    out->dictionary.dictionary_id = ++last_id;
    out->int96_seen = r->conversion.int96_seen;
    return status;
}

static lath_status load_dictionary(lath_pq_leaf_reader *r, lath_error *err) {
    if (!r->shelves) LATH_TRY(fill_dictionary(r, &r->own_dictionary, err));
    else
        LATH_TRY(lath_pq_shelf_take(&r->shelves->dictionaries, r->group, r->pages.dictionary.offset,
                                    fill_dictionary, r, &r->shared_dictionary, err));
    const lath_pq_held_page *held = r->shelves ? &r->shared_dictionary->held : &r->own_dictionary;
    r->dictionary = held->dictionary;
    r->values.longest_entry = held->longest_entry;
    r->conversion.int96_seen |= held->int96_seen;
    return LATH_OK;
}

/* Writers do not go back to a dictionary that they have given up, so the next group's may take its memory. */
static void drop_unused_dictionary(lath_pq_leaf_reader *r) {
    if (!r->shared_dictionary || r->decoder.encoding == LATH_PQ_RLE_DICTIONARY) return;
    lath_pq_shelf_return(&r->shelves->dictionaries, &r->shared_dictionary);
    r->dictionary = (lath_column){0};
}

static lath_status fill_page(void *context, lath_pq_held_page *out, lath_error *err) {
    lath_pq_leaf_reader *r = context;
    return load_page(r, &r->page, &out->body, err);
}

static lath_status load_body(lath_pq_leaf_reader *r, lath_buffer **body, lath_error *err) {
    *body = &r->body;
    if (r->page.entries <= r->space->own_entries || lath_pq_levels_change_body(&r->levels, &r->page))
        return load_page(r, &r->page, &r->body, err);
    LATH_TRY(
        lath_pq_shelf_take(&r->shelves->pages, r->group, r->page.offset, fill_page, r, &r->shared_page, err));
    *body = &r->shared_page->held.body;
    return LATH_OK;
}

/* The stride of split streams is taken from their size, so spare bytes would shift every value. */
static lath_status check_split_size(const lath_pq_leaf_reader *r, size_t size, lath_error *err) {
    lath_pq_page_levels levels = r->levels;
    size_t values;
    LATH_TRY(lath_pq_levels_skip(&levels, r->page.entries, &values, err));
    if (!values || !r->leaf->width || values * r->leaf->width == size) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "a BYTE_STREAM_SPLIT page has %zu bytes for %zu values", size,
                     values);
}

/* Loads the page whose header was just read. The dictionary waits for the first page that needs it, except
 * that whoever reads the start of the chunk verifies it. */
static lath_status open_page(lath_pq_leaf_reader *r, lath_error *err) {
    bool indexed = r->page.encoding == LATH_PQ_RLE_DICTIONARY || r->page.encoding == LATH_PQ_PLAIN_DICTIONARY;
    if ((indexed || !r->row) && r->pages.dictionary.offset && !r->dictionary.dictionary_id &&
        !is_always_null(r))
        LATH_TRY(load_dictionary(r, err));
    size_t levels_size;
    lath_buffer *body;
    LATH_TRY(load_body(r, &body, err));
    LATH_TRY(lath_pq_levels_start(&r->levels, &r->page, body, &levels_size, err));
    lath_pq_decoder_reset(&r->decoder, r->page.encoding, body->data + levels_size, body->size - levels_size,
                          body != &r->body);
    if (!r->file->carries_prefixes) r->decoder.previous_size = 0;
    r->page_rows = 0;
    bool is_split = r->page.encoding == LATH_PQ_BYTE_STREAM_SPLIT;
    return is_split ? check_split_size(r, body->size - levels_size, err) : LATH_OK;
}

static lath_status pass_entries(lath_pq_leaf_reader *r, size_t *rows, lath_pq_workspace *keep,
                                size_t *entries, lath_error *err) {
    size_t wanted = *rows;
    LATH_TRY(lath_pq_levels_pass(&r->levels, rows, keep, entries, err));
    r->page_rows += wanted - *rows;
    if (!r->levels.left && is_repeated(r)) lath_pq_note_page_rows(r->file, r->page.offset, r->page_rows);
    return LATH_OK;
}

/* The last row of a list may go on in the next page. */
static bool needs_next_page(const lath_pq_leaf_reader *r, size_t rows) {
    return !r->levels.left && (rows || (is_repeated(r) && r->pages.entries_left));
}

/* Skipping. */

static bool must_decode(const lath_pq_leaf_reader *r) {
    return r->file->carries_prefixes && r->page.encoding == LATH_PQ_DELTA_BYTE_ARRAY;
}

/* The rows that start in the next page, if they can be told without decompressing it; else UINT64_MAX.
 * The count in a V2 header is no help, because writers have put the number of values there. */
static lath_status count_page_rows(lath_pq_leaf_reader *r, uint64_t *count, lath_error *err) {
    *count = is_repeated(r) ? lath_pq_recall_page_rows(r->file, r->page.offset) : r->page.entries;
    if (*count != UINT64_MAX || r->page.header.type != LATH_PQ_DATA_PAGE_V2) return LATH_OK;
    const lath_pq_data_page_header_v2 *v2 = &r->page.header.data_page_header_v2;
    size_t size = (size_t)v2->repetition_levels_byte_length + (size_t)v2->definition_levels_byte_length;
    size_t rows = SIZE_MAX, entries;
    LATH_TRY(lath_pq_renew(&r->body, size, err));
    LATH_TRY(lath_pq_read_exactly(r->pages.input, r->page.offset, size, r->body.data, err));
    LATH_TRY(lath_pq_levels_start(&r->levels, &r->page, &r->body, &size, err));
    LATH_TRY(lath_pq_levels_pass(&r->levels, &rows, NULL, &entries, err));
    *count = SIZE_MAX - rows;
    return LATH_OK;
}

static lath_status skip_in_page(lath_pq_leaf_reader *r, size_t *rows, lath_error *err) {
    size_t entries, values;
    LATH_TRY(pass_entries(r, rows, NULL, &entries, err));
    if (!r->levels.left && !must_decode(r)) return LATH_OK;
    LATH_TRY(lath_pq_levels_skip(&r->levels, entries, &values, err));
    if (!values || is_always_null(r)) return LATH_OK;
    LATH_TRY(lath_pq_decoder_start(&r->decoder, err));
    return lath_pq_decoder_skip(&r->decoder, values, err);
}

static lath_status skip_rows(lath_pq_leaf_reader *r, size_t rows, lath_error *err) {
    if (r->levels.left) LATH_TRY(skip_in_page(r, &rows, err));
    while (needs_next_page(r, rows)) {
        uint64_t page_rows;
        LATH_TRY(lath_pq_pages_next(&r->pages, r->space, &r->page, err));
        LATH_TRY(count_page_rows(r, &page_rows, err));
        if (page_rows <= rows && !must_decode(r)) {
            rows -= page_rows;
            continue;
        }
        LATH_TRY(open_page(r, err));
        LATH_TRY(skip_in_page(r, &rows, err));
    }
    return LATH_OK;
}

static lath_status seek(lath_pq_leaf_reader *r, size_t group, uint64_t row, lath_error *err) {
    if (group != r->group || row < r->row) {
        size_t leaf = (size_t)(r->leaf - r->file->footer.schema.leaves);
        LATH_TRY(lath_pq_pages_start(&r->pages, r->file->input, &r->file->footer, group, leaf, err));
        if (group != r->group) r->dictionary = (lath_column){0};
        r->group = group;
        r->row = r->levels.left = r->decoder.previous_size = 0;
    }
    size_t distance = row - r->row;
    r->row = row;
    return distance ? skip_rows(r, distance, err) : LATH_OK;
}

/* Reading. */

/* `done` is the batch's entries so far. */
static lath_status read_definitions(lath_pq_leaf_reader *r, size_t done, size_t entries, size_t *values,
                                    lath_error *err) {
    lath_buffer *levels = &r->space->definition;
    *values = entries;
    if (!r->leaf->node->definition_level) return LATH_OK;
    if (!is_nested(r))
        return lath_pq_levels_read_bits(&r->levels, entries, r->validity.data, done, values, err);
    LATH_TRY(lath_buffer_reserve(levels, entries, err));
    levels->size += entries;
    return lath_pq_levels_read(&r->levels, entries, levels->data + done, values, err);
}

static lath_status read_entries(lath_pq_leaf_reader *r, size_t rows, size_t *done, lath_error *err) {
    *done = 0;
    do {
        if (!r->levels.left) {
            LATH_TRY(lath_pq_values_leave_page(&r->values, err));
            LATH_TRY(lath_pq_pages_next(&r->pages, r->space, &r->page, err));
            LATH_TRY(open_page(r, err));
        }
        size_t entries, values;
        LATH_TRY(pass_entries(r, &rows, r->space, &entries, err));
        LATH_TRY(read_definitions(r, *done, entries, &values, err));
        *done += entries;
        if (is_always_null(r)) continue;
        bool indexed = r->decoder.encoding == LATH_PQ_RLE_DICTIONARY;
        LATH_TRY(lath_pq_values_add(&r->values, values, indexed ? &r->dictionary : NULL, err));
    } while (needs_next_page(r, rows));
    return LATH_OK;
}

static lath_status make_column(lath_pq_leaf_reader *r, size_t rows, lath_column *out, lath_error *err) {
    if (is_always_null(r)) {
        *out = (lath_column){.length = rows, .null_count = rows};
        return LATH_OK;
    }
    LATH_TRY(lath_pq_values_finish(&r->values, r->validity.data, rows, out, err));
    out->null_count = rows - r->values.count;
    out->validity = out->null_count ? r->validity.data : NULL;
    if (r->leaf->physical != LATH_PQ_BOOLEAN) return LATH_OK;
    LATH_TRY(lath_pq_renew(&r->bools, lath_bitmap_bytes(rows), err));
    lath_bitmap_append_bools(r->bools.data, 0, out->values, rows);
    out->values = r->bools.data;
    return LATH_OK;
}

static lath_status read_rows(lath_pq_leaf_reader *r, size_t rows, lath_column *out,
                             lath_level_entries *entries, lath_error *err) {
    lath_pq_workspace *space = r->space;
    space->definition.size = space->repetition.size = 0;
    lath_pq_values_clear(&r->values);
    LATH_TRY(lath_pq_renew(&r->validity, lath_bitmap_bytes(rows), err));
    LATH_TRY(read_entries(r, rows, &entries->count, err));
    r->row += rows;
    if (r->row == (uint64_t)r->file->footer.metadata.row_groups[r->group].num_rows && r->levels.left)
        return lath_fail(err, LATH_CORRUPT, "the chunk has more rows than its row group");
    if (!is_nested(r) || !r->leaf->node->definition_level) return make_column(r, rows, out, err);

    entries->definition = space->definition.data;
    entries->repetition = is_repeated(r) ? space->repetition.data : NULL;
    if (entries->repetition && entries->repetition[0])
        return lath_fail(err, LATH_CORRUPT, "the chunk starts in the middle of a row");
    size_t nulls;
    LATH_TRY(lath_pq_renew(&r->validity, lath_bitmap_bytes(entries->count), err));
    rows = lath_levels()->validity(*entries, lath_pq_levels_of(r->leaf->node), r->validity.data, &nulls);
    return make_column(r, rows, out, err);
}

lath_status lath_pq_leaf_read(lath_pq_leaf_reader *r, size_t group, uint64_t first, size_t rows,
                              lath_column *out, lath_level_entries *entries, lath_error *err) {
    drop_unused_dictionary(r);
    lath_status status = seek(r, group, first, err);
    if (status == LATH_OK) status = read_rows(r, rows, out, entries, err);
    if (status != LATH_OK) r->row = UINT64_MAX;
    return status;
}
