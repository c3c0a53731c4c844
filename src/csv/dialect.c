#include "csv/dialect.h"

#include "text/cursor.h"

enum { MAX_LINES = 256, ENOUGH_LINES = 8, ENOUGH_BYTES = 128 << 10, MAX_LATER_ROW = 1 << 20 };

/* A line that is neither blank nor a stated comment. */
typedef struct shape {
    lath_csv_place place;
    size_t fields, filled; /* no fields if it cannot be split */
    bool follows_blank;
    bool has_space, lacks_space; /* after some separator; no space is needed before a quote or nothing */
    bool is_remark;              /* "#id" may be a name; "# by the yard" is not */
    bool is_label;               /* "Exported:,today" */
} shape;

typedef struct survey {
    lath_split_rules rules;
    shape lines[MAX_LINES];
    size_t count, odd_quotes; /* stray, unclosed or followed by text */
    bool after_blank;
    size_t width, matching; /* the usual number of fields, and the lines that have it */
} survey;

static shape shape_of(const lath_csv_slicer *s, lath_csv_line line) {
    const uint8_t *text = s->text;
    shape result = {.fields = line.fields};
    result.is_remark = text[line.start] == '#' && lath_is_space(text[line.start + 1]);
    for (size_t i = 0, start = line.start; i < line.fields; start = line.ends[i++] + 1) {
        lath_bytes field = lath_trim((lath_bytes){text + start, line.ends[i] - start});
        if (field.size >= 2 && field.data[0] == s->layout->rules.quote)
            field = (lath_bytes){field.data + 1, field.size - 2};
        result.filled += field.size > 0;
        if (!i) result.is_label = field.size && field.data[field.size - 1] == ':';
        else if (text[start] == ' ') result.has_space = true;
        else result.lacks_space |= start < line.ends[i] && text[start] != s->layout->rules.quote;
    }
    return result;
}

static void add_line(survey *v, shape line, lath_csv_place place) {
    line.place = place;
    line.follows_blank =
        v->after_blank || (v->count && v->lines[v->count - 1].fields && !v->lines[v->count - 1].filled);
    v->lines[v->count++] = line;
    v->after_blank = false;
}

static void add_split_lines(survey *v, lath_csv_slicer *s, uint64_t *line_number) {
    lath_csv_line line = {0};
    for (size_t i = 0; i < s->split.line_count && v->count < MAX_LINES; i++) {
        line = lath_csv_next_line(s, line);
        lath_csv_line_kind kind =
            lath_csv_kind_of((lath_bytes){s->text + line.start, line.end - line.start}, &v->rules);
        if (kind == LATH_LINE_BLANK) v->after_blank = true;
        else if (kind != LATH_LINE_COMMENT)
            add_line(v, shape_of(s, line), (lath_csv_place){s->offset + line.start, *line_number});
        *line_number += lath_splitter()->count_lines(s->text + line.start, line.next - line.start);
    }
    v->odd_quotes += s->split.stray_count;
    lath_csv_slicer_consume(s, line.next);
}

static size_t count_with_width(const survey *v, size_t width) {
    size_t count = 0;
    for (size_t i = 0; i < v->count; i++) count += v->lines[i].fields == width;
    return count;
}

static void find_width(survey *v) {
    for (size_t i = 0; i < v->count; i++) {
        size_t width = v->lines[i].fields;
        if (width < 2 || width == v->width) continue;
        size_t matching = count_with_width(v, width), run = 0;
        while (i + run < v->count && v->lines[i + run].fields == width) run++;
        /* A short table may have fewer rows than the narrower titles above it. */
        bool is_below_titles = run >= 2 && i + run == v->count && width > v->width && v->count < MAX_LINES;
        if (matching <= v->matching && !is_below_titles) continue;
        v->width = width;
        v->matching = matching;
    }
}

