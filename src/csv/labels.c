#include "csv/labels.h"

#include "text/cursor.h"

static bool is_in_word(uint8_t byte) { return lath_is_letter(byte) || byte >= 0x80; }

/* Of the words below. Every slice's last rows are looked at, so most cells must be passed over at once. */
static bool may_start_word(uint8_t byte) {
    uint8_t lower = byte | 0x20;
    return (lower == 't') | (lower == 's') | (lower == 'g') | (byte >= 0x80);
}

static bool take_total(lath_cursor *c) {
    static const char words[][16] = {"total", "totals",      "totale",         "totalt", "totaal", "sum",
                                     "sums",  "suma",        "summe",          "somme",  "gesamt", "subtotal",
                                     "合計",  "gesamtsumme", "gesamtergebnis", "合计",   "Итого"};
    lath_bytes word = {c->at, 0};
    for (; is_in_word(lath_peek(c)); c->at++) word.size++;
    for (size_t i = 0; word.size && i < LATH_COUNT_OF(words); i++)
        if ((word.data[0] | 0x20) == ((uint8_t)words[i][0] | 0x20) && lath_is_word(word, words[i]))
            return true;
    return false;
}

static lath_csv_label label_of_cell(lath_bytes cell) {
    lath_cursor c = lath_cursor_on(cell);
    lath_take_word(&c, "grand ");
    if (may_start_word(lath_peek(&c)) && take_total(&c)) {
        lath_take_byte(&c, ':');
        return c.at == c.end ? LATH_LABEL_WORD : LATH_LABEL_PHRASE;
    }
    c.at = c.end - LATH_MIN(cell.size, strlen(" total"));
    return (lath_take_byte(&c, ' ') || lath_take_byte(&c, '-')) && lath_take_word(&c, "total")
               ? LATH_LABEL_PHRASE
               : LATH_LABEL_NONE;
}

lath_csv_label lath_csv_label_of(const lath_csv_slicer *s, lath_csv_line row) {
    enum { MOST_CELLS = 12 };
    size_t first = 0, count = LATH_MIN(row.fields, MOST_CELLS);
    lath_bytes cell = lath_csv_peek_field(s, row, 0);
    while (!cell.size && ++first < count) cell = lath_csv_peek_field(s, row, first);
    lath_csv_label label = label_of_cell(cell);
    if (label) return label;
    for (size_t i = first + 1; i < count; i++) {
        const uint8_t *at = s->text + row.ends[i - 1] + 1;
        if (*at == ' ') at++;
        if (*at == s->layout.rules.quote) at++;
        if (may_start_word(*at) && label_of_cell(lath_csv_peek_field(s, row, i)) == LATH_LABEL_WORD)
            return LATH_LABEL_WORD;
    }
    return first ? LATH_LABEL_BLANK : LATH_LABEL_NONE;
}
