#include "csv/shapes.h"

#include "text/cursor.h"

enum { ENOUGH_LINES = 8, ENOUGH_BYTES = 128 << 10, MAX_LATER_ROW = 1 << 20 };

static bool cuts_numbers(const uint8_t *text, lath_csv_line line) {
    for (size_t i = 0; i + 1 < line.fields; i++) {
        const uint8_t *separator = text + line.ends[i];
        if (*separator != ',' || line.ends[i] == line.start || !lath_is_digit(separator[-1]) ||
            !lath_is_digit(separator[1]))
            return false;
    }
    for (const char *other = "\t;|"; *other; other++)
        if (memchr(text + line.start, *other, line.end - line.start)) return true;
    return false;
}

static lath_csv_shape shape_of(const lath_csv_slicer *s, lath_csv_line line) {
    const uint8_t *text = s->text;
    lath_csv_shape result = {.fields = line.fields, .cuts_numbers = cuts_numbers(text, line)};
    result.is_remark = text[line.start] == '#' && lath_is_space(text[line.start + 1]);
    for (size_t i = 0, start = line.start; i < line.fields; start = line.ends[i++] + 1) {
        lath_bytes field = lath_csv_peek_field(s, line, i);
        result.filled += field.size > 0;
        if (i < 64 && field.size && lath_is_digit(field.data[field.size > 1 && field.data[0] == '-']))
            result.numeric |= UINT64_C(1) << i;
        if (!i) result.is_label = field.size && field.data[field.size - 1] == ':';
        else if (text[start] == ' ') result.has_space = true;
        else result.lacks_space |= start < line.ends[i] && text[start] != s->layout.rules.quote;
    }
    return result;
}

static void add_line(lath_csv_shapes *v, lath_csv_shape line, lath_csv_place place) {
    line.place = place;
    line.follows_blank =
        v->after_blank || (v->count && v->lines[v->count - 1].fields && !v->lines[v->count - 1].filled);
    v->lines[v->count++] = line;
    v->after_blank = false;
}

static void add_split_lines(lath_csv_shapes *v, lath_csv_slicer *s, uint64_t *line_number) {
    lath_csv_line line = {0};
    for (size_t i = 0; i < s->split.line_count && v->count < LATH_CSV_MAX_SHAPES; i++) {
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

static size_t count_with_width(const lath_csv_shapes *v, size_t width) {
    size_t count = 0;
    for (size_t i = 0; i < v->count; i++) count += v->lines[i].fields == width;
    return count;
}

static void find_width(lath_csv_shapes *v) {
    for (size_t i = 0; i < v->count; i++) {
        size_t width = v->lines[i].fields;
        if (width < 2 || width == v->width) continue;
        size_t matching = count_with_width(v, width), run = 0;
        while (i + run < v->count && v->lines[i + run].fields == width) run++;
        /* A short table may have fewer rows than the narrower titles above it. */
        bool is_below_titles =
            run >= 2 && i + run == v->count && width > v->width && v->count < LATH_CSV_MAX_SHAPES;
        if (matching <= v->matching && !is_below_titles) continue;
        v->width = width;
        v->matching = matching;
    }
}

lath_status lath_csv_find_shapes(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                 lath_split_rules rules, lath_csv_shapes *v, lath_error *err) {
    lath_csv_layout layout = table->layout;
    v->rules = layout.rules = rules;
    v->count = v->odd_quotes = v->width = v->matching = 0;
    v->after_blank = false;
    layout.slice_bytes = LATH_CSV_SLICE;
    lath_csv_slicer_seek(s, &layout, from.offset, from.offset);
    uint64_t line = from.line;
    while (v->count < LATH_CSV_MAX_SHAPES &&
           (v->count < ENOUGH_LINES || s->offset < from.offset + ENOUGH_BYTES)) {
        LATH_TRY(lath_csv_slicer_split(s, v->count ? MAX_LATER_ROW : LATH_CSV_MAX_ROW, err));
        if (!s->loaded) break;
        if (s->split.line_count) {
            add_split_lines(v, s, &line);
            continue;
        }
        if (s->split.fault == LATH_SPLIT_BAD_UTF8 && v->count) break;
        add_line(v, (lath_csv_shape){0}, (lath_csv_place){s->offset, line++});
        if (!s->split.fault && !s->split.ends_quoted) break;
        v->odd_quotes++;
        LATH_TRY(lath_csv_slicer_skip_line(s, s->offset + MAX_LATER_ROW, err));
    }

    find_width(v);
    return LATH_OK;
}
