#include "base/spelling.h"

#include "base/ascii.h"
#include "base/bits.h"

enum { MAX_COMPARED_BYTES = 64, LEAST_PREFIX = 3 };

static bool same_letter(char a, char b) { return lath_ascii_lower(a) == lath_ascii_lower(b); }

/* An edit adds, drops or changes a byte, or swaps two. Anything far into a long name is ignored. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_size = strnlen(a, MAX_COMPARED_BYTES), b_size = strnlen(b, MAX_COMPARED_BYTES);
    uint8_t edits[MAX_COMPARED_BYTES + 1][MAX_COMPARED_BYTES + 1]; /* between the starts of a and b */
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            size_t least = i + j;
            if (i && j) {
                size_t added_or_dropped = LATH_MIN(edits[i - 1][j], edits[i][j - 1]) + 1U;
                size_t changed = edits[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]);
                least = LATH_MIN(added_or_dropped, changed);
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                least = LATH_MIN(least, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[a_size][b_size];
}

static bool starts_with(const char *text, const char *start) {
    return strlen(start) >= LEAST_PREFIX && lath_ascii_take(&text, start);
}

void lath_guess_offer(lath_guess *guess, const char *name) {
    size_t distance = edit_distance(guess->typed, name);
    /* A name cut short or run on, as in "agg" for "aggregate", is near whatever the lengths. */
    if (starts_with(name, guess->typed) || starts_with(guess->typed, name)) distance = LATH_MIN(distance, 2);
    if (guess->nearest && distance >= guess->distance) return;
    guess->nearest = name;
    guess->distance = distance;
}

const char *lath_guess_if_close(const lath_guess *guess) {
    size_t size = strlen(guess->typed);
    bool is_close =
        guess->distance <= (size + 2) / 3 || (guess->nearest && starts_with(guess->nearest, guess->typed));
    return is_close ? guess->nearest : NULL;
}
