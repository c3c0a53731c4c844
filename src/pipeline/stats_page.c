#include "pipeline/stats_page.h"

#include "column/type_name.h"
#include "text/table_cell.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    DEFAULT_WIDTH = 80,
    MIN_WIDTH = 40,
    MAX_WIDTH = 120,
    GAP = 2,
    CHART_END = GAP + LATH_HISTOGRAM_BINS,
    FIGURES_START = CHART_END + GAP,
    SHARE_WIDTH = sizeof "~100.0%" - 1,
    SHOWN_DIGITS = 6,
};

static const char bold[] = "\033[1m", dim[] = "\033[2m", cyan[] = "\033[36m";

/* After a failure nothing more is added, so only the end need look at the status. */
typedef struct page {
    size_t width;
    bool color;
    lath_buffer text;
    size_t at;     /* the width of the last line so far */
    size_t indent; /* where a wrapped line goes on */
    lath_buffer cell, type_name;
    lath_status status;
    lath_error *err;
} page;

typedef struct short_text {
    char text[48];
} short_text;

static void put_bytes(page *p, const void *bytes, size_t size, size_t width) {
    if (p->status == LATH_OK) p->status = lath_buffer_append(&p->text, bytes, size, p->err);
    p->at += width;
}

static void put_ascii(page *p, const char *text) { put_bytes(p, text, strlen(text), strlen(text)); }

/* NULL ends a style. */
static void set_style(page *p, const char *style) {
    if (!style) style = "\033[0m";
    if (p->color) put_bytes(p, style, strlen(style), 0);
}

static void move_to(page *p, size_t place) {
    while (p->at < place) put_ascii(p, " ");
}

static void end_line(page *p) {
    put_ascii(p, "\n");
    p->at = 0;
}

/* Moves past a gap, or to a new line if `width` would not fit after it. */
static void make_room(page *p, size_t width) {
    if (p->at > p->indent && p->at + GAP + width > p->width) end_line(p);
    move_to(p, p->at > p->indent ? p->at + GAP : p->indent);
}

/* Writes a label, a mark and a value on one line. The value is escaped, and cut if that line is too short. */
static void put_item(page *p, const char *label, const char *mark, lath_bytes value, const char *style) {
    size_t before = strlen(label) + strlen(mark), most = p->width - p->indent - before;
    p->cell.size = 0;
    if (p->status == LATH_OK)
        p->status = lath_table_cell_append(&p->cell, value, LATH_CELL_TEXT, most, p->err);
    if (p->status != LATH_OK) return;
    const lath_table_cell *cell = (const lath_table_cell *)p->cell.data;
    size_t width, size = lath_table_cell_head(cell, most - cell->cut, &width);
    make_room(p, before + width + cell->cut);
    if (*label) set_style(p, dim);
    put_ascii(p, label);
    if (*label) set_style(p, NULL);
    put_ascii(p, mark);
    if (style) set_style(p, style);
    put_bytes(p, cell->text, size, width);
    if (cell->cut) put_bytes(p, "…", strlen("…"), 1);
    if (style) set_style(p, NULL);
}

static short_text with_commas(uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    short_text out = {{0}};
    for (int i = 0, size = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0) out.text[size++] = ',';
        out.text[size++] = digits[i];
    }
    return out;
}

/* Never 0% or 100% unless it is. */
static short_text share_of(uint64_t part, uint64_t whole, const char *mark) {
    double percent = 100 * (double)part / (double)whole;
    short_text out;
    if (part && percent < 0.1) (void)snprintf(out.text, sizeof out.text, "%s<0.1%%", mark);
    else if (part < whole && percent > 99.9) (void)snprintf(out.text, sizeof out.text, "%s>99.9%%", mark);
    else (void)snprintf(out.text, sizeof out.text, "%s%.1f%%", mark, percent);
    return out;
}

static void put_rounded(page *p, const char *label, double value) {
    char text[32];
    bool keeps_whole_part = fabs(value) >= 1e5 && fabs(value) < 1e16;
    if (keeps_whole_part) (void)snprintf(text, sizeof text, "%.1f", value);
    else (void)snprintf(text, sizeof text, "%.*g", SHOWN_DIGITS, value);
    put_item(p, label, "", lath_bytes_of(isnan(value) ? "NaN" : text), NULL);
}

static const char *mark_of(const lath_profile *profile) { return profile->is_estimated ? "~" : ""; }

static void put_heading(page *p, const lath_profile *profile) {
    p->indent = 0;
    put_item(p, "", "", lath_bytes_of(profile->field->name), bold);
    p->indent = FIGURES_START;
    if (p->at == p->indent) move_to(p, p->at + 1);
    p->type_name.size = 0;
    if (p->status == LATH_OK) p->status = lath_type_name_append(profile->field, &p->type_name, p->err);
    put_item(p, "", "", (lath_bytes){p->type_name.data, p->type_name.size}, cyan);
    char nulls[2 * sizeof(short_text) + sizeof " ()"] = "0";
    if (profile->nulls)
        (void)snprintf(nulls, sizeof nulls, "%s (%s)", with_commas(profile->nulls).text,
                       share_of(profile->nulls, profile->nulls + profile->count, "").text);
    put_item(p, "nulls ", "", lath_bytes_of(nulls), NULL);
    if (profile->min.data)
        put_item(p, "distinct ", mark_of(profile), lath_bytes_of(with_commas(profile->distinct).text), NULL);
    end_line(p);
}

