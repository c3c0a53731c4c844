#include "parquet/read/pages.h"

#include <inttypes.h>

enum { SHORT_CHUNK = 64 << 10, USUAL_HEADER = 1024 };

lath_status lath_pq_pages_start(lath_pq_pages *pages, lath_input *input, const lath_pq_footer *footer,
                                size_t group, size_t leaf, lath_error *err) {
    const lath_pq_column_chunk *chunk = &footer->metadata.row_groups[group].columns[leaf];
    const lath_pq_column_metadata *meta = &chunk->meta_data;
    const lath_pq_leaf *expected = &footer->schema.leaves[leaf];
    int64_t rows = footer->metadata.row_groups[group].num_rows;
    if (chunk->has_crypto_metadata)
        return lath_fail(err, LATH_UNSUPPORTED, "the column is encrypted, which lath does not support");
    if (chunk->file_path.size)
        return lath_fail(err, LATH_UNSUPPORTED, "the data lies in another file, \"%s\"",
                         lath_excerpt_bytes(chunk->file_path.data, chunk->file_path.size).text);
    if (!chunk->has_meta_data) return lath_fail(err, LATH_CORRUPT, "the chunk has no metadata");
    if (meta->type != (int32_t)expected->physical)
        return lath_fail(err, LATH_CORRUPT, "the chunk is %s, but the schema says %s",
                         lath_pq_physical_name(meta->type),
                         lath_pq_physical_name((int32_t)expected->physical));
    if (meta->num_values < rows || (meta->num_values > rows && !expected->node->repetition_level))
        return lath_fail(err, LATH_CORRUPT, "the chunk has %" PRId64 " values for %" PRId64 " rows",
                         meta->num_values, rows);

    /* Writers have got each of the offsets and the size wrong, so the earliest start counts, and the
     * number of values ends the chunk. */
    int64_t start = meta->data_page_offset;
    if (meta->dictionary_page_offset > 0 && (meta->dictionary_page_offset < start || start <= 0))
        start = meta->dictionary_page_offset;
    if (start <= 0 || (uint64_t)start > footer->offset)
        return lath_fail(err, LATH_CORRUPT, "the chunk starts at byte %" PRId64 ", outside the data", start);
    *pages = (lath_pq_pages){input,
                             (lath_codec)meta->codec,
                             (uint64_t)start,
                             footer->offset,
                             .entries_left = (uint64_t)meta->num_values,
                             .compresses_all = lath_pq_is_from_parquet_cpp(footer)};
    if ((uint64_t)meta->total_compressed_size <= SHORT_CHUNK)
        pages->short_end = LATH_MIN(pages->next + (uint64_t)meta->total_compressed_size, pages->end);
    return LATH_OK;
}

static size_t bytes_at_hand(const lath_pq_workspace *space, uint64_t offset) {
    uint64_t skipped = offset - space->stored_offset;
    return skipped < space->stored.size ? space->stored.size - (size_t)skipped : 0;
}

/* Gives `size` bytes of the file. If it has to read them, it takes those up to `ahead_end` too. */
static lath_status fetch(const lath_pq_pages *pages, lath_pq_workspace *space, uint64_t offset, size_t size,
                         uint64_t ahead_end, const uint8_t **out, lath_error *err) {
    if (LATH_MAX(size, 1) > bytes_at_hand(space, offset)) {
        size_t wanted = LATH_MAX(offset + size, ahead_end) - offset;
        LATH_TRY(lath_pq_renew(&space->stored, wanted, err));
        LATH_TRY(lath_pq_read_exactly(pages->input, offset, wanted, space->stored.data, err));
        space->stored.size = wanted;
        space->stored_offset = offset;
    }
    *out = space->stored.data + (offset - space->stored_offset);
    return LATH_OK;
}

/* A header has no size and no bound, so the window grows until it holds one. */
static lath_status read_header(lath_pq_pages *pages, lath_pq_workspace *space, lath_pq_page *page,
                               lath_error *err) {
    const uint8_t *window = pages->peek;
    for (size_t size = pages->peeked;;) {
        if (size) {
            lath_thrift_input thrift = {.at = window, .end = window + size};
            lath_status status = lath_thrift_read(&thrift, &lath_pq_page_header_layout, &page->header, err);
            page->offset = pages->next + (uint64_t)(thrift.at - window);
            if (status == LATH_OK) return LATH_OK;
            if (!thrift.ran_out) {
                lath_error_prefix(err, "the page header at byte %" PRIu64 " is damaged: ", pages->next);
                return status;
            }
        }
        if (size == pages->end - pages->next)
            return lath_fail(err, LATH_CORRUPT,
                             "the pages run into the footer before the chunk's last value");
        size_t at_hand = bytes_at_hand(space, pages->next);
        size_t usual = pages->short_end > pages->next ? pages->short_end - pages->next : USUAL_HEADER;
        size = at_hand > size ? at_hand : LATH_MAX(8 * size, usual);
        size = LATH_MIN(size, pages->end - pages->next);
        LATH_TRY(fetch(pages, space, pages->next, size, 0, &window, err));
    }
}

