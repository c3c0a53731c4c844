#include "parquet/write/chunk.h"

#include "parquet/bloom.h"
#include "parquet/write/encodings.h"

enum {
    PAGE_ROWS = 32 << 10,
    PAGE_BYTES = LATH_VARIETY_SAMPLE_BYTES,
};

void lath_chunk_clear(lath_chunk *chunk) {
    for (size_t i = 0; i < lath_chunk_part_count(chunk); i++) lath_buffer_free(lath_chunk_parts(chunk) + i);
    if (chunk->parts.size) lath_buffer_free(&chunk->bytes); /* which was taken too */
    chunk->parts.size = chunk->bytes.size = chunk->pages.size = chunk->hashes.size = chunk->bloom.size = 0;
    chunk->stored_bytes = chunk->dictionary_bytes = chunk->uncompressed_bytes = chunk->text_bytes = 0;
    chunk->dictionary_entries = 0;
}

void lath_chunk_free(lath_chunk *chunk) {
    lath_chunk_clear(chunk);
    lath_buffer_free(&chunk->parts);
    lath_buffer_free(&chunk->bytes);
    lath_buffer_free(&chunk->pages);
    lath_buffer_free(&chunk->hashes);
    lath_buffer_free(&chunk->bloom);
}

/* Many bytes are not copied: their buffer changes hands. */
static lath_status take_bytes(lath_chunk *chunk, lath_buffer *bytes, lath_error *err) {
    enum { MANY_BYTES = 1 << 20 };
    if (bytes->size < MANY_BYTES) return lath_buffer_append(&chunk->bytes, bytes->data, bytes->size, err);
    LATH_TRY(lath_buffer_append(&chunk->parts, &chunk->bytes, sizeof chunk->bytes, err));
    chunk->bytes = *bytes;
    *bytes = (lath_buffer){0};
    return LATH_OK;
}

lath_status lath_chunk_take(lath_chunk *chunk, lath_chunk *other, lath_error *err) {
    chunk->stored_bytes += other->stored_bytes;
    chunk->uncompressed_bytes += other->uncompressed_bytes;
    chunk->text_bytes += other->text_bytes;
    LATH_TRY(take_bytes(chunk, &other->bytes, err));
    LATH_TRY(lath_buffer_append(&chunk->pages, other->pages.data, other->pages.size, err));
    return lath_buffer_append(&chunk->hashes, other->hashes.data, other->hashes.size, err);
}

void lath_chunk_encoder_free(lath_chunk_encoder *encoder) {
    lath_dictionary_free(&encoder->dictionary);
    lath_codec_context_free(&encoder->codec);
    lath_buffer_free(&encoder->body);
    lath_buffer_free(&encoder->header);
    lath_buffer_free(&encoder->scratch);
}

/* Pages */

typedef struct job {
    lath_chunk_encoder *encoder;
    const lath_leaf_plan *leaf;
    lath_stage *stage;
    lath_chunk *chunk;
    lath_error *err;
} job;

static lath_status page_too_large(lath_error *err) {
    return lath_fail(err, LATH_UNSUPPORTED, "a row or a dictionary passes the 2 GiB that a page can hold");
}

/* Compresses the encoder's body straight into the chunk, behind room for a header as long as the last one.
 * The bytes are moved only if the completed header has another length. */
static lath_status store_page(const job *j, lath_pq_page_header header) {
    lath_chunk_encoder *encoder = j->encoder;
    lath_buffer *body = &encoder->body, *written = &encoder->header, *out = &j->chunk->bytes;
    if (body->size > INT32_MAX) return page_too_large(j->err);
    size_t start = out->size, room = written->size;
    LATH_TRY(lath_buffer_reserve(out, room, j->err));
    out->size += room;
    encoder->codec.has_own_checksum = true;
    /* Prices share five or six bytes with others of the same cents, and then shrink by a quarter more. */
    encoder->codec.seeks_short_repeats = j->leaf->is_number && header.has_data_page_header &&
                                         header.data_page_header.encoding == LATH_PQ_PLAIN;
    LATH_TRY(lath_compress(&encoder->codec, encoder->plan->codec, encoder->plan->level, body->data,
                           body->size, out, j->err));
    size_t size = out->size - start - room;
    if (size > INT32_MAX - LATH_PADDING) return page_too_large(j->err); /* leaves room for a header */
    header.uncompressed_page_size = (int32_t)body->size;
    header.compressed_page_size = (int32_t)size;
    header.crc = (int32_t)lath_crc32(out->data + start + room, size);
    header.has_crc = true;
    written->size = 0;
    LATH_TRY(lath_thrift_write(&lath_pq_page_header_layout, &header, written, j->err));
    LATH_TRY(lath_buffer_reserve(out, written->size, j->err));
    uint8_t *page = out->data + start;
    if (written->size != room) memmove(page + written->size, page + room, size);
    memcpy(page, written->data, written->size);
    out->size = start + written->size + size;
    j->chunk->stored_bytes += written->size + size;
    j->chunk->uncompressed_bytes += written->size + body->size;
    return LATH_OK;
}