static lath_status take_survey(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                               lath_split_rules rules, survey *v, lath_error *err) {
    lath_csv_layout layout = table->layout;
    v->rules = layout.rules = rules;
    v->count = v->odd_quotes = v->width = v->matching = 0;
    v->after_blank = false;
    layout.slice_bytes = LATH_CSV_SLICE;
    lath_csv_slicer_seek(s, &layout, from.offset, from.offset);
    uint64_t line = from.line;
    while (v->count < MAX_LINES && (v->count < ENOUGH_LINES || s->offset < from.offset + ENOUGH_BYTES)) {
        LATH_TRY(lath_csv_slicer_split(s, v->count ? MAX_LATER_ROW : LATH_CSV_MAX_ROW, err));
        if (!s->loaded) break;
        if (s->split.line_count) {
            add_split_lines(v, s, &line);
            continue;
        }
        if (s->split.fault == LATH_SPLIT_BAD_UTF8 && v->count) break;
        add_line(v, (shape){0}, (lath_csv_place){s->offset, line++});
        if (!s->split.fault && !s->split.ends_quoted) break;
        v->odd_quotes++;
        LATH_TRY(lath_csv_slicer_skip_line(s, s->offset + MAX_LATER_ROW, err));
    }
    s->layout = NULL;
    find_width(v);
    return LATH_OK;
}

static bool is_spaced(const survey *v) {
    bool has_first = false;
    for (size_t i = 0; i < v->count; i++) {
        const shape *line = &v->lines[i];
        if (line->fields != v->width || line->filled <= 1) continue;
        if (line->lacks_space || (!has_first && !line->has_space)) return false;
        has_first = true;
    }
    return has_first;
}

/* Spaces decide where a quote may open, so they are supposed first and given up if a row lacks one. */
static lath_status try_delimiter(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                 uint8_t delimiter, survey *v, lath_error *err) {
    lath_split_rules rules = table->layout.rules;
    rules.delimiter = delimiter;
    rules.spaced = delimiter != ' ' && delimiter != LATH_NO_BYTE;
    LATH_TRY(take_survey(table, s, from, rules, v, err));
    if (!rules.spaced) return LATH_OK;
    rules.spaced = is_spaced(v);
    return rules.spaced ? LATH_OK : take_survey(table, s, from, rules, v, err);
}

/* A separator is in the first line, or else in most lines from its first use on. */
static bool is_separator(const survey *v) {
    if (!v->width) return false;
    size_t first = 0;
    while (v->lines[first].fields != v->width) first++;
    return v->lines[0].fields >= 2 || (v->matching >= 2 && 2 * v->matching > v->count - first);
}

/* Quoted text may hold whole tables with another separator, but only the true one explains every quote. */
static bool is_better(const survey *a, const survey *b) {
    if (!b->matching) return true;
    if (!a->odd_quotes != !b->odd_quotes) return !a->odd_quotes;
    return a->matching > b->matching || (a->matching == b->matching && a->odd_quotes < b->odd_quotes);
}

static lath_status find_delimiter(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                  survey *best, survey *other, lath_error *err) {
    const lath_split_rules *rules = &table->layout.rules;
    best->matching = 0;
    for (const char *candidate = "\t;|,"; *candidate; candidate++) {
        uint8_t delimiter = (uint8_t)*candidate;
        if (delimiter == rules->quote || delimiter == rules->escape || delimiter == rules->comment) continue;
        LATH_TRY(try_delimiter(table, s, from, delimiter, other, err));
        if (is_separator(other) && is_better(other, best)) *best = *other;
    }
    return best->matching ? LATH_OK : try_delimiter(table, s, from, LATH_NO_BYTE, best, err);
}

static bool is_full(const survey *v, size_t i) {
    return i < v->count && v->lines[i].fields == v->width && v->lines[i].filled == v->width &&
           !v->lines[i].is_label;
}

static bool looks_like_title(const survey *v, size_t i) {
    const shape *line = &v->lines[i];
    if (line->fields != v->width || 2 * line->filled <= v->width || line->is_remark) return true;
    /* Export details as wide as the table, with an empty row between them and the header. */
    size_t next = i;
    while (next < v->count && !is_full(v, next)) next++;
    return next > i && next < v->count && v->lines[next].follows_blank;
}

