#include "text/shortest.h"

#include "base/limbs.h"
#include <pthread.h>

enum { LOWEST_POWER = -292, HIGHEST_POWER = 324 };

/* Enough for 2^128 * 10^324, and for the top limb divided by 10^292 to keep 128 bits. */
enum { LIMBS = 20 };

static lath_u128 powers[HIGHEST_POWER - LOWEST_POWER + 1];

/* `limbs` is at least 2^128, lowest limb first. */
static lath_u128 leading_bits(const uint64_t *limbs) {
    size_t top = LIMBS - 1;
    while (!limbs[top]) top--;
    int spare = __builtin_clzll(limbs[top]);
    lath_u128 upper = (lath_u128)limbs[top] << 64 | limbs[top - 1];
    return upper << spare | (lath_u128)limbs[top - 2] << spare >> 64;
}

static void compute_powers(void) {
    uint64_t growing[LIMBS] = {[2] = 1};
    for (int n = 0; n <= HIGHEST_POWER; n++) {
        powers[n - LOWEST_POWER] = leading_bits(growing) + 1;
        lath_limbs_multiply(growing, LIMBS, 10, 0);
    }
    /* Rounding down at each step gives the same as rounding down once. */
    uint64_t shrinking[LIMBS] = {[LIMBS - 1] = 1};
    for (int n = -1; n >= LOWEST_POWER; n--) {
        lath_limbs_divide(shrinking, LIMBS, 10);
        powers[n - LOWEST_POWER] = leading_bits(shrinking) + 1;
    }
}

const lath_u128 *lath_shortest_powers(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_powers);
    return powers - LOWEST_POWER;
}
