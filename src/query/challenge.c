#include "query/challenge.h"

#include "query/short_decimal.h"
#include "query/summary.h"
#include "text/format.h"

#include <float.h>
#include <stdlib.h>

enum { FIGURES = 3, MAX_FIGURE_TEXT = 24, FLUSH_BYTES = 1 << 20 };

typedef struct station {
    lath_bytes name;
    int64_t tenths[FIGURES]; /* min, mean, max */
} station;

typedef struct writer {
    const lath_summary *summary;
    const lath_measure *measure;
    station *stations;
    lath_builder keys;
    lath_formatter formatter;
    lath_arena names;
    lath_buffer text;
} writer;

lath_status lath_challenge_check(const lath_query *query, lath_error *err) {
    const unsigned wanted = 1U << LATH_STATISTIC_MIN | 1U << LATH_STATISTIC_MEAN | 1U << LATH_STATISTIC_MAX;
    unsigned asked = 0;
    for (size_t i = 0; i < query->item_count; i++)
        if (query->items[i].column == query->items[0].column) asked |= 1U << query->items[i].statistic;
    if (query->sort)
        return lath_fail(err, LATH_USAGE, "--format 1brc has its own order, and takes no --sort");
    if (query->key_count == 1 && query->item_count == FIGURES && asked == wanted) return LATH_OK;
    return lath_fail(err, LATH_USAGE,
                     "the 1brc format needs one key, and the min, mean and max of one column\n"
                     "  for example: --by 1 --min 2 --mean 2 --max 2");
}

/* Adds a group's least or greatest value, which is finite. Returns its decimal places. */
static int add_extreme(const lath_measure *measure, lath_members group, bool greatest, lath_exact *number) {
    const lath_type *type = &measure->field->type;
    if (lath_ordered_as_bytes(type)) {
        lath_bytes decimal = lath_measure_extreme_bytes(measure, group, greatest);
        for (size_t limb = 0; limb < decimal.size / 8; limb++)
            lath_exact_add(number, lath_ordered_limb(decimal, limb), 64 * (int)limb);
        return type->scale;
    }
    int64_t word;
    lath_measure_extreme_word(measure, group, greatest, &word);
    if (!lath_type_is_float(type)) {
        lath_exact_add(number, type->id == LATH_TYPE_UINT64 ? (lath_i128)word - INT64_MIN : word, 0);
        return measure->places;
    }
    lath_i128 billionths;
    if (lath_short_decimal(lath_double_of_word(word), &billionths)) {
        lath_exact_add(number, billionths, 0);
        return LATH_MAX_SCALED_PLACES;
    }
    int exponent;
    double fraction = frexp(lath_double_of_word(word), &exponent);
    lath_exact_add(number, (int64_t)ldexp(fraction, DBL_MANT_DIG), exponent - DBL_MANT_DIG);
    return 0;
}

static bool round_to_tenths(lath_exact *number, int places, uint64_t count, int64_t *tenths) {
    lath_exact_multiply(number, 10);
    return lath_exact_round_quotient(number, places, count, tenths);
}

/* Returns NULL, or what the format cannot write. */
static const char *round_figures(const lath_measure *measure, lath_members group, int64_t tenths[FIGURES]) {
    lath_total total = lath_measure_total(measure, group);
    if (!total.count) return "only nulls";
    if (total.not_finite != 0) return "a NaN or an infinity";
    lath_exact least = {0}, sum, greatest = {0};
    lath_measure_exact_sum(measure, group, &total, &sum);
    bool fit = round_to_tenths(&least, add_extreme(measure, group, false, &least), 1, &tenths[0]) &&
               round_to_tenths(&sum, measure->places, total.count, &tenths[1]) &&
               round_to_tenths(&greatest, add_extreme(measure, group, true, &greatest), 1, &tenths[2]);
    return fit ? NULL : "a number of 18 digits or more";
}