static lath_status add_hashes(const job *j, const lath_stage *stage, size_t first, size_t count) {
    const lath_leaf_plan *leaf = j->leaf;
    if (!leaf->has_bloom) return LATH_OK;
    lath_buffer *hashes = &j->chunk->hashes;
    LATH_TRY(lath_buffer_reserve(hashes, count * sizeof(uint64_t), j->err));
    for (size_t i = first; i < first + count; i++, hashes->size += sizeof(uint64_t)) {
        uint8_t number[sizeof(uint64_t)];
        lath_bytes value = {number, leaf->width};
        if (leaf->is_number) lath_stage_expand(stage, leaf, lath_stage_number(stage, i), 1, number);
        else value = lath_stage_text(stage, leaf, i);
        lath_store64(hashes->data + hashes->size, lath_bloom_hash(value.data, value.size));
    }
    return LATH_OK;
}

static lath_status add_dictionary_page(const job *j) {
    lath_chunk_encoder *encoder = j->encoder;
    const lath_stage *entries = &encoder->dictionary.entries;
    size_t count = entries->size.values;
    encoder->body.size = 0;
    LATH_TRY(lath_encode_values(LATH_PQ_PLAIN, j->leaf, entries, 0, count, &encoder->scratch, &encoder->body,
                                j->err));
    LATH_TRY(store_page(j, (lath_pq_page_header){.type = LATH_PQ_DICTIONARY_PAGE,
                                                 .dictionary_page_header = {(int32_t)count, LATH_PQ_PLAIN},
                                                 .has_dictionary_page_header = true}));
    j->chunk->dictionary_bytes = j->chunk->stored_bytes;
    j->chunk->dictionary_entries = count;
    return add_hashes(j, entries, 0, count);
}

/* A codec that codes bytes by their frequency does best where no id straddles two of them. */
static unsigned stored_id_width(const lath_chunk_encoder *encoder) {
    lath_codec codec = encoder->plan->codec;
    unsigned width = lath_id_width(encoder->dictionary.entries.size.values);
    bool counts_bytes = codec == LATH_CODEC_ZSTD || codec == LATH_CODEC_GZIP || codec == LATH_CODEC_BROTLI;
    return counts_bytes && width < 8 ? 1U << lath_bit_width(width - 1) : width;
}

/* Appends the value section to the body, and finds the page's bounds. */
static lath_status add_values(const job *j, size_t first, size_t count, lath_page_summary *page) {
    lath_chunk_encoder *encoder = j->encoder;
    lath_dictionary *dictionary = &encoder->dictionary;
    if (page->encoding == LATH_PQ_RLE_DICTIONARY) {
        const uint32_t *ids;
        unsigned width = stored_id_width(encoder);
        LATH_TRY(lath_dictionary_ids(dictionary, j->stage, first, count, &ids, j->err));
        LATH_TRY(lath_encode_ids(ids, count, width, &encoder->body, j->err));
        if (!j->leaf->is_number && dictionary->entries.size.values < count)
            return lath_bounds_of_ids(j->leaf, &dictionary->entries, ids, count, &encoder->scratch,
                                      &page->bounds, j->err);
    } else {
        LATH_TRY(lath_encode_values(page->encoding, j->leaf, j->stage, first, count, &encoder->scratch,
                                    &encoder->body, j->err));
        LATH_TRY(add_hashes(j, j->stage, first, count));
    }
    page->bounds = lath_bounds_of(j->leaf, j->stage, first, count);
    return LATH_OK;
}

