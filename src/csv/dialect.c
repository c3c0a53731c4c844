#include "csv/dialect.h"

#include "text/cursor.h"

static bool is_spaced(const lath_csv_shapes *v) {
    bool has_first = false;
    for (size_t i = 0; i < v->count; i++) {
        const lath_csv_shape *line = &v->lines[i];
        if (line->fields != v->width || line->filled <= 1) continue;
        if (line->lacks_space || (!has_first && !line->has_space)) return false;
        has_first = true;
    }
    return has_first;
}

/* Spaces decide where a quote may open, so they are supposed first and given up if a row lacks one. */
static lath_status try_delimiter(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                 uint8_t delimiter, bool may_be_spaced, lath_csv_shapes *v, lath_error *err) {
    lath_split_rules rules = table->layout.rules;
    rules.delimiter = delimiter;
    rules.spaced = may_be_spaced && delimiter != ' ' && delimiter != LATH_NO_BYTE;
    LATH_TRY(lath_csv_find_shapes(table, s, from, rules, v, err));
    if (!rules.spaced) return LATH_OK;
    rules.spaced = is_spaced(v);
    return rules.spaced ? LATH_OK : lath_csv_find_shapes(table, s, from, rules, v, err);
}

/* A separator is in the first line, or else in most lines from its first use on. Those must then outnumber
 * the lines above or hold numbers; else they are a few values of a one-column file. */
static bool is_separator(const lath_csv_shapes *v) {
    if (!v->width || v->lines[0].fields >= 2) return v->width;
    size_t first = 0;
    while (v->lines[first].fields != v->width) first++;
    bool has_numbers = false;
    for (size_t i = first; i < v->count; i++)
        has_numbers |= v->lines[i].fields == v->width && v->lines[i].numeric;
    return v->matching >= 2 && 2 * v->matching > v->count - first && (v->matching > first || has_numbers);
}

static bool explains_everything(const lath_csv_shapes *v) {
    return !v->odd_quotes && v->lines[0].fields == v->width;
}

static bool beats_earlier(const lath_csv_shapes *v, const lath_csv_shapes *earlier) {
    if (!earlier->matching) return true;
    /* Quoted text may hold whole tables with another separator, which leaves the quotes unexplained. */
    if (v->odd_quotes && explains_everything(earlier)) return false;
    if (earlier->odd_quotes && explains_everything(v)) return true;
    size_t matching = v->matching;
    for (size_t i = 0; i < v->count; i++)
        matching -= v->lines[i].fields == v->width && v->lines[i].cuts_numbers;
    return matching > earlier->matching ||
           (matching == earlier->matching && v->odd_quotes < earlier->odd_quotes);
}

static bool has_pair(const uint8_t *text, size_t size, const char pair[2]) {
    uint8_t found = 0;
    for (size_t i = 1; i < size; i++)
        found |= (text[i - 1] == (uint8_t)pair[0]) & (text[i] == (uint8_t)pair[1]);
    return found;
}

static lath_status find_delimiter(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                  lath_csv_shapes *best, lath_csv_shapes *other, lath_error *err) {
    const lath_split_rules *rules = &table->layout.rules;
    best->matching = 0;
    /* A short file is searched first, which spares the surveys that could find nothing. */
    enum { SHORT_FILE = 256 << 10 };
    static const char candidates[][2] = {{'\t', ' '}, {';', ' '}, {'|', ' '}, {',', ' '}};
    bool occurs[LATH_COUNT_OF(candidates)], may_be_spaced[LATH_COUNT_OF(candidates)];
    lath_csv_slicer_seek(s, &table->layout, from.offset, from.offset);
    uint64_t size = UINT64_MAX;
    if (lath_input_size(table->layout.input, &size) && size < SHORT_FILE)
        LATH_TRY(lath_csv_slicer_load(s, size, err));
    for (size_t i = 0; i < LATH_COUNT_OF(candidates); i++) {
        occurs[i] = !s->at_end || memchr(s->text, *candidates[i], s->loaded);
        may_be_spaced[i] = !s->at_end || (occurs[i] && has_pair(s->text, s->loaded, candidates[i]));
    }
    for (size_t i = 0; i < LATH_COUNT_OF(candidates); i++) {
        uint8_t delimiter = (uint8_t)*candidates[i];
        if (!occurs[i]) continue;
        if (delimiter == rules->quote || delimiter == rules->escape || delimiter == rules->comment) continue;
        LATH_TRY(try_delimiter(table, s, from, delimiter, may_be_spaced[i], other, err));
        if (is_separator(other) && beats_earlier(other, best)) *best = *other;
    }
    return best->matching ? LATH_OK : try_delimiter(table, s, from, LATH_NO_BYTE, false, best, err);
}