static void find_titles(const survey *v, lath_csv_heads *heads) {
    size_t header = 0, titles = 0;
    bool is_padded = false, is_plainly_title = true;
    for (; header < v->count && looks_like_title(v, header); header++) {
        const shape *line = &v->lines[header];
        titles += line->filled > 0 || !line->fields;
        is_padded |= line->fields == v->width && line->filled;
        is_plainly_title &= line->fields != v->width || line->filled <= 1;
    }
    if (!header || header == v->count) return;
    const shape *above = &v->lines[header - 1];
    if (header > 1 && above->fields == v->width && above->filled) heads->last_title = above->place;
    bool is_set_apart = v->lines[header].follows_blank;
    if (!is_set_apart && 2 * above->filled > v->width && !above->is_remark) return;
    heads->below_titles = v->lines[header].place;
    heads->titles_could_be_rows =
        titles && is_padded && !(is_plainly_title && is_full(v, header) && (is_set_apart || v->width > 2));
}

/* Excel's first line `sep=;`, perhaps in quotes. */
static uint8_t stated_separator(const lath_csv_slicer *s) {
    lath_cursor c = lath_cursor_on((lath_bytes){s->text, s->loaded});
    bool is_quoted = lath_take_byte(&c, '"');
    if (!lath_take_word(&c, "sep=")) return 0;
    uint8_t separator = lath_peek(&c);
    if (!separator || separator >= 0x80 || lath_is_line_end(separator) || separator == s->layout->rules.quote)
        return 0;
    c.at++;
    if (is_quoted && !lath_take_byte(&c, '"')) return 0;
    while (lath_take_byte(&c, separator)) {
    }
    return lath_is_line_end(lath_peek(&c)) ? separator : 0;
}

/* Passes the byte-order mark, a `sep=` line and the lines of --skip. */
static lath_status pass_preamble(lath_csv_table *table, lath_csv_slicer *s, lath_csv_place *from,
                                 uint8_t *delimiter, lath_error *err) {
    lath_csv_slicer_seek(s, &table->layout, 0, 0);
    LATH_TRY(lath_csv_slicer_load(s, 1024, err));
    if (s->loaded >= 3 && !memcmp(s->text, "\uFEFF", 3)) lath_csv_slicer_consume(s, 3);
    /* UTF-16 without a byte-order mark is valid UTF-8, but has a zero beside each letter. */
    if (s->loaded >= 2 && (!s->text[0] || !s->text[1]))
        return lath_fail(err, LATH_CORRUPT,
                         "%s, line 1: expected UTF-8 text, found a zero byte\n  if it is text, name its "
                         "encoding, as in --encoding utf-16le",
                         lath_input_name(table->layout.input));

    uint8_t separator = stated_separator(s);
    *delimiter = table->options.delimiter ? (uint8_t)table->options.delimiter : separator;
    uint64_t skipped = 0;
    for (; skipped < LATH_MAX(table->options.skip, separator != 0) && (s->loaded || !s->at_end); skipped++)
        LATH_TRY(lath_csv_slicer_skip_line(s, UINT64_MAX, err));
    *from = (lath_csv_place){s->offset, skipped + 1};
    return LATH_OK;
}

static uint8_t byte_or_none(char byte) { return byte ? (uint8_t)byte : LATH_NO_BYTE; }

static lath_status find_dialect(lath_csv_table *table, lath_csv_slicer *s, survey surveys[2],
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
    if (delimiter) LATH_TRY(try_delimiter(table, s, from, delimiter, &surveys[0], err));
    else LATH_TRY(find_delimiter(table, s, from, &surveys[0], &surveys[1], err));

    *rules = surveys[0].rules;
    *heads = (lath_csv_heads){.is_empty = !surveys[0].count,
                              .first = surveys[0].count ? surveys[0].lines[0].place : from};
    if (!options->skip_stated && options->header != LATH_HEADER_ABSENT && surveys[0].width)
        find_titles(&surveys[0], heads);
    return LATH_OK;
}

lath_status lath_csv_find_dialect(lath_csv_table *table, lath_csv_slicer *slicer, lath_csv_heads *heads,
                                  lath_error *err) {
    survey *surveys = lath_alloc(2, sizeof *surveys);
    if (!surveys) return lath_fail_memory(err);
    lath_status status = find_dialect(table, slicer, surveys, heads, err);
    lath_free(surveys);
    return status;
}