static lath_status add_data_page(const job *j, lath_pq_encoding encoding, lath_stage_range range) {
    lath_chunk_encoder *encoder = j->encoder;
    size_t first = range.first.values, count = range.size.values, start = j->chunk->stored_bytes;
    if (range.size.entries > INT32_MAX) return page_too_large(j->err);
    lath_page_summary page = {.size = range.size, .encoding = encoding};
    encoder->body.size = 0;
    LATH_TRY(lath_encode_levels(j->leaf, j->stage, range, &encoder->scratch, &encoder->body, j->err));
    LATH_TRY(add_values(j, first, count, &page));
    lath_pq_data_page_header header = {(int32_t)range.size.entries, (int32_t)encoding, LATH_PQ_RLE,
                                       LATH_PQ_RLE};
    LATH_TRY(store_page(j, (lath_pq_page_header){.type = LATH_PQ_DATA_PAGE,
                                                 .data_page_header = header,
                                                 .has_data_page_header = true}));
    if (j->leaf->physical == LATH_PQ_BYTE_ARRAY)
        j->chunk->text_bytes += lath_stage_offset(j->stage, first + count) -
                                lath_stage_offset(j->stage, first) - count * lath_leaf_prefix(j->leaf);
    page.stored_bytes = j->chunk->stored_bytes - start;
    return lath_buffer_append(&j->chunk->pages, &page, sizeof page, j->err);
}

/* Says in `*done` how far it came: to the end, unless it is to leave a last page that is not full. */
static lath_status add_data_pages(const job *j, lath_pq_encoding encoding, bool only_full,
                                  lath_stage_mark *done) {
    for (*done = (lath_stage_mark){0}; done->rows < j->stage->size.rows;) {
        size_t values = encoding == LATH_PQ_RLE_DICTIONARY
                            ? PAGE_BYTES / sizeof(uint32_t)
                            : lath_stage_values_filling(j->stage, j->leaf, done->values, PAGE_BYTES);
        lath_stage_range range = lath_stage_cut(j->stage, j->leaf, *done, PAGE_ROWS, values);
        if (only_full && range.size.rows < PAGE_ROWS && range.size.values < values) break;
        LATH_TRY(add_data_page(j, encoding, range));
        *done = lath_stage_range_end(range);
    }
    return LATH_OK;
}

/* Choosing the encoding */

typedef struct choice {
    lath_pq_encoding encoding;
    size_t bytes; /* before compression */
} choice;

static lath_status estimate_delta_bytes(const job *j, size_t *bytes) {
    enum { WINDOWS = 4, WINDOW = 513 }; /* a first value and whole blocks */
    size_t count = j->stage->size.values, windows = count > WINDOWS * WINDOW ? WINDOWS : 1;
    size_t window = windows > 1 ? WINDOW : count;
    lath_buffer *sample = &j->encoder->body;
    sample->size = 0;
    for (size_t i = 0; i < windows; i++)
        LATH_TRY(lath_encode_values(LATH_PQ_DELTA_BINARY_PACKED, j->leaf, j->stage, i * (count / windows),
                                    window, &j->encoder->scratch, sample, j->err));
    *bytes = sample->size * count / (windows * window);
    return LATH_OK;
}

static size_t clearly_below(size_t bytes) { return bytes - bytes / 5; }

static bool wants_dictionary(const lath_leaf_plan *leaf) {
    return leaf->has_encoding && leaf->encoding == LATH_PQ_RLE_DICTIONARY;
}

static lath_status choose_without_dictionary(const job *j, choice *out) {
    const lath_leaf_plan *leaf = j->leaf;
    size_t count = j->stage->size.values, delta_bytes;
    *out = (choice){LATH_PQ_PLAIN, leaf->is_number ? count * leaf->width : j->stage->bytes.size};
    if (leaf->has_encoding && !wants_dictionary(leaf)) out->encoding = leaf->encoding;
    if (leaf->has_encoding || j->encoder->plan->compat || !count || !lath_leaf_is_integer(leaf))
        return LATH_OK;
    LATH_TRY(estimate_delta_bytes(j, &delta_bytes));
    if (delta_bytes < clearly_below(out->bytes)) *out = (choice){LATH_PQ_DELTA_BINARY_PACKED, delta_bytes};
    return LATH_OK;
}