/* Excel's first line `sep=;`, perhaps in quotes. */
static uint8_t stated_separator(const lath_csv_slicer *s) {
    lath_cursor c = lath_cursor_on((lath_bytes){s->text, s->loaded});
    bool is_quoted = lath_take_byte(&c, '"');
    if (!lath_take_word(&c, "sep=")) return 0;
    uint8_t separator = lath_peek(&c);
    if (!separator || separator >= 0x80 || lath_is_line_end(separator) || separator == s->layout.rules.quote)
        return 0;
    c.at++;
    if (is_quoted && !lath_take_byte(&c, '"')) return 0;
    while (lath_take_byte(&c, separator)) {
    }
    return lath_is_line_end(lath_peek(&c)) ? separator : 0;
}

/* UTF-16 without a byte-order mark is valid UTF-8, but has a zero beside each letter. */
static lath_status refuse_zero_bytes(const lath_csv_table *table, const lath_csv_slicer *s, lath_error *err) {
    size_t at = 0, first_line = table->options.header == LATH_HEADER_ABSENT ? 2 : s->loaded;
    while (at < LATH_MIN(s->loaded, first_line) && s->text[at] && !lath_is_line_end(s->text[at])) at++;
    if (at == LATH_MIN(s->loaded, first_line) || s->text[at]) return LATH_OK;
    lath_error_set(err,
                   "%s, line 1: expected UTF-8 text, found a zero byte\n  if it is text, name its "
                   "encoding, as in --encoding utf-16le",
                   lath_input_name(table->layout.input));
    lath_error_locate(err, lath_input_name(table->layout.input), 1, NULL);
    return LATH_CORRUPT;
}

/* Passes the byte-order mark, a `sep=` line and the lines of --skip. */
static lath_status pass_preamble(lath_csv_table *table, lath_csv_slicer *s, lath_csv_place *from,
                                 uint8_t *delimiter, lath_error *err) {
    lath_csv_slicer_seek(s, &table->layout, 0, 0);
    LATH_TRY(lath_csv_slicer_load(s, 1024, err));
    if (s->loaded >= 3 && !memcmp(s->text, "\uFEFF", 3)) lath_csv_slicer_consume(s, 3);
    LATH_TRY(refuse_zero_bytes(table, s, err));

    uint8_t separator = stated_separator(s);
    *delimiter = table->options.delimiter ? (uint8_t)table->options.delimiter : separator;
    uint64_t skipped = 0;
    for (; skipped < LATH_MAX(table->options.skip, separator != 0) && (s->loaded || !s->at_end); skipped++)
        LATH_TRY(lath_csv_slicer_skip_line(s, UINT64_MAX, err));
    *from = (lath_csv_place){s->offset, skipped + 1};
    return LATH_OK;
}

static uint8_t byte_or_none(char byte) { return byte ? (uint8_t)byte : LATH_NO_BYTE; }

static lath_status find_dialect(lath_csv_table *table, lath_csv_slicer *s, lath_csv_shapes surveys[2],
                                lath_csv_heads *heads, lath_error *err) {
    const lath_csv_options *options = &table->options;
    lath_split_rules *rules = &table->layout.rules;
    *rules = (lath_split_rules){LATH_NO_BYTE, options->quote ? (uint8_t)options->quote : '"',
                                byte_or_none(options->escape), byte_or_none(options->comment), false};
    if (options->no_quote) rules->quote = LATH_NO_BYTE;
    if (rules->escape == rules->quote) rules->escape = LATH_NO_BYTE; /* doubling is always understood */

    lath_csv_place from;
    uint8_t delimiter;
    LATH_TRY(pass_preamble(table, s, &from, &delimiter, err));
    if (delimiter && (delimiter == rules->quote || delimiter == rules->escape || delimiter == rules->comment))
        return lath_fail(err, LATH_USAGE,
                         "the separator cannot also be the quote, the escape or the comment mark");
    if (delimiter) LATH_TRY(try_delimiter(table, s, from, delimiter, true, &surveys[0], err));
    else LATH_TRY(find_delimiter(table, s, from, &surveys[0], &surveys[1], err));

    *rules = surveys[0].rules;
    *heads = (lath_csv_heads){.is_empty = !surveys[0].count,
                              .has_preamble = from.line > 1,
                              .first = surveys[0].count ? surveys[0].lines[0].place : from};
    if (!options->skip_stated && options->header != LATH_HEADER_ABSENT)
        lath_csv_find_titles(&surveys[0], heads);
    return LATH_OK;
}

lath_status lath_csv_find_dialect(lath_csv_table *table, lath_csv_slicer *slicer, lath_csv_heads *heads,
                                  lath_error *err) {
    lath_csv_shapes *surveys = lath_alloc(2, sizeof *surveys);
    if (!surveys) return lath_fail_memory(err);
    lath_status status = find_dialect(table, slicer, surveys, heads, err);
    lath_free(surveys);
    return status;
}
