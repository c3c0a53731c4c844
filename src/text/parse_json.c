#include "text/parse_json.h"

#include "text/parse_binary.h"

static void pass_space(lath_cursor *c) {
    while (lath_is_space(lath_peek(c)) || lath_peek(c) == '\n' || lath_peek(c) == '\r') c->at++;
}

bool lath_json_take(lath_cursor *c, const char *token) {
    pass_space(c);
    return lath_take_word(c, token);
}

bool lath_json_is_at_end(lath_cursor *c) {
    pass_space(c);
    return c->at == c->end;
}

static bool take_utf16_unit(lath_cursor *c, uint32_t *unit) {
    uint8_t high = 0, low = 0;
    bool is_read = lath_take_byte(c, 'u') && lath_take_hex_byte(c, &high) && lath_take_hex_byte(c, &low);
    *unit = (uint32_t)high << 8 | low;
    return is_read;
}

static bool take_code_point(lath_cursor *c, uint32_t *point) {
    uint32_t second;
    if (!take_utf16_unit(c, point)) return false;
    if ((*point & 0xF800) != 0xD800) return true;
    if (*point >= 0xDC00 || !lath_take_byte(c, '\\') || !take_utf16_unit(c, &second) ||
        (second & 0xFC00) != 0xDC00)
        return false;
    *point = 0x10000 + ((*point & 0x3FF) << 10 | (second & 0x3FF));
    return true;
}

static uint8_t *put_utf8(uint8_t *out, uint32_t point) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (uint8_t)(leads[more] | point >> 6 * more);
    while (more--) *out++ = (uint8_t)(0x80 | (point >> 6 * more & 0x3F));
    return out;
}

/* Returns the end of what it wrote, or NULL. */
static uint8_t *take_escape(lath_cursor *c, uint8_t *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, lath_peek(c), sizeof letters - 1);
    uint32_t point;
    if (!letter) return take_code_point(c, &point) ? put_utf8(out, point) : NULL;
    c->at++;
    *out = (uint8_t)meanings[letter - letters];
    return out + 1;
}

bool lath_json_take_scalar(lath_cursor *c, uint8_t *out, size_t *size, bool *is_string) {
    uint8_t *end = out;
    *is_string = lath_json_take(c, "\"");
    while (!*is_string && c->at < c->end && !strchr(",:[]{}\" \t\r\n", *c->at)) *end++ = *c->at++;
    while (*is_string && !lath_take_byte(c, '"')) {
        if (c->at == c->end) return false;
        if (!lath_take_byte(c, '\\')) *end++ = *c->at++;
        else if (!(end = take_escape(c, end))) return false;
    }
    *size = (size_t)(end - out);
    return *is_string || *size;
}
