/* Skipping a line that was a row loses data, so there are three outcomes. Lines that could only be titles
 * are skipped above anything but data. Lines that could be rows are skipped only above sure names. Lines
 * that make a table of their own are never skipped. */
#include "csv/titles.h"

static bool is_full(const lath_csv_shapes *v, size_t i) {
    return i < v->count && v->lines[i].fields == v->width && v->lines[i].filled == v->width &&
           !v->lines[i].is_label;
}

static bool looks_like_title(const lath_csv_shapes *v, size_t i) {
    const lath_csv_shape *line = &v->lines[i];
    if (line->is_remark || !v->width) return line->is_remark;
    if (line->fields != v->width || 2 * line->filled <= v->width) return true;
    /* Export details as wide as the table, with an empty row between them and the header. */
    size_t next = i;
    while (next < v->count && !is_full(v, next)) next++;
    return next > i && next < v->count && v->lines[next].follows_blank;
}

static bool has_values(const lath_csv_shape *line) {
    return line->filled >= 2 && !line->is_remark && !line->is_label;
}

/* A table with a few lines of summary below it, or one whose rows are mostly half empty. */
static bool make_a_table(const lath_csv_shapes *v, size_t header) {
    size_t rows = 0, like_rows_below = 0;
    uint64_t numeric_above = 0, numeric_below = header + 1 < v->count ? v->lines[header + 1].numeric : 0;
    for (size_t i = 0; i < header; i++) {
        const lath_csv_shape *line = &v->lines[i];
        rows += has_values(line);
        /* An empty row sets titles apart. */
        if (v->lines[i + 1].follows_blank) like_rows_below = 0;
        else like_rows_below += line->fields == v->width && line->numeric & numeric_below;
        numeric_above |= line->numeric;
    }
    return like_rows_below >= 2 || (numeric_above && rows >= 3 && rows > v->count - header);
}

static bool could_be_rows(const lath_csv_shapes *v, size_t header) {
    bool is_set_apart = v->lines[header].follows_blank,
         stands_out = is_full(v, header) && (is_set_apart || v->width > 2);
    for (size_t i = 0; i < header; i++) {
        const lath_csv_shape *line = &v->lines[i];
        if (line->fields == v->width && line->filled && (line->filled > 1 || !stands_out)) return true;
    }
    return !is_set_apart && has_values(&v->lines[header - 1]);
}

void lath_csv_find_titles(const lath_csv_shapes *v, lath_csv_heads *heads) {
    size_t header = 0;
    while (header < v->count && looks_like_title(v, header)) header++;
    if (!header || header == v->count || make_a_table(v, header)) return;
    const lath_csv_shape *above = &v->lines[header - 1];
    if (header > 1 && above->fields == v->width && above->filled) heads->last_title = above->place;
    if (!v->lines[header].follows_blank && 2 * above->filled > v->width && !above->is_remark) return;
    heads->below_titles = v->lines[header].place;
    heads->titles_could_be_rows = could_be_rows(v, header);
}
