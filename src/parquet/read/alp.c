#include "parquet/read/alp.h"

enum { HEADER_SIZE = 7, OFFSET_SIZE = 4, POSITION_SIZE = 2 };

/* The format prescribes these literals, each rounded once to the column's precision. */
static const float float_powers[] = {1e0F, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F, 1e6F, 1e7F, 1e8F, 1e9F, 1e10F};
static const float float_inverses[] = {1e0F,  1e-1F, 1e-2F, 1e-3F, 1e-4F, 1e-5F,
                                       1e-6F, 1e-7F, 1e-8F, 1e-9F, 1e-10F};
static const double double_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
static const double double_inverses[] = {1e0,   1e-1,  1e-2,  1e-3,  1e-4,  1e-5,  1e-6,  1e-7,  1e-8, 1e-9,
                                         1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17, 1e-18};

static const char cut_short[] = "the ALP data ends too soon";

typedef struct vector {
    unsigned exponent, factor, width;
    uint64_t base;
    size_t length, exceptions;
    const uint8_t *packed, *positions;
} vector;

static const char *open_vector(lath_bytes page, size_t offset, size_t size, vector *v) {
    size_t header_size = 4 + size + 1;
    if (offset + header_size > page.size) return cut_short;
    const uint8_t *header = page.data + offset;
    v->exponent = header[0];
    v->factor = header[1];
    v->exceptions = lath_load16(header + 2);
    v->base = lath_load64(header + 4); /* a float uses only the low half */
    v->width = header[4 + size];
    size_t exponents = size == 4 ? LATH_COUNT_OF(float_powers) : LATH_COUNT_OF(double_powers);
    if (v->exponent >= exponents || v->factor > v->exponent || v->width > 8 * size)
        return "an ALP vector has impossible parameters";
    size_t packed_size = lath_bitmap_bytes(v->length * v->width);
    if (offset + header_size + packed_size + v->exceptions * (POSITION_SIZE + size) > page.size)
        return cut_short;
    v->packed = header + header_size;
    v->positions = v->packed + packed_size;
    return NULL;
}

LATH_INLINE void scale_values(vector v, size_t size, size_t first, size_t count, uint8_t *out) {
    uint64_t mask = lath_low_bits(v.width);
    for (size_t i = 0, bit = first * v.width; i < count; i++, bit += v.width) {
        lath_u128 window;
        memcpy(&window, v.packed + bit / 8, sizeof window);
        uint64_t integer = ((uint64_t)(window >> bit % 8) & mask) + v.base;
        if (size == 4)
            ((float *)out)[i] = (float)(int32_t)integer * float_powers[v.factor] * float_inverses[v.exponent];
        else
            ((double *)out)[i] =
                (double)(int64_t)integer * double_powers[v.factor] * double_inverses[v.exponent];
    }
}

static const char *decode_vector(vector v, size_t size, size_t first, size_t count, uint8_t *out) {
    if (size == 4) scale_values(v, 4, first, count, out);
    else scale_values(v, 8, first, count, out);
    const uint8_t *exceptions = v.positions + v.exceptions * POSITION_SIZE;
    for (size_t i = 0; i < v.exceptions; i++) {
        size_t position = lath_load16(v.positions + i * POSITION_SIZE);
        if (position >= v.length) return "an ALP exception lies outside its vector";
        if (position - first < count) memcpy(out + (position - first) * size, exceptions + i * size, size);
    }
    return NULL;
}

const char *lath_pq_alp_decode(lath_bytes page, size_t size, size_t first, size_t count, uint8_t *out) {
    if (page.size < HEADER_SIZE) return cut_short;
    if (page.data[0] || page.data[1]) return "the ALP mode is unknown";
    if (page.data[2] < 3 || page.data[2] > 15) return "the ALP vector size is impossible";
    size_t vector_length = (size_t)1 << page.data[2], total = lath_load32(page.data + 3);
    if (first + count > total) return cut_short;
    page = (lath_bytes){page.data + HEADER_SIZE, page.size - HEADER_SIZE};

    for (size_t step; count; count -= step, first += step, out += step * size) {
        size_t index = first / vector_length, inside = first % vector_length;
        vector v = {.length = LATH_MIN(vector_length, total - index * vector_length)};
        if ((index + 1) * OFFSET_SIZE > page.size) return cut_short;
        step = LATH_MIN(count, v.length - inside);
        const char *fault = open_vector(page, lath_load32(page.data + index * OFFSET_SIZE), size, &v);
        if (fault || (fault = decode_vector(v, size, inside, step, out))) return fault;
    }
    return NULL;
}
