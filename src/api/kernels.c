/* The kernels' public face: it checks arguments, and pads what the parsers read. */
#include <lath/kernels.h>

#include "column/column.h"
#include "kernels/bitmap.h"
#include "kernels/delta.h"
#include "kernels/number.h"
#include "text/parse_number.h"

size_t lath_append_booleans(uint8_t *bitmap, size_t length, const void *booleans, size_t count) {
    return lath_bitmap_append_bools(bitmap, length, booleans, count);
}

typedef struct reader_state {
    lath_delta_decoder decoder;
    const uint8_t *start;
    size_t value_size;
} reader_state;

typedef struct writer_state {
    lath_delta_encoder encoder;
    const uint8_t *start;
} writer_state;

_Static_assert(sizeof(reader_state) <= sizeof(lath_delta_reader), "the public reader is too small");
_Static_assert(sizeof(writer_state) <= sizeof(lath_delta_writer), "the public writer is too small");

/* These calls may be made for a few values each, so they make no spare error until one fails. */
static lath_status fail_if(const char *fault, lath_status status, lath_error *err) {
    if (fault && err) lath_error_set(err, "%s", fault);
    return fault ? status : LATH_OK;
}

static lath_status check_value_size(size_t size, lath_error *err) {
    return fail_if(size == 4 || size == 8 ? NULL : "a value has 4 or 8 bytes", LATH_USAGE, err);
}

lath_status lath_delta_reader_start(lath_delta_reader *reader, size_t value_size, const void *bytes,
                                    size_t size, lath_error *err) {
    reader_state *state = (reader_state *)reader;
    *state = (reader_state){.start = bytes, .value_size = value_size};
    LATH_TRY(check_value_size(value_size, err));
    return fail_if(lath_delta()->start(&state->decoder, bytes, size), LATH_CORRUPT, err);
}

uint64_t lath_delta_values_left(const lath_delta_reader *reader) {
    return ((const reader_state *)reader)->decoder.values_left;
}

lath_status lath_delta_read(lath_delta_reader *reader, void *out, size_t count, lath_error *err) {
    reader_state *state = (reader_state *)reader;
    return fail_if(lath_delta()->decode(&state->decoder, state->value_size, out, count), LATH_CORRUPT, err);
}

lath_status lath_delta_skip(lath_delta_reader *reader, size_t count, lath_error *err) {
    reader_state *state = (reader_state *)reader;
    return fail_if(lath_delta()->skip(&state->decoder, state->value_size, count), LATH_CORRUPT, err);
}

size_t lath_delta_bytes_read(const lath_delta_reader *reader) {
    const reader_state *state = (const reader_state *)reader;
    return (size_t)(state->decoder.next - state->start);
}

size_t lath_delta_room(size_t value_size, size_t count) {
    return count > SIZE_MAX / 16 ? SIZE_MAX : lath_delta_bound(count, value_size);
}

lath_status lath_delta_writer_start(lath_delta_writer *writer, size_t value_size, size_t count, void *out,
                                    size_t room, lath_error *err) {
    writer_state *state = (writer_state *)writer;
    LATH_TRY(check_value_size(value_size, err));
    if (room < lath_delta_room(value_size, count))
        return fail_if("the output has less room than lath_delta_room asks for", LATH_USAGE, err);
    state->start = out;
    lath_delta()->start_encoding(&state->encoder, value_size, count, out);
    return LATH_OK;
}

lath_status lath_delta_write(lath_delta_writer *writer, const void *values, size_t count, lath_error *err) {
    writer_state *state = (writer_state *)writer;
    if (count > state->encoder.values_left)
        return fail_if("more values than the writer was started for", LATH_USAGE, err);
    if (count) lath_delta()->encode(&state->encoder, values, count);
    return LATH_OK;
}

size_t lath_delta_bytes_written(const lath_delta_writer *writer) {
    const writer_state *state = (const writer_state *)writer;
    return (size_t)(state->encoder.next - state->start);
}

enum { SLICE_CELLS = 256, SLICE_BYTES = 8 << 10, AS_DOUBLES = -1 };

/* A padded copy of some cells, and what they come to. */
typedef struct slice {
    uint8_t text[LATH_PADDING + SLICE_BYTES + LATH_PADDING];
    lath_span spans[SLICE_CELLS + LATH_SPARE_CELLS];
    uint32_t misfits[SLICE_CELLS + LATH_SPARE_CELLS];
    union {
        int64_t integers[SLICE_CELLS + LATH_SPARE_CELLS];
        double doubles[SLICE_CELLS + LATH_SPARE_CELLS];
    };
} slice;

