/* Turns an observer's measure and census into the figures of a profile. */
#include "query/observer.h"

#include "base/utf8.h"
#include "text/format.h"

enum { MIN_SIGHTINGS = 10 }; /* a value that a sample has less often is not known to be common */

typedef struct describer {
    lath_observer *observer;
    lath_profile *profile;
    const lath_type *type;
    const lath_census *census;
    lath_entries entries;
    double scale; /* rows of the column for each row of the census */
    lath_value least, greatest;
    lath_field field;     /* of the builder */
    lath_builder builder; /* holds one value, to be spelled */
    lath_formatter formatter;
} describer;

static lath_status start_value(describer *d, lath_type type, lath_error *err) {
    lath_builder_free(&d->builder);
    d->field.type = type;
    return lath_builder_init(&d->builder, &d->field, err);
}

/* Keeps the text of the builder's value, followed by `ending`. */
static lath_status spell(describer *d, const char *ending, lath_bytes *out, lath_error *err) {
    lath_column column = lath_builder_view(&d->builder);
    lath_span spans[1 + LATH_PADDING / sizeof(lath_span)];
    const uint8_t *bytes = NULL;
    lath_formatter_clear(&d->formatter);
    LATH_TRY(lath_format_bare(&d->formatter, (lath_slice){&d->field, &column, 0, 1}, spans, &bytes, err));
    if (!bytes) bytes = d->formatter.text.data;
    size_t size = spans[0].end - spans[0].start, more = strlen(ending);
    uint8_t *text = lath_arena_alloc(&d->observer->texts, size + more + 1, 1);
    if (!text) return lath_fail_memory(err);
    if (size) memcpy(text, bytes + spans[0].start, size);
    memcpy(text + size, ending, more + 1);
    *out = (lath_bytes){text, size + more};
    return LATH_OK;
}

static lath_status spell_value(describer *d, lath_value value, lath_bytes *out, lath_error *err) {
    LATH_TRY(start_value(d, *d->type, err));
    LATH_TRY(lath_ordered_as_bytes(d->type)
                 ? lath_ordered_append_bytes(&d->builder, value.bytes, err)
                 : lath_ordered_append_words(&d->builder, &value.word, &(bool){true}, 1, err));
    return spell(d, "", out, err);
}

/* The start of a value that was too long for the sample, up to a whole character. */
static lath_status spell_start(describer *d, const uint8_t *bytes, lath_bytes *out, lath_error *err) {
    bool is_string = d->type->id == LATH_TYPE_STRING;
    size_t size = LATH_SAMPLED_BYTES - 1;
    while (is_string && size && lath_utf8_continues(bytes[size])) size--;
    LATH_TRY(start_value(d, (lath_type){.id = is_string ? LATH_TYPE_STRING : LATH_TYPE_BINARY}, err));
    LATH_TRY(lath_builder_append_text(&d->builder, bytes, size, err));
    return spell(d, "…", out, err);
}

static lath_value extreme(const lath_measure *measure, lath_members all, bool greatest) {
    lath_value value = {0};
    if (lath_ordered_as_bytes(&measure->field->type))
        value.bytes = lath_measure_extreme_bytes(measure, all, greatest);
    else lath_measure_extreme_word(measure, all, greatest, &value.word);
    return value;
}

static lath_status describe_tally(describer *d, lath_error *err) {
    const lath_measure *measure = &d->observer->measure;
    lath_profile *profile = d->profile;
    size_t shards = d->observer->shard_count;
    lath_member *members = lath_arena_alloc(&d->observer->texts, shards, sizeof *members);
    if (!members) return lath_fail_memory(err);
    for (size_t i = 0; i < shards; i++) members[i].worker = (uint32_t)i;
    lath_members all = {members, members + shards};
    if (measure->keep & LATH_KEEP_SUM) {
        lath_total total = lath_measure_total(measure, all);
        profile->has_mean = true;
        profile->mean = lath_measure_quotient(measure, all, &total, total.count);
        profile->has_deviation = total.count > 1;
        if (profile->has_deviation) profile->deviation = lath_measure_deviation(measure, all, &total);
    }
    d->least = extreme(measure, all, false);
    d->greatest = extreme(measure, all, true);
    LATH_TRY(spell_value(d, d->least, &profile->min, err));
    return spell_value(d, d->greatest, &profile->max, err);
}

/* A quartile that is one of the values is spelled as they are. An estimate is always one of them. */
static lath_status describe_quartile(describer *d, unsigned quarters, lath_bytes *out, lath_error *err) {
    lath_quantile point = lath_census_quantile(d->census, d->entries, quarters);
    if (!point.quarters || d->profile->is_estimated) return spell_value(d, point.low, out, err);
    uint8_t value[LATH_MAX_DECIMAL_WIDTH];
    lath_type type = lath_quantile_type(d->type, d->least.word, d->greatest.word, 2);
    /* A double's shortest text may stop short of the quarters of a large integer. */
    if (d->type->id <= LATH_TYPE_UINT64 &&
        fabs(lath_value_as_double(d->type, point.low)) + fabs(lath_value_as_double(d->type, point.high)) >
            1e13)
        type = lath_quantile_type(d->type, INT64_MIN, INT64_MAX, 2);
    lath_quantile_write(d->type, point, &type, value);
    LATH_TRY(start_value(d, type, err));
    LATH_TRY(lath_builder_append_values(&d->builder, value, NULL, 1, err));
    return spell(d, "", out, err);
}

