/* DELTA_BINARY_PACKED beside Arrow C++ and arrow-rs. A kind is int32 or int64, then -narrow, -wide,
 * -constant or -bursty, and for decoding perhaps a layout: -2048x8 is blocks of 2,048 in 8 miniblocks. */
#include "kernels/delta.h"
#include "arrow_delta.h"
#include "race.h"
#include "support/random.h"

#include <dlfcn.h>

enum { NARROW_LIMIT = 1000, CONSTANT_STEP = 3, USUAL_GAP = 1000 };

static size_t value_size, value_count;
static _Alignas(64) uint8_t values[MAX_VALUES * sizeof(int64_t)], decoded[sizeof values];
static uint8_t room[2 * sizeof values];
static const uint8_t *stream;
static size_t stream_size;

/* See arrow_rs_delta.rs. */
static void (*arrow_rs_decode)(size_t value_size, const uint8_t *bytes, size_t size, void *out, size_t count);
static size_t (*arrow_rs_encode)(size_t value_size, const void *values, size_t count, size_t block,
                                 size_t miniblocks, uint8_t *out);

/* Cargo builds it after CMake has run, so it is not linked. LD_LIBRARY_PATH names its folder. */
static void load_arrow_rs(void) {
    void *library = dlopen("libarrow_rs_delta.so", RTLD_NOW);
    require(library, dlerror());
    arrow_rs_decode = dlsym(library, "arrow_rs_delta_decode");
    arrow_rs_encode = dlsym(library, "arrow_rs_delta_encode");
}

/* A gap over n times the usual one has a chance of 1 / n, so the widths of miniblocks vary. */
static uint64_t bursty_gap(uint64_t *seed) {
    return (uint64_t)USUAL_GAP * MAX_VALUES / (1 + random_below(seed, MAX_VALUES));
}

/* Narrow values are random below 1,000, and wide ones over the whole type. Bursty ones are the times of
 * events. */
static void make_values(const char *kind, size_t count) {
    value_size = strstr(kind, "int32") ? sizeof(int32_t) : sizeof(int64_t);
    value_count = count;
    bool narrow = strstr(kind, "narrow"), wide = strstr(kind, "wide"), bursty = strstr(kind, "bursty");
    uint64_t seed = 1, value = 0;
    for (size_t i = 0; i < count; i++) {
        value = narrow ? random_below(&seed, NARROW_LIMIT)
                : wide ? random_word(&seed)
                       : value + (bursty ? bursty_gap(&seed) : CONSTANT_STEP);
        memcpy(values + i * value_size, &value, value_size);
    }
}

static void decode_with_lath(void) {
    lath_delta_decoder decoder;
    if (!lath_delta()->start(&decoder, stream, stream_size))
        lath_delta()->decode(&decoder, value_size, decoded, value_count);
}

static void encode_with_lath(void) {
    lath_delta_encoder encoder;
    lath_delta()->start_encoding(&encoder, value_size, value_count, room);
    lath_delta()->encode(&encoder, values, value_count);
    stream = room;
    stream_size = (size_t)(encoder.next - room);
}

static void decode_with_arrow(void) {
    arrow_delta_decode(value_size, stream, stream_size, decoded, value_count);
}
static void decode_with_arrow_rs(void) {
    arrow_rs_decode(value_size, stream, stream_size, decoded, value_count);
}
static void encode_with_arrow(void) {
    stream = arrow_delta_encode(value_size, values, value_count, &stream_size);
}
static void fill(void) { memset(decoded, 1, value_count * value_size); }

static bool decoded_rightly(void) {
    bool right = memcmp(decoded, values, value_count * value_size) == 0;
    fill();
    return right;
}

static bool encoded_rightly(void) {
    decode_with_arrow();
    return decoded_rightly();
}

static void encode_in_layout(const char *layout) {
    char *rest;
    size_t block = strtoul(layout, &rest, 10), miniblocks = strtoul(rest + 1, NULL, 10);
    stream = room;
    stream_size = arrow_rs_encode(value_size, values, value_count, block, miniblocks, room);
}

/* All read the same bytes, which a peer wrote. */
void race_delta_decode(const char *kind, size_t count) {
    make_values(kind, count);
    load_arrow_rs();
    if (strchr(kind, 'x')) encode_in_layout(strrchr(kind, '-') + 1);
    else encode_with_arrow();
    const runner runners[] = {{"lath", decode_with_lath, OURS},
                              {arrow_name, decode_with_arrow, PEER},
                              {"arrow-rs", decode_with_arrow_rs, PEER},
                              {"fill", fill, FLOOR}};
    race(runners, LATH_COUNT_OF(runners), 1, decoded_rightly);
}

void race_delta_encode(const char *kind, size_t count) {
    make_values(kind, count);
    const runner runners[] = {{"lath", encode_with_lath, OURS}, {arrow_name, encode_with_arrow, PEER}};
    race(runners, LATH_COUNT_OF(runners), 1, encoded_rightly);
}