/* Fills in what the kinds of header have in common. */
static bool is_sound(lath_pq_page *page, uint64_t end) {
    const lath_pq_page_header *header = &page->header;
    const lath_pq_data_page_header_v2 *v2 = &header->data_page_header_v2;
    int32_t entries = 0;
    bool sound = header->compressed_page_size >= 0 && header->uncompressed_page_size >= 0 &&
                 (uint64_t)header->compressed_page_size <= end - page->offset;
    if (header->type == LATH_PQ_DICTIONARY_PAGE) {
        entries = header->dictionary_page_header.num_values;
        page->encoding = header->dictionary_page_header.encoding;
        sound &= header->has_dictionary_page_header;
    } else if (header->type == LATH_PQ_DATA_PAGE) {
        entries = header->data_page_header.num_values;
        page->encoding = header->data_page_header.encoding;
        sound &= header->has_data_page_header;
    } else if (header->type == LATH_PQ_DATA_PAGE_V2) {
        entries = v2->num_values;
        page->encoding = v2->encoding;
        sound &= header->has_data_page_header_v2 && v2->repetition_levels_byte_length >= 0 &&
                 v2->definition_levels_byte_length >= 0 &&
                 (int64_t)v2->repetition_levels_byte_length + v2->definition_levels_byte_length <=
                     LATH_MIN(header->compressed_page_size, header->uncompressed_page_size);
    }
    page->entries = (size_t)entries;
    return sound && entries >= 0;
}

lath_status lath_pq_pages_next(lath_pq_pages *pages, lath_pq_workspace *space, lath_pq_page *page,
                               lath_error *err) {
    if (!pages->entries_left)
        return lath_fail(err, LATH_CORRUPT, "the chunk has fewer rows than its row group");
    do {
        LATH_TRY(read_header(pages, space, page, err));
        if (!is_sound(page, pages->end))
            return lath_fail(err, LATH_CORRUPT, "the page header at byte %" PRIu64 " has impossible sizes",
                             pages->next);
        pages->next = page->offset + (uint64_t)page->header.compressed_page_size;
        pages->peeked = 0;
        if (page->header.type != LATH_PQ_DICTIONARY_PAGE) continue;
        if (pages->dictionary.offset)
            return lath_fail(err, LATH_CORRUPT, "the chunk has a second dictionary");
        if (pages->has_given_page)
            return lath_fail(err, LATH_CORRUPT, "the chunk has a dictionary after its first values");
        pages->dictionary = *page;
    } while (!page->entries || page->header.type == LATH_PQ_DICTIONARY_PAGE);
    if (page->entries > pages->entries_left)
        return lath_fail(err, LATH_CORRUPT, "the pages hold more values than the chunk");
    pages->entries_left -= page->entries;
    pages->has_given_page = true;
    return LATH_OK;
}

/* The next header comes along with a body, which saves a read. */
static size_t bytes_ahead(const lath_pq_pages *pages, uint64_t body_end) {
    return body_end == pages->next ? LATH_MIN(sizeof pages->peek, pages->end - pages->next) : 0;
}

/* `ahead` bytes follow the body. */
static lath_status accept_stored(lath_pq_pages *pages, const lath_pq_page *page, const uint8_t *stored,
                                 size_t ahead, lath_error *err) {
    size_t size = (size_t)page->header.compressed_page_size;
    if (ahead) memcpy(pages->peek, stored + size, pages->peeked = ahead);
    if (page->header.has_crc && lath_crc32(stored, size) != (uint32_t)page->header.crc)
        return lath_fail(err, LATH_CORRUPT, "the page at byte %" PRIu64 " does not match its checksum",
                         page->offset);
    return LATH_OK;
}

static lath_status read_uncompressed(lath_pq_pages *pages, const lath_pq_page *page, size_t ahead,
                                     lath_buffer *out, lath_error *err) {
    size_t size = (size_t)page->header.compressed_page_size;
    LATH_TRY(lath_pq_renew(out, size + ahead, err));
    LATH_TRY(lath_pq_read_exactly(pages->input, page->offset, size + ahead, out->data, err));
    out->size = size;
    return accept_stored(pages, page, out->data, ahead, err);
}

/* A V2 page may do without the chunk's codec, and then has only one size. */
static lath_codec codec_of(const lath_pq_pages *pages, const lath_pq_page_header *header) {
    const lath_pq_data_page_header_v2 *v2 = &header->data_page_header_v2;
    bool is_bare = header->type == LATH_PQ_DATA_PAGE_V2 && v2->has_is_compressed && !v2->is_compressed &&
                   header->compressed_page_size == header->uncompressed_page_size;
    return is_bare && !pages->compresses_all ? LATH_CODEC_NONE : pages->codec;
}

lath_status lath_pq_pages_load(lath_pq_pages *pages, lath_pq_workspace *space, const lath_pq_page *page,
                               lath_buffer *out, lath_error *err) {
    const lath_pq_data_page_header_v2 *v2 = &page->header.data_page_header_v2;
    bool is_v2 = page->header.type == LATH_PQ_DATA_PAGE_V2;
    lath_codec codec = codec_of(pages, &page->header);
    size_t stored_size = (size_t)page->header.compressed_page_size;
    size_t ahead = bytes_ahead(pages, page->offset + stored_size);
    if (codec == LATH_CODEC_NONE && bytes_at_hand(space, page->offset) < stored_size)
        return read_uncompressed(pages, page, ahead, out, err);

    const uint8_t *stored;
    LATH_TRY(
        fetch(pages, space, page->offset, stored_size, page->offset + stored_size + ahead, &stored, err));
    ahead = LATH_MIN(ahead, bytes_at_hand(space, page->offset + stored_size));
    LATH_TRY(accept_stored(pages, page, stored, ahead, err));
    size_t size = codec == LATH_CODEC_NONE ? stored_size : (size_t)page->header.uncompressed_page_size;
    size_t levels =
        is_v2 ? (size_t)v2->repetition_levels_byte_length + (size_t)v2->definition_levels_byte_length : 0;
    LATH_TRY(lath_pq_renew(out, size, err));
    memcpy(out->data, stored, levels);
    out->size = size;
    if (size == levels) return LATH_OK; /* there may be no stream at all */
    LATH_TRY(lath_decompress(&space->codecs, codec, stored + levels, stored_size - levels, out->data + levels,
                             size - levels, err));
    lath_pq_free_if_huge(&space->stored);
    return LATH_OK;
}
