#include "kernels/utf8.h"
#include "support/test.h"

enum { MAX_SIZE = 300, LAST_CODE_POINT = 0x10FFFF };

static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000, LAST_CODE_POINT + 1};
static uint64_t seed = 4;

static bool is_surrogate(uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

/* RFC 3629: decode, then refuse overlong forms, surrogates and what lies past U+10FFFF. */
static bool naive_is_valid(const uint8_t *text, size_t size) {
    for (size_t at = 0; at < size;) {
        unsigned lead = text[at++], length = 0;
        while (lead & 0x80U >> length) length++;
        if (length == 0) continue;
        if (length == 1 || length > 4) return false;
        uint32_t code = lead & 0x7FU >> length;
        for (unsigned i = 1; i < length; i++) {
            if (at == size || (text[at] & 0xC0) != 0x80) return false;
            code = code << 6 | (text[at++] & 0x3F);
        }
        if (code < smallest_of_length[length] || code > LAST_CODE_POINT || is_surrogate(code)) return false;
    }
    return true;
}

static size_t encode(uint32_t code, uint8_t *out) {
    size_t length = 1;
    while (code >= smallest_of_length[length + 1]) length++;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) out[i] = 0x80 | (code & 0x3F);
    out[0] = (uint8_t)(length == 1 ? code : 0xFF00U >> length | code);
    return length;
}

static void check_text(const uint8_t *text, size_t size, size_t place) {
    CHECK(lath_utf8()->is_valid(text, size) == naive_is_valid(text, size), "%zu bytes, at %zu", size, place);
}

/* Puts a sequence among ASCII at `place`, with `after` bytes between it and the guard page. */
static void check_sequence(const uint8_t *sequence, size_t length, size_t place, size_t after) {
    size_t size = place + length + after;
    uint8_t *text = memset(guarded_alloc(size), 'a', size);
    memcpy(text + place, sequence, length);
    check_text(text, size, place);
    guarded_free(text);
}

TEST(accepts_every_code_point) {
    uint8_t *text = guarded_alloc(4 * (LAST_CODE_POINT + 1));
    size_t size = 0;
    for (uint32_t code = 0; code <= LAST_CODE_POINT; code++)
        if (!is_surrogate(code)) size += encode(code, text + size);
    assert_true(naive_is_valid(text, size));
    assert_true(lath_utf8()->is_valid(text, size));
    guarded_free(text);
}

TEST(judges_every_pair_of_bytes_with_each_number_of_continuations) {
    for (unsigned pair = 0; pair <= 0xFFFF; pair++) {
        const uint8_t sequence[] = {pair >> 8, pair & 0xFF, 0x80, 0xBF};
        for (size_t length = 2; length <= (pair >= 0xC000 ? 4 : 2); length++)
            check_sequence(sequence, length, pair % 67, pair % 3);
    }
}

TEST(judges_sequences_at_every_place) {
    static const char *const sequences[] = {
        "\xC2\x80",
        "\xE0\xA0\x80",
        "\xED\x9F\xBF",
        "\xF0\x90\x80\x80",
        "\xF4\x8F\xBF\xBF", /* valid extremes */
        "\xC1\xBF",
        "\xE0\x9F\xBF",
        "\xF0\x8F\xBF\xBF", /* overlong */
        "\xED\xA0\x80",
        "\xF4\x90\x80\x80",
        "\xF8\x88\x80\x80\x80", /* not characters */
        "\x80",
        "\xC2\x80\x80",
        "\xE1\x80\xC2\x80",
        "\xF1\x80\x80\x80\x80", /* misplaced continuations */
    };
    static const size_t afters[] = {0, 1, 2, 64, 130};
    for (size_t i = 0; i < LATH_COUNT_OF(sequences); i++)
        for (size_t length = 1; length <= strlen(sequences[i]); length++)
            for (size_t place = 0; place <= 260; place++)
                for (size_t a = 0; a < LATH_COUNT_OF(afters); a++)
                    check_sequence((const uint8_t *)sequences[i], length, place, afters[a]);
}

TEST(judges_random_text_with_each_byte_changed) {
    for (size_t size = 0; size <= MAX_SIZE; size++) {
        uint8_t made[MAX_SIZE + 4];
        for (size_t at = 0; at < size;) {
            uint32_t limit = smallest_of_length[2 + random_below(&seed, 4)];
            uint32_t code = (uint32_t)random_below(&seed, limit);
            at += encode(is_surrogate(code) ? 'a' : code, made + at);
        }
        uint8_t *text = size % 2 ? guarded_copy(made, size) : guarded_copy_at_start(made, size);
        check_text(text, size, size);
        for (size_t place = 0; place < size; place++) {
            text[place] = (uint8_t)random_word(&seed);
            check_text(text, size, place);
            text[place] = made[place];
        }
        guarded_free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_every_code_point),
        cmocka_unit_test(judges_every_pair_of_bytes_with_each_number_of_continuations),
        cmocka_unit_test(judges_sequences_at_every_place),
        cmocka_unit_test(judges_random_text_with_each_byte_changed),
    };
    return RUN_ON_EACH_ISA(lath_utf8, tests);
}
