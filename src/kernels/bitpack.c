#include "kernels/bitpack.h"

#include "kernels/packer.h"

enum { SIZE = sizeof(uint32_t) };

static void pack(const uint32_t *values, unsigned width, size_t count, uint8_t *out) {
    size_t rest = count % LATH_GROUP_VALUES, whole = count - rest;
    lath_pack(values, SIZE, whole, width, out);
    if (!rest) return;
    uint32_t last[LATH_GROUP_VALUES] = {0};
    uint8_t packed[sizeof last + LATH_PADDING];
    lath_pack(memcpy(last, values + whole, rest * SIZE), SIZE, LATH_GROUP_VALUES, width, packed);
    memcpy(out + whole / 8 * width, packed, rest / 8 * width);
}

const struct lath_bitpack_table LATH_ISA(lath_bitpack) = {pack};
