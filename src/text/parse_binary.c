#include "text/parse_binary.h"

enum { UUID_BYTES = 16 };

bool lath_take_hex_byte(lath_cursor *c, uint8_t *byte) {
    unsigned value = 0;
    for (int i = 0; i < 2; i++, c->at++) {
        uint8_t digit = lath_peek(c), letter = digit | 0x20;
        if (!lath_is_digit(digit) && (letter < 'a' || letter > 'f')) return false;
        value = value * 16 + (unsigned)(lath_is_digit(digit) ? digit - '0' : letter - 'a' + 10);
    }
    *byte = (uint8_t)value;
    return true;
}

static bool read_uuid(lath_bytes text, uint8_t *out) {
    lath_cursor c = lath_cursor_on(text);
    for (size_t i = 0; i < UUID_BYTES; i++) {
        bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        if ((starts_group && !lath_take_byte(&c, '-')) || !lath_take_hex_byte(&c, out + i)) return false;
    }
    return c.at == c.end;
}

size_t lath_binary_read(lath_bytes text, size_t fixed_size, uint8_t *out) {
    uint8_t uuid[UUID_BYTES];
    if (fixed_size == UUID_BYTES && read_uuid(text, uuid)) {
        memcpy(out, uuid, sizeof uuid);
        return sizeof uuid;
    }
    size_t size = 0;
    for (lath_cursor c = lath_cursor_on(text); c.at < c.end; size++) {
        lath_cursor escape = c;
        if (lath_take_word(&escape, "\\x") && lath_take_hex_byte(&escape, out + size)) c = escape;
        else out[size] = *c.at++;
    }
    return size;
}