/* An empty bin is blank, and any other is at least the lowest block. Few bins are drawn wider, and apart. */
static void put_histogram(page *p, const lath_profile *profile) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t step = LATH_HISTOGRAM_BINS / profile->bin_count;
    uint64_t tallest = 1;
    for (size_t bin = 0; bin < profile->bin_count; bin++)
        tallest = LATH_MAX(tallest, profile->histogram[bin]);
    move_to(p, GAP - 1);
    put_ascii(p, mark_of(profile));
    move_to(p, GAP);
    set_style(p, cyan);
    for (size_t bin = 0; bin < profile->bin_count; bin++) {
        double height = round(8 * (double)profile->histogram[bin] / (double)tallest);
        const char *block = blocks[LATH_MAX((size_t)height, (size_t)(profile->histogram[bin] != 0))];
        for (size_t i = 0; i < LATH_MAX(step - 1, 1); i++) put_bytes(p, block, strlen(block), 1);
        move_to(p, GAP + (bin + 1) * step);
    }
    set_style(p, NULL);
}

static void put_common_value(page *p, const lath_profile *profile, lath_common_value common) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    size_t length = (size_t)ceil(8.0 * LATH_HISTOGRAM_BINS * (double)common.rows / (double)profile->count);
    move_to(p, GAP);
    set_style(p, cyan);
    for (size_t part = 0; length; length -= part) {
        part = LATH_MIN(length, 8);
        put_bytes(p, eighths[part], strlen(eighths[part]), 1);
    }
    set_style(p, NULL);
    short_text share = share_of(common.rows, profile->count, mark_of(profile));
    move_to(p, FIGURES_START);
    put_ascii(p, share.text);
    p->indent = FIGURES_START + SHARE_WIDTH + 1;
    put_item(p, "", "", common.text, NULL);
    p->indent = FIGURES_START;
    end_line(p);
}

static void put_figures(page *p, const lath_profile *profile) {
    static const char *const quartiles[LATH_QUARTILES] = {"q1 ", "median ", "q3 "};
    for (size_t i = 0; i < profile->top_count; i++) put_common_value(p, profile, profile->top[i]);
    if (profile->field->type.id == LATH_TYPE_BOOL) return; /* its shares say all */
    if (profile->field->hides_order) return;
    if (profile->bin_count) put_histogram(p, profile);
    put_item(p, "min ", "", profile->min, NULL);
    put_item(p, "max ", "", profile->max, NULL);
    if (profile->has_mean) put_rounded(p, "mean ", profile->mean);
    if (profile->has_deviation) put_rounded(p, "std ", profile->deviation);
    end_line(p);
    if (!profile->quartiles[0].data) return;
    for (size_t i = 0; i < LATH_QUARTILES; i++)
        put_item(p, quartiles[i], mark_of(profile), profile->quartiles[i], NULL);
    end_line(p);
}

static void put_profiles(page *p, lath_profiles profiles) {
    bool has_estimates = false;
    for (const lath_profile *profile = profiles.items; profile < profiles.items + profiles.count; profile++) {
        put_heading(p, profile);
        if (profile->min.data) put_figures(p, profile);
        end_line(p);
        has_estimates |= profile->is_estimated;
    }
    char size[3 * sizeof(short_text)];
    (void)snprintf(size, sizeof size, "%s row%s, %s column%s", with_commas(profiles.rows).text,
                   profiles.rows == 1 ? "" : "s", with_commas(profiles.columns).text,
                   profiles.columns == 1 ? "" : "s");
    p->indent = 0;
    put_item(p, "", "", lath_bytes_of(size), NULL);
    if (has_estimates) put_item(p, "", "", lath_bytes_of("(~ marks an estimate)"), dim);
    end_line(p);
}

lath_status lath_stats_page_write(lath_profiles profiles, lath_table_sink_options options,
                                  lath_output *output, lath_error *err) {
    size_t width = options.width ? options.width : DEFAULT_WIDTH;
    page p = {.width = LATH_MIN(LATH_MAX(width, MIN_WIDTH), MAX_WIDTH), .color = options.color, .err = err};
    /* For the widths of characters, and for a point in numbers whatever the caller's locale. */
    locale_t utf8;
    LATH_TRY(lath_table_locale_open(&utf8, err));
    locale_t callers = uselocale(utf8);
    put_profiles(&p, profiles);
    uselocale(callers);
    freelocale(utf8);
    if (p.status == LATH_OK) p.status = lath_output_write(output, p.text.data, p.text.size, err);
    lath_buffer_free(&p.text);
    lath_buffer_free(&p.cell);
    lath_buffer_free(&p.type_name);
    return p.status;
}