/* Takes no cell if the first is too long. */
static lath_cells fill_slice(slice *s, const char *text, const int32_t *offsets, size_t count,
                             bool *has_empty) {
    count = LATH_MIN(count, (size_t)SLICE_CELLS);
    while (offsets[count] - offsets[0] > SLICE_BYTES) count /= 2;
    uint32_t start = (uint32_t)offsets[0], size = (uint32_t)offsets[count] - start, longest = 0, empty = 0;
    for (size_t i = 0; i < count; i++) {
        lath_span span = s->spans[i] =
            (lath_span){(uint32_t)offsets[i] - start, (uint32_t)offsets[i + 1] - start};
        longest = LATH_MAX(longest, span.end - span.start);
        empty |= span.end == span.start;
    }
    *has_empty = empty;
    memset(s->spans + count, 0, LATH_SPARE_CELLS * sizeof *s->spans);
    memset(s->text, 0, LATH_PADDING);
    if (size) memcpy(s->text + LATH_PADDING, text + start, size);
    memset(s->text + LATH_PADDING + size, 0, LATH_PADDING);
    return (lath_cells){s->text + LATH_PADDING, s->spans, count, longest};
}

static bool parse_one(const char *text, const int32_t *offsets, int scale, int64_t *out) {
    enum { INT64_DIGITS = 19 };
    lath_number number;
    size_t size = (size_t)(offsets[1] - offsets[0]);
    bool is_valid =
        size && lath_number_read((lath_bytes){(const uint8_t *)text + offsets[0], size}, '.', &number) &&
        !number.group_mark &&
        (scale == AS_DOUBLES ? lath_number_to_float(&number, out, sizeof *out)
                             : lath_number_to_fixed(&number, scale, INT64_DIGITS, out, sizeof *out));
    if (!is_valid) *out = 0;
    return is_valid;
}

/* Returns the number of cells that it leaves to parse_one(). */
static size_t parse_plain(slice *s, const lath_cells *cells, int scale) {
    const struct lath_numbers_table *parse = lath_numbers();
    if (scale == AS_DOUBLES) return parse->doubles(cells, '.', s->doubles, s->misfits).misfit_count;
    if (!scale) return parse->integers(cells, s->integers, s->misfits).misfit_count;
    return parse->scaled(cells, '.', (unsigned)scale, s->integers, s->misfits).misfit_count;
}

static size_t parse_slice(slice *s, const char *text, const int32_t *offsets, size_t *count, int scale,
                          bool *valid) {
    bool has_empty = false;
    lath_cells cells = fill_slice(s, text, offsets, scale > LATH_MAX_SCALED_PLACES ? 0 : *count, &has_empty);
    *count = LATH_MAX(cells.count, 1);
    if (!cells.count) return *valid = parse_one(text, offsets, scale, s->integers);
    size_t valid_count = cells.count;
    memset(valid, true, cells.count);
    for (size_t i = 0; has_empty && i < cells.count; i++)
        valid_count -= !(valid[i] = offsets[i] < offsets[i + 1]);
    for (size_t i = parse_plain(s, &cells, scale); i--;) {
        uint32_t cell = s->misfits[i];
        valid_count -= !(valid[cell] = parse_one(text, offsets + cell, scale, &s->integers[cell]));
    }
    return valid_count;
}

static size_t parse(const char *text, const int32_t *offsets, size_t count, int scale, void *out,
                    bool *valid) {
    slice s;
    bool unwanted[SLICE_CELLS];
    size_t valid_count = 0;
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = count - done;
        valid_count += parse_slice(&s, text, offsets + done, &taken, scale, valid ? valid + done : unwanted);
        memcpy((uint8_t *)out + done * sizeof(int64_t), s.integers, taken * sizeof(int64_t));
    }
    return valid_count;
}

size_t lath_parse_decimals(const char *text, const int32_t *offsets, size_t count, uint8_t scale,
                           int64_t *out, bool *valid) {
    return parse(text, offsets, count, scale, out, valid);
}

size_t lath_parse_doubles(const char *text, const int32_t *offsets, size_t count, double *out, bool *valid) {
    return parse(text, offsets, count, AS_DOUBLES, out, valid);
}
