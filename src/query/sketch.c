#include "query/sketch.h"

#include "query/layer.h"
#include <xxhash.h>

enum { INDEX_BITS = 14, REGISTERS = 1 << INDEX_BITS, MAX_RUN = 64 - INDEX_BITS + 1, BLOCK = 512 };

lath_status lath_sketch_start(lath_sketch *sketch, lath_error *err) {
    return lath_layer_cover(&sketch->registers, REGISTERS, 1, err);
}

/* The top bits choose a register, which keeps the longest run of zeros that ends the others, plus 1. */
static inline void add_hash(uint8_t *registers, uint64_t hash) {
    uint8_t *longest = &registers[hash >> (64 - INDEX_BITS)];
    int run = __builtin_ctzll(hash | UINT64_C(1) << (MAX_RUN - 1)) + 1;
    *longest = (uint8_t)LATH_MAX(run, *longest);
}

static void add_words(uint8_t *registers, const int64_t *words, size_t count) {
    uint64_t hashes[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t size = LATH_MIN(count - first, BLOCK);
        lath_figures()->scramble(words + first, size, hashes);
        for (size_t i = 0; i < size; i++) add_hash(registers, hashes[i]);
    }
}

void lath_sketch_add(lath_sketch *sketch, lath_ordered values, size_t count) {
    if (values.words) add_words(sketch->registers.data, values.words, count);
    else
        for (const lath_span *span = values.spans; span < values.spans + count; span++)
            add_hash(sketch->registers.data,
                     XXH3_64bits(values.bytes + span->start, span->end - span->start));
}

void lath_sketch_add_table(lath_sketch *sketch, const lath_key_table *table) {
    lath_column view = lath_key_table_view(table);
    if (table->width) add_words(sketch->registers.data, view.values, view.length);
    for (size_t id = 0; !table->width && id < view.length; id++) {
        lath_bytes text = lath_column_text(&view, id);
        add_hash(sketch->registers.data, XXH3_64bits(text.data, text.size));
    }
}

void lath_sketch_merge(lath_sketch *sketch, const lath_sketch *other) {
    uint8_t *own = sketch->registers.data;
    const uint8_t *others = other->registers.data;
    for (size_t i = 0; i < REGISTERS; i++) own[i] = LATH_MAX(own[i], others[i]);
}

/* The weight of the empty registers, whose share is x: x + x^2 + 2 x^4 + 4 x^8 + ... */
static double weight_of_empty(double share) {
    double sum = share;
    for (int term = 0; term < 32; term++) sum += ldexp(share *= share, term);
    return sum;
}

/* Otmar Ertl's improved estimator, which needs no table of corrections for small counts. Its term for full
 * registers is left out: that matters near 2^64 values. */
uint64_t lath_sketch_estimate(const lath_sketch *sketch) {
    uint32_t having[MAX_RUN + 1] = {0};
    for (size_t i = 0; i < REGISTERS; i++) having[sketch->registers.data[i]]++;
    double weight = 0;
    for (int run = MAX_RUN; run > 0; run--) weight = (weight + having[run]) / 2;
    weight += REGISTERS * weight_of_empty((double)having[0] / REGISTERS);
    return (uint64_t)fmin(round((double)REGISTERS * REGISTERS / (2 * M_LN2 * weight)), 0x1p63);
}
