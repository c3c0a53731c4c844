#include "query/where_caret.h"

#include "base/bits.h"
#include "base/utf8.h"

/* Appends the characters that start before `end`, as a terminal may be shown them, on one line. */
static const char *append_printable(char *line, const char *at, const char *end) {
    while (at < end) {
        char shown[LATH_MAX_ESCAPE] = " ";
        at += strchr("\t\r\n", *at) ? 1 : lath_utf8_printable((const uint8_t *)at, strnlen(at, 4), shown);
        memcpy(line + strlen(line), shown, strlen(shown) + 1);
    }
    return at;
}

/* Close to a terminal's count, without a locale: accents take no cell, and East Asian scripts and emoji two.
 */
static int cells_of(const char *text) {
    int cells = 0;
    for (uint32_t c; *text;
         cells += (c < 0x300 || c > 0x36F) + ((c >= 0x2E80 && c <= 0xD7A3) || c >= 0x1F300))
        text += lath_utf8_decode((const uint8_t *)text, strnlen(text, 4), &c);
    return cells;
}

void lath_where_point(const char *expression, const char *at, lath_error *err) {
    enum { BEFORE = 44, AFTER = 26 }; /* bytes, so that the line fits a terminal */
    const char *first = at - LATH_MIN(at - expression, BEFORE);
    while (first < at && lath_utf8_continues(*first)) first++;
    char line[(BEFORE + AFTER) * LATH_MAX_ESCAPE] = "";
    if (first > expression) memcpy(line, "...", sizeof "...");
    append_printable(line, first, at);
    int indent = cells_of(line);
    const char *rest = append_printable(line, at, at + strnlen(at, BEFORE + AFTER - (size_t)(at - first)));

    const lath_error cause = *err;
    int first_line = (int)strcspn(cause.message, "\n");
    lath_error_set(err, "--where: %.*s\n    %s%s\n    %*s^%s", first_line, cause.message, line,
                   *rest ? "..." : "", indent, "", cause.message + first_line);
}
