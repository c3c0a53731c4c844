#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

size_t lath_utf8_decode(const uint8_t *text, size_t size, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code_point = text[0];
    if (text[0] < 0x80) return 1;
    if (text[0] < 0xC0 || text[0] > 0xF4) return 0;
    size_t length = 2 + (size_t)(text[0] >= 0xE0) + (size_t)(text[0] >= 0xF0);
    if (length > size) return 0;
    uint32_t value = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!lath_utf8_continues(text[i])) return 0;
        value = value << 6 | (text[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return 0;
    *code_point = value;
    return length;
}

/* C1 controls start escape sequences; the others break a line or reorder the text around them. */
static bool steers_terminal(uint32_t c) {
    bool marks_direction = c == 0x61C || c == 0x200E || c == 0x200F;
    return marks_direction || (c >= 0x80 && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

size_t lath_utf8_printable(const uint8_t *text, size_t size, char out[LATH_MAX_ESCAPE]) {
    uint32_t c;
    size_t length = lath_utf8_decode(text, size, &c);
    if (c == '\n') memcpy(out, "\\n", 3);
    else if (c == '\r') memcpy(out, "\\r", 3);
    else if (c == '\t') memcpy(out, "\\t", 3);
    else if (!length || c < 0x20 || c == 0x7F) (void)snprintf(out, LATH_MAX_ESCAPE, "\\x%02x", text[0]);
    else if (steers_terminal(c)) (void)snprintf(out, LATH_MAX_ESCAPE, "\\u%04x", (uint16_t)c);
    else {
        memcpy(out, text, length);
        out[length] = '\0';
    }
    return length ? length : 1;
}