static double double_at(const describer *d, size_t entry) {
    return lath_value_as_double(d->type, lath_census_value(d->census, entry));
}

/* Bins of whole steps, as few as fit, so that none gets one more integer than its neighbour. */
static void count_words(describer *d) {
    uint64_t low = (uint64_t)d->least.word, span = (uint64_t)d->greatest.word - low;
    uint64_t width = span / LATH_HISTOGRAM_BINS + 1;
    d->profile->bin_count = (size_t)(span / width) + 1;
    for (size_t entry = 0; entry < d->entries.count; entry++)
        d->profile->histogram[((uint64_t)lath_census_value(d->census, entry).word - low) / width] +=
            lath_census_rows(d->census, entry);
}

/* Leaves out infinities and NaN, which sort to the ends. Halves keep the widest range finite. */
static void count_doubles(describer *d) {
    size_t first = 0, end = d->entries.count;
    while (first < end && !isfinite(double_at(d, first))) first++;
    while (first < end && !isfinite(double_at(d, end - 1))) end--;
    if (first == end) return;
    double low = lath_value_as_double(d->type, d->least), high = lath_value_as_double(d->type, d->greatest);
    if (!isfinite(low)) low = double_at(d, first);
    if (!isfinite(high)) high = double_at(d, end - 1);
    double span = high / 2 - low / 2;
    d->profile->bin_count = span > 0 ? LATH_HISTOGRAM_BINS : 1;
    for (size_t entry = first; entry < end; entry++) {
        size_t bin =
            span > 0 ? (size_t)((double_at(d, entry) / 2 - low / 2) / span * LATH_HISTOGRAM_BINS) : 0;
        d->profile->histogram[LATH_MIN(bin, LATH_HISTOGRAM_BINS - 1)] += lath_census_rows(d->census, entry);
    }
}

static uint64_t scaled_up(const describer *d, uint64_t rows) {
    return d->profile->is_estimated ? (uint64_t)round((double)rows * d->scale) : rows;
}

static lath_status describe_spread(describer *d, lath_error *err) {
    lath_profile *profile = d->profile;
    for (unsigned i = 0; i < LATH_QUARTILES; i++)
        LATH_TRY(describe_quartile(d, i + 1, &profile->quartiles[i], err));
    if (lath_type_is_float(d->type) || lath_ordered_as_bytes(d->type)) count_doubles(d);
    else count_words(d);
    for (size_t bin = 0; bin < profile->bin_count; bin++)
        profile->histogram[bin] = scaled_up(d, profile->histogram[bin]);
    return LATH_OK;
}

/* Of equally common values, the lesser comes first. */
static lath_status describe_top(describer *d, lath_error *err) {
    lath_profile *profile = d->profile;
    struct {
        size_t entry;
        uint64_t rows;
    } top[LATH_TOP_VALUES + 1] = {{0}};
    for (size_t entry = 0; entry < d->entries.count; entry++) {
        uint64_t rows = lath_census_rows(d->census, entry);
        size_t at = LATH_TOP_VALUES;
        for (; at && top[at - 1].rows < rows; at--) top[at] = top[at - 1];
        top[at].entry = entry;
        top[at].rows = rows;
    }
    uint64_t fewest = profile->is_estimated && d->scale > 1 ? MIN_SIGHTINGS : 1;
    for (size_t i = 0; i < LATH_TOP_VALUES && top[i].rows >= fewest; i++) {
        lath_common_value *common = &profile->top[profile->top_count++];
        lath_value value = lath_census_value(d->census, top[i].entry);
        common->rows = scaled_up(d, top[i].rows);
        LATH_TRY(profile->is_estimated && value.bytes.size > LATH_SAMPLED_BYTES
                     ? spell_start(d, value.bytes.data, &common->text, err)
                     : spell_value(d, value, &common->text, err));
    }
    return LATH_OK;
}

lath_status lath_observer_describe(lath_observer *observer, lath_profile *profile, lath_error *err) {
    const lath_type *type = &observer->field->type;
    describer d = {.observer = observer,
                   .profile = profile,
                   .type = type,
                   .census = &observer->census,
                   .entries = lath_census_entries(&observer->census, 0),
                   .field = *observer->field};
    if (profile->is_estimated)
        d.scale = (double)profile->count / (double)observer->shards->sample.heights.size;
    bool has_spread = lath_type_is_number(type) || lath_type_is_temporal(type);
    lath_status status = describe_tally(&d, err);
    if (status == LATH_OK) status = has_spread ? describe_spread(&d, err) : describe_top(&d, err);
    lath_builder_free(&d.builder);
    lath_formatter_free(&d.formatter);
    return status;
}