/* Builds the dictionary if it is chosen. */
static lath_status choose(const job *j, lath_pq_encoding *encoding) {
    const lath_leaf_plan *leaf = j->leaf;
    choice other;
    LATH_TRY(choose_without_dictionary(j, &other));
    *encoding = other.encoding;
    bool is_open = leaf->has_encoding ? wants_dictionary(leaf) : leaf->physical != LATH_PQ_BOOLEAN;
    if (!is_open || j->chunk->pages.size || !j->stage->size.values) return LATH_OK;
    /* A codec finds many of the repeats in PLAIN values, and none in deltas. */
    size_t budget = wants_dictionary(leaf)            ? SIZE_MAX
                    : other.encoding == LATH_PQ_PLAIN ? clearly_below(other.bytes)
                                                      : other.bytes + other.bytes / 4;
    bool built;
    LATH_TRY(lath_dictionary_build(&j->encoder->dictionary, leaf, j->stage, budget, &built, j->err));
    if (built) *encoding = LATH_PQ_RLE_DICTIONARY;
    return LATH_OK;
}

static lath_status can_spill(const job *j, size_t most_waiting, bool *out) {
    lath_stage *stage = j->stage;
    const lath_leaf_plan *leaf = j->leaf;
    *out = leaf->has_encoding ? !wants_dictionary(leaf)
                              : j->chunk->pages.size || stage->bytes.size > most_waiting;
    if (*out || leaf->has_encoding || stage->has_repeats) return LATH_OK;
    lath_variety variety;
    LATH_TRY(lath_dictionary_probe(&j->encoder->dictionary, leaf, stage, &variety, j->err));
    *out = variety == LATH_UNIQUE_VALUES;
    stage->has_repeats = !*out;
    return LATH_OK;
}

/* The encoding of integers, and of doubles that are held as such, is chosen from all of a chunk. */
static bool has_page_to_spill(const lath_leaf_plan *leaf, const lath_stage *stage) {
    if (!leaf->is_number) return stage->bytes.size >= PAGE_BYTES;
    return stage->size.values >= PAGE_ROWS && lath_stage_order(stage, leaf) == LATH_AS_FLOAT;
}

lath_status lath_chunk_spill(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                             size_t most_waiting, lath_chunk *chunk, lath_error *err) {
    if (!has_page_to_spill(leaf, stage)) return LATH_OK;
    const job j = {encoder, leaf, stage, chunk, err};
    bool spills;
    LATH_TRY(can_spill(&j, most_waiting, &spills));
    if (!spills) return LATH_OK;
    choice chosen;
    lath_stage_mark done;
    LATH_TRY(choose_without_dictionary(&j, &chosen));
    LATH_TRY(add_data_pages(&j, chosen.encoding, true, &done));
    lath_stage_drop(stage, leaf, done);
    return LATH_OK;
}

static lath_status drain(const job *j, lath_pq_encoding encoding) {
    lath_stage_mark done;
    LATH_TRY(add_data_pages(j, encoding, false, &done));
    lath_stage_clear(j->stage);
    return LATH_OK;
}

lath_status lath_chunk_flush(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                             lath_chunk *chunk, lath_error *err) {
    const job j = {encoder, leaf, stage, chunk, err};
    choice chosen;
    LATH_TRY(choose_without_dictionary(&j, &chosen));
    return drain(&j, chosen.encoding);
}

lath_status lath_chunk_finish(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                              lath_chunk *chunk, lath_error *err) {
    const job j = {encoder, leaf, stage, chunk, err};
    lath_pq_encoding encoding;
    LATH_TRY(choose(&j, &encoding));
    if (encoding == LATH_PQ_RLE_DICTIONARY) LATH_TRY(add_dictionary_page(&j));
    LATH_TRY(drain(&j, encoding));
    if (!leaf->has_bloom) return LATH_OK;
    return lath_bloom_build((const uint64_t *)chunk->hashes.data, chunk->hashes.size / sizeof(uint64_t),
                            &chunk->bloom, err);
}
