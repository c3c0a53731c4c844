/* What coalescing and fusing each give the delta decoder, on int32 in blocks of 128. A kind is the width of
 * the deltas in bits. The same deltas are written twice: in that width, and with every other miniblock one
 * bit wider, which leaves no neighbours to coalesce. */
#include "base/varint.h"
#include "kernels/bitpack.h"
#include "kernels/delta.h"
#include "race.h"
#include "support/random.h"
#include "two_passes.h"

enum { MINIBLOCK = LATH_DELTA_BLOCK / LATH_DELTA_MINIBLOCKS };

typedef struct stream {
    const uint8_t *blocks, *end;
    uint8_t bytes[2 * sizeof(uint32_t) * MAX_VALUES];
} stream;

static stream equal, alternating;
static size_t value_count;
static uint32_t deltas[MAX_VALUES];
static _Alignas(64) uint32_t decoded[MAX_VALUES];

/* The first value and each minimum delta are zero. */
static void write_stream(stream *s, unsigned even_width, unsigned odd_width) {
    const uint64_t header[] = {LATH_DELTA_BLOCK, LATH_DELTA_MINIBLOCKS, value_count, 0};
    const uint8_t widths[LATH_DELTA_MINIBLOCKS] = {even_width, odd_width, even_width, odd_width};
    uint8_t *out = s->bytes;
    for (size_t i = 0; i < LATH_COUNT_OF(header); i++) out = lath_varint_write(out, header[i]);
    s->blocks = out;
    for (size_t at = 0; at < value_count;) {
        out = mempcpy(lath_varint_write(out, 0), widths, sizeof widths);
        for (size_t m = 0; m < LATH_DELTA_MINIBLOCKS; m++, at += MINIBLOCK) {
            lath_bitpack()->pack(deltas + at, widths[m], MINIBLOCK, out);
            out += (size_t)MINIBLOCK / 8 * widths[m];
        }
    }
    s->end = out;
}

static void decode_stream(const stream *s) {
    lath_delta_decoder decoder;
    if (!lath_delta()->start(&decoder, s->bytes, (size_t)(s->end - s->bytes)))
        lath_delta()->decode(&decoder, sizeof *decoded, decoded, value_count);
}

static void decode_equal(void) { decode_stream(&equal); }
static void decode_alternating(void) { decode_stream(&alternating); }
static void decode_in_two_passes(void) {
    two_passes()->decode(equal.blocks, equal.end, decoded, value_count);
}

static bool decoded_rightly(void) {
    bool right = true;
    for (uint32_t i = 0, sum = 0; i < value_count; sum += deltas[i++]) right &= decoded[i] == sum;
    memset(decoded, 1, sizeof decoded);
    return right;
}

void race_delta_design(const char *kind, size_t count) {
    static const runner runners[] = {{"lath", decode_equal, OURS},
                                     {"widths that alternate", decode_alternating, OURS},
                                     {"two passes", decode_in_two_passes, OURS}};
    unsigned width = (unsigned)strtoul(kind, NULL, 10);
    require(width < 26 && count % LATH_DELTA_BLOCK == 0, "KIND is below 26, and COUNT fills whole blocks");
    value_count = count;
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) deltas[i] = (uint32_t)random_below(&seed, UINT64_C(1) << width);
    write_stream(&equal, width, width);
    write_stream(&alternating, width, width + 1);
    race(runners, LATH_COUNT_OF(runners), 1, decoded_rightly);
}
