#include "kernels/isa/bit_lists.h"

/* Calls `entry` with the bits of every byte, the highest first. */
#define WITH_1(entry, ...) entry(__VA_ARGS__, 0), entry(__VA_ARGS__, 1)
#define WITH_2(entry, ...) WITH_1(entry, __VA_ARGS__, 0), WITH_1(entry, __VA_ARGS__, 1)
#define WITH_3(entry, ...) WITH_2(entry, __VA_ARGS__, 0), WITH_2(entry, __VA_ARGS__, 1)
#define WITH_4(entry, ...) WITH_3(entry, __VA_ARGS__, 0), WITH_3(entry, __VA_ARGS__, 1)
#define WITH_5(entry, ...) WITH_4(entry, __VA_ARGS__, 0), WITH_4(entry, __VA_ARGS__, 1)
#define WITH_6(entry, ...) WITH_5(entry, __VA_ARGS__, 0), WITH_5(entry, __VA_ARGS__, 1)
#define WITH_7(entry, ...) WITH_6(entry, __VA_ARGS__, 0), WITH_6(entry, __VA_ARGS__, 1)
#define EVERY_BYTE(entry) WITH_7(entry, 0), WITH_7(entry, 1)

#define IF_0(number)
#define IF_1(number) number,
#define NUMBERS(h, g, f, e, d, c, b, a)                                                                      \
    { IF_##a(0) IF_##b(1) IF_##c(2) IF_##d(3) IF_##e(4) IF_##f(5) IF_##g(6) LAST_##h }
#define LAST_0 0
#define LAST_1 7

_Alignas(8) const uint8_t lath_bit_lists[256][8] = {EVERY_BYTE(NUMBERS)};
