#include "csv/labels.h"

#include "text/cursor.h"

static bool is_in_word(uint8_t byte) { return lath_is_letter(byte) || byte >= 0x80; }

static bool take_total(lath_cursor *c) {
    static const char words[][16] = {"total", "totals",      "totale",        "totalt", "totaal", "sum",
                                     "sums",  "suma",        "summe",         "somme",  "gesamt", "subtotal",
                                     "合計",  "gesamtsumme", "zwischensumme", "合计",   "Итого"};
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
    if (take_total(&c)) {
        lath_take_byte(&c, ':');
        return c.at == c.end ? LATH_LABEL_WORD : LATH_LABEL_PHRASE;
    }
    c.at = c.end - LATH_MIN(cell.size, strlen(" total"));
    return (lath_take_byte(&c, ' ') || lath_take_byte(&c, '-')) && lath_take_word(&c, "total")
               ? LATH_LABEL_PHRASE
               : LATH_LABEL_NONE;
}

lath_csv_label lath_csv_label_of(const lath_csv_slicer *s, lath_csv_line row) {
    enum { MOST_CELLS = 12, LONGEST_WORD = 16 };
    lath_csv_label label = LATH_LABEL_NONE;
    bool is_first = true;
    for (size_t i = 0; i < LATH_MIN(row.fields, MOST_CELLS); i++) {
        lath_bytes cell = lath_csv_peek_field(s, row, i);
        if (!cell.size) {
            if (!i) label = LATH_LABEL_BLANK;
            continue;
        }
        if (is_first || (cell.size <= LONGEST_WORD && is_in_word(cell.data[0]))) {
            lath_csv_label own = label_of_cell(cell);
            if (own == LATH_LABEL_WORD || (own && is_first)) return own;
        }
        is_first = false;
    }
    return label;
}
