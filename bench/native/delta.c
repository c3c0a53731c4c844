/* DELTA_BINARY_PACKED beside Arrow C++. A kind is int32 or int64, then -narrow, -wide or -constant. */
#include "kernels/delta.h"
#include "arrow_delta.h"
#include "race.h"
#include "support/random.h"

enum { NARROW_LIMIT = 1000, CONSTANT_STEP = 3 };

static size_t value_size, value_count;
static _Alignas(64) uint8_t values[MAX_VALUES * sizeof(int64_t)], decoded[sizeof values];
static uint8_t room[2 * sizeof values];
static const uint8_t *stream;
static size_t stream_size;

/* Narrow values are random below 1,000, and wide ones over the whole type. */
static void make_values(const char *kind, size_t count) {
    value_size = strstr(kind, "int32") ? sizeof(int32_t) : sizeof(int64_t);
    value_count = count;
    bool narrow = strstr(kind, "narrow"), wide = strstr(kind, "wide");
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = narrow ? random_below(&seed, NARROW_LIMIT)
                         : wide ? random_word(&seed)
                                : i * CONSTANT_STEP;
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

/* Both read what Arrow wrote. */
void race_delta_decode(const char *kind, size_t count) {
    make_values(kind, count);
    encode_with_arrow();
    const runner runners[] = {
        {"lath", decode_with_lath, false}, {arrow_name, decode_with_arrow, false}, {"fill", fill, true}};
    race(runners, LATH_COUNT_OF(runners), decoded_rightly);
}

void race_delta_encode(const char *kind, size_t count) {
    make_values(kind, count);
    const runner runners[] = {{"lath", encode_with_lath, false}, {arrow_name, encode_with_arrow, false}};
    race(runners, LATH_COUNT_OF(runners), encoded_rightly);
}
