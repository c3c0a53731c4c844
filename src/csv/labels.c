#include "csv/labels.h"

#include "text/cursor.h"

static bool is_in_word(uint8_t byte) { return lath_is_letter(byte) || byte >= 0x80; }

/* Of the words below. Every slice's last rows are looked at, so most cells must be passed over at once. */
static bool may_start_word(uint8_t byte) {
    uint8_t lower = byte | 0x20;
    return (lower == 't') | (lower == 's') | (lower == 'g') | (lower == 'i') | (lower == 'a') |
           (lower == 'o') | (byte >= 0x80);
}

static lath_csv_label take_label(lath_cursor *c) {
    enum { WEAK_WORDS = 3 };
    static const char words[][16] = {
        "all",    "alle",      "overall",  "total",       "totals",         "totale", "totales", "totalt",
        "totaal", "totaux",    "sum",      "sums",        "suma",           "summa",  "summe",   "somme",
        "gesamt", "insgesamt", "subtotal", "gesamtsumme", "gesamtergebnis", "合計",   "合计",    "Итого"};
    lath_bytes word = {c->at, 0};
    for (; is_in_word(lath_peek(c)); c->at++) word.size++;
    for (size_t i = 0; word.size && i < LATH_COUNT_OF(words); i++) {
        if ((word.data[0] | 0x20) != ((uint8_t)words[i][0] | 0x20) || !lath_is_word(word, words[i])) continue;
        if (i < WEAK_WORDS) return LATH_LABEL_WEAK;
        lath_take_byte(c, ':');
        return c->at == c->end ? LATH_LABEL_WORD : LATH_LABEL_PHRASE;
    }
    return LATH_LABEL_NONE;
}

lath_csv_label lath_csv_label_of_cell(lath_bytes cell) {
    lath_cursor c = lath_cursor_on(cell);
    lath_take_word(&c, "grand ");
    lath_csv_label label = may_start_word(lath_peek(&c)) ? take_label(&c) : LATH_LABEL_NONE;
    if (label >= LATH_LABEL_PHRASE) return label;
    c.at = c.end - LATH_MIN(cell.size, strlen(" total"));
    return (lath_take_byte(&c, ' ') || lath_take_byte(&c, '-')) && lath_take_word(&c, "total")
               ? LATH_LABEL_PHRASE
               : label;
}

/* By its first and last letters. The field is not the row's first. */
static bool may_be_label(const lath_csv_slicer *s, lath_csv_line row, size_t field) {
    const uint8_t *first = s->text + row.ends[field - 1] + 1, *last = s->text + row.ends[field] - 1;
    if (*first == ' ') first++;
    if (*first == s->layout.rules.quote) first++;
    if (*last == s->layout.rules.quote) last--;
    return may_start_word(*first) || (*last | 0x20) == 'l';
}

lath_csv_label lath_csv_label_of(const lath_csv_slicer *s, lath_csv_line row) {
    enum { MOST_CELLS = 12 };
    size_t first = 0, count = LATH_MIN(row.fields, MOST_CELLS);
    lath_bytes cell = lath_csv_peek_field(s, row, 0);
    while (!cell.size && ++first < count) cell = lath_csv_peek_field(s, row, first);
    lath_csv_label label = lath_csv_label_of_cell(cell);
    for (size_t i = first + 1; i < count && label < LATH_LABEL_PHRASE; i++) {
        if (!may_be_label(s, row, i)) continue;
        lath_csv_label later = lath_csv_label_of_cell(lath_csv_peek_field(s, row, i));
        if (later) label = later == LATH_LABEL_WORD ? later : LATH_LABEL_WEAK;
    }
    return first && !label ? LATH_LABEL_BLANK : label;
}
