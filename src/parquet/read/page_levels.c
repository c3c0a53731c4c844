#include "parquet/read/page_levels.h"

#include "kernels/bitmap.h"
#include "kernels/levels.h"

/* Turns the deprecated packing, highest bit first, into the usual one. Eight levels fill `width` bytes. */
static void reverse_packing(uint8_t *bytes, size_t size, unsigned width) {
    for (size_t at = 0; at < size; at += width) {
        uint64_t old = __builtin_bswap64(lath_load64(bytes + at)), repacked = 0;
        for (unsigned i = 0; i < 8; i++, old <<= width) repacked |= old >> (64 - width) << i * width;
        memcpy(bytes + at, &repacked, LATH_MIN(width, size - at));
    }
}

static lath_status start_v1(lath_hybrid_decoder *out, unsigned width, int32_t encoding, size_t entries,
                            lath_buffer *body, size_t *at, lath_error *err) {
    if (!width) return LATH_OK;
    if (encoding != LATH_PQ_RLE && encoding != LATH_PQ_BIT_PACKED)
        return lath_fail(err, LATH_UNSUPPORTED, "encoding %d (%s) is not supported for levels", encoding,
                         lath_pq_encoding_name(encoding));
    uint8_t *bytes = body->data + *at;
    size_t size =
        encoding == LATH_PQ_RLE ? sizeof(uint32_t) + lath_load32(bytes) : lath_bitmap_bytes(entries * width);
    if (size > body->size - *at) return lath_fail(err, LATH_CORRUPT, "the levels are longer than their page");
    *at += size;
    if (encoding == LATH_PQ_RLE) {
        *out = lath_hybrid_start(bytes + sizeof(uint32_t), size - sizeof(uint32_t), width);
    } else {
        reverse_packing(bytes, size, width);
        *out = lath_hybrid_start_packed(bytes, size, width);
    }
    return LATH_OK;
}

lath_status lath_pq_levels_start(lath_pq_page_levels *levels, const lath_pq_page *page, lath_buffer *body,
                                 size_t *size, lath_error *err) {
    unsigned repetition_width = lath_bit_width(levels->node->repetition_level);
    unsigned definition_width = lath_bit_width(levels->node->definition_level);
    if (repetition_width) LATH_TRY(lath_pq_renew(&levels->ahead, LATH_PQ_LEVEL_BLOCK, err));
    levels->left = page->entries;
    *size = levels->ahead_at = levels->ahead_end = 0;
    if (page->header.type == LATH_PQ_DATA_PAGE) {
        const lath_pq_data_page_header *v1 = &page->header.data_page_header;
        LATH_TRY(start_v1(&levels->repetition, repetition_width, v1->repetition_level_encoding, page->entries,
                          body, size, err));
        return start_v1(&levels->definition, definition_width, v1->definition_level_encoding, page->entries,
                        body, size, err);
    }
    size_t repetition_size = (size_t)page->header.data_page_header_v2.repetition_levels_byte_length;
    size_t definition_size = (size_t)page->header.data_page_header_v2.definition_levels_byte_length;
    levels->repetition = lath_hybrid_start(body->data, repetition_size, repetition_width);
    levels->definition = lath_hybrid_start(body->data + repetition_size, definition_size, definition_width);
    *size = repetition_size + definition_size;
    return LATH_OK;
}

bool lath_pq_levels_change_body(const lath_pq_page_levels *levels, const lath_pq_page *page) {
    const lath_pq_data_page_header *v1 = &page->header.data_page_header;
    return (levels->node->repetition_level && v1->repetition_level_encoding == LATH_PQ_BIT_PACKED) ||
           (levels->node->definition_level && v1->definition_level_encoding == LATH_PQ_BIT_PACKED);
}

static lath_status read_checked(lath_hybrid_decoder *from, size_t count, uint8_t largest, uint8_t *out,
                                size_t *at_largest, lath_error *err) {
    LATH_TRY(lath_pq_fault(lath_hybrid()->read_bytes(from, count, out), err));
    *at_largest = lath_levels()->count_largest(out, count, largest);
    if (*at_largest != SIZE_MAX) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "a level exceeds the schema's maximum of %d", largest);
}

lath_status lath_pq_levels_pass(lath_pq_page_levels *levels, size_t *rows, lath_pq_workspace *space,
                                size_t *entries, lath_error *err) {
    if (!levels->node->repetition_level) {
        *entries = LATH_MIN(*rows, levels->left);
        *rows -= *entries;
        levels->left -= *entries;
        return LATH_OK;
    }
    for (*entries = 0; levels->left;) {
        if (levels->ahead_at == levels->ahead_end) {
            size_t deepest;
            levels->ahead_at = 0;
            levels->ahead_end = LATH_MIN(levels->left, LATH_PQ_LEVEL_BLOCK);
            LATH_TRY(read_checked(&levels->repetition, levels->ahead_end, levels->node->repetition_level,
                                  levels->ahead.data, &deepest, err));
        }
        const uint8_t *ahead = levels->ahead.data + levels->ahead_at;
        size_t passed = lath_levels()->pass_rows(ahead, levels->ahead_end - levels->ahead_at, rows);
        if (space) {
            LATH_TRY(lath_pq_check_room(space, (space->repetition.size + passed) * sizeof(uint32_t), err));
            LATH_TRY(lath_buffer_append(&space->repetition, ahead, passed, err));
        }
        *entries += passed;
        levels->left -= passed;
        levels->ahead_at += passed;
        if (levels->ahead_at < levels->ahead_end) break;
    }
    return LATH_OK;
}

lath_status lath_pq_levels_read(lath_pq_page_levels *levels, size_t entries, uint8_t *out, size_t *values,
                                lath_error *err) {
    return read_checked(&levels->definition, entries, levels->node->definition_level, out, values, err);
}

lath_status lath_pq_levels_read_bits(lath_pq_page_levels *levels, size_t entries, uint8_t *bitmap,
                                     size_t length, size_t *values, lath_error *err) {
    LATH_TRY(lath_pq_fault(lath_hybrid()->read_bits(&levels->definition, entries, bitmap, length), err));
    *values = lath_bitmap()->count_ones(bitmap, length, entries);
    return LATH_OK;
}

lath_status lath_pq_levels_skip(lath_pq_page_levels *levels, size_t entries, size_t *values,
                                lath_error *err) {
    uint8_t block[LATH_PQ_LEVEL_BLOCK + LATH_PADDING] = {0};
    unsigned largest = levels->node->definition_level;
    *values = largest ? 0 : entries;
    for (size_t step, found; largest && entries; entries -= step, *values += found) {
        step = LATH_MIN(entries, largest == 1 ? 8 * LATH_PQ_LEVEL_BLOCK : LATH_PQ_LEVEL_BLOCK);
        if (largest == 1) LATH_TRY(lath_pq_levels_read_bits(levels, step, block, 0, &found, err));
        else LATH_TRY(lath_pq_levels_read(levels, step, block, &found, err));
    }
    return LATH_OK;
}