static lath_status list_stations(writer *w, size_t first, size_t count, lath_error *err) {
    const lath_grouping *grouping = &w->summary->grouping;
    lath_builder_clear(&w->keys);
    lath_formatter_clear(&w->formatter);
    uint32_t ranks[LATH_RESULT_BATCH];
    LATH_TRY(lath_grouping_append_key(grouping, 0, lath_groups_from(first, first + count, ranks).ranks, count,
                                      &w->keys, err));
    lath_column keys = lath_builder_view(&w->keys);
    if (keys.null_count)
        return lath_fail(err, LATH_UNSUPPORTED,
                         "column \"%s\" has a null key, which the 1brc format cannot write\n"
                         "  use another --format",
                         lath_excerpt_of(w->keys.field->name).text);
    lath_span spans[LATH_RESULT_BATCH + LATH_PADDING / sizeof(lath_span)];
    const uint8_t *text;
    LATH_TRY(
        lath_format_bare(&w->formatter, (lath_slice){w->keys.field, &keys, 0, count}, spans, &text, err));
    if (!text) text = w->formatter.text.data;
    for (size_t i = 0; i < count; i++) {
        station *next = &w->stations[first + i];
        size_t size = spans[i].end - spans[i].start;
        next->name = (lath_bytes){(uint8_t *)lath_arena_text(&w->names, text + spans[i].start, size), size};
        if (!next->name.data) return lath_fail_memory(err);
        const char *fault =
            round_figures(w->measure, lath_ranking_members(grouping->ranking, first + i), next->tenths);
        if (fault)
            return lath_fail(err, LATH_UNSUPPORTED,
                             "column \"%s\" has %s for the key \"%s\", which the 1brc format cannot write\n"
                             "  use another --format",
                             lath_excerpt_of(w->measure->field->name).text, fault,
                             lath_excerpt_bytes(next->name.data, size).text);
    }
    return LATH_OK;
}

/* The challenge sorts by UTF-16. There the characters from U+E000 to U+FFFF, whose UTF-8 starts with
 * EE or EF, come after all those beyond U+FFFF. */
static int utf16_weight(uint8_t byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte; }

static int compare_stations(const void *one, const void *other) {
    lath_bytes a = ((const station *)one)->name, b = ((const station *)other)->name;
    for (size_t i = 0; i < LATH_MIN(a.size, b.size); i++)
        if (a.data[i] != b.data[i]) return utf16_weight(a.data[i]) - utf16_weight(b.data[i]);
    return (a.size > b.size) - (a.size < b.size);
}

static lath_status append_figure(lath_buffer *text, char before, int64_t tenths, lath_error *err) {
    char figure[MAX_FIGURE_TEXT], *end = figure + sizeof figure, *at = end;
    long long size = llabs(tenths);
    *--at = (char)('0' + size % 10);
    *--at = '.';
    do {
        size /= 10;
        *--at = (char)('0' + size % 10);
    } while (size >= 10);
    if (tenths < 0) *--at = '-';
    *--at = before;
    return lath_buffer_append(text, at, (size_t)(end - at), err);
}

static lath_status write_stations(writer *w, lath_output *output, lath_error *err) {
    const lath_grouping *grouping = &w->summary->grouping;
    lath_buffer *text = &w->text;
    LATH_TRY(lath_builder_init(&w->keys, &w->summary->result->schema->children[0], err));
    for (size_t first = 0; first < grouping->count; first += LATH_RESULT_BATCH)
        LATH_TRY(list_stations(w, first, LATH_MIN(grouping->count - first, LATH_RESULT_BATCH), err));
    qsort(w->stations, grouping->count, sizeof *w->stations, compare_stations);

    LATH_TRY(lath_buffer_append(text, "{", 1, err));
    for (const station *next = w->stations; next < w->stations + grouping->count; next++) {
        if (next != w->stations) LATH_TRY(lath_buffer_append(text, ", ", 2, err));
        LATH_TRY(lath_buffer_append(text, next->name.data, next->name.size, err));
        for (size_t i = 0; i < FIGURES; i++)
            LATH_TRY(append_figure(text, i ? '/' : '=', next->tenths[i], err));
        if (text->size < FLUSH_BYTES) continue;
        LATH_TRY(lath_output_write(output, text->data, text->size, err));
        text->size = 0;
    }
    LATH_TRY(lath_buffer_append(text, "}\n", 2, err));
    return lath_output_write(output, text->data, text->size, err);
}

lath_status lath_challenge_write(lath_sink *aggregate, lath_output *output, lath_error *err) {
    const lath_summary *summary = (const lath_summary *)aggregate;
    writer w = {.summary = summary,
                .measure = summary->measures,
                .stations = lath_alloc(summary->grouping.count, sizeof(station))};
    if (!w.stations) return lath_fail_memory(err);
    lath_status status = write_stations(&w, output, err);
    lath_free(w.stations);
    lath_builder_free(&w.keys);
    lath_formatter_free(&w.formatter);
    lath_arena_free(&w.names);
    lath_buffer_free(&w.text);
    return status;
}
