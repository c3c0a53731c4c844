/* The types and values of a result's columns. Workers' shares are combined as each batch is made, so no
 * merged copy exists. */
#include "query/summary.h"

#include "query/quantile.h"
#include <stdatomic.h>

enum { SURVEYED_GROUPS = 16 * LATH_RESULT_BATCH };

static lath_members group_at(const lath_summary *summary, lath_group_list groups, size_t i) {
    return lath_ranking_members(summary->grouping.ranking, groups.ranks[i]);
}

static void prefetch(const lath_summary *summary, const lath_measure *measure, lath_group_list groups) {
    for (size_t i = 0; i < groups.count; i++) lath_measure_prefetch(measure, group_at(summary, groups, i));
}

static const lath_census *census_of(const lath_summary *summary, const lath_measure *measure) {
    return &summary->censuses[measure - summary->measures];
}

static const lath_medians *medians_of(const lath_summary *summary, const lath_measure *measure) {
    return &summary->medians[measure - summary->measures];
}

static const uint64_t *row_count_of(const lath_summary *summary, const lath_member *member) {
    return lath_layer_item(&summary->workers[member->worker].row_counts, member->group, sizeof(uint64_t));
}

static lath_status append_counts(const lath_summary *summary, lath_group_list groups, lath_builder *builder,
                                 lath_error *err) {
    uint64_t counts[LATH_RESULT_BATCH];
    if (summary->counter) prefetch(summary, summary->counter, groups);
    for (size_t i = 0; i < groups.count; i++)
        __builtin_prefetch(row_count_of(summary, group_at(summary, groups, i).first));
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = group_at(summary, groups, i);
        counts[i] = summary->counter ? lath_measure_total(summary->counter, group).count : 0;
        for (const lath_member *member = group.first; member < group.end; member++) {
            const uint64_t *count = row_count_of(summary, member);
            if (count) counts[i] += *count;
        }
    }
    return lath_builder_append_values(builder, counts, NULL, groups.count, err);
}

static lath_status append_extremes(const lath_summary *summary, const lath_measure *measure, bool greatest,
                                   lath_group_list groups, lath_builder *builder, lath_error *err) {
    if (lath_ordered_as_bytes(&measure->field->type)) {
        for (size_t i = 0; i < groups.count; i++)
            LATH_TRY(lath_ordered_append_bytes(
                builder, lath_measure_extreme_bytes(measure, group_at(summary, groups, i), greatest), err));
        return LATH_OK;
    }
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++)
        valid[i] = lath_measure_extreme_word(measure, group_at(summary, groups, i), greatest, &words[i]);
    return lath_ordered_append_words(builder, words, valid, groups.count, err);
}

static lath_status append_sums(const lath_summary *summary, const lath_measure *measure, bool mean,
                               lath_group_list groups, lath_builder *builder, lath_error *err) {
    const lath_type *type = &builder->field->type;
    size_t width = lath_type_width(type);
    uint8_t values[LATH_RESULT_BATCH * LATH_MAX_DECIMAL_WIDTH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = group_at(summary, groups, i);
        lath_total total = lath_measure_total(measure, group);
        valid[i] = total.count != 0;
        if (type->id == LATH_TYPE_FLOAT64) {
            double value =
                valid[i] ? lath_measure_quotient(measure, group, &total, mean ? total.count : 1) : 0;
            memcpy(values + i * width, &value, sizeof value);
        } else if (!measure->end_bin && width <= sizeof total.sum) {
            memcpy(values + i * width, &total.sum, sizeof total.sum); /* the next overwrites any excess */
        } else {
            lath_exact sum;
            lath_measure_exact_sum(measure, group, &total, &sum);
            memcpy(values + i * width, lath_exact_integer(&sum), width);
        }
    }
    return lath_builder_append_values(builder, values, valid, groups.count, err);
}

static lath_status append_deviations(const lath_summary *summary, const lath_measure *measure,
                                     lath_group_list groups, lath_builder *builder, lath_error *err) {
    double values[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = group_at(summary, groups, i);
        lath_total total = lath_measure_total(measure, group);
        valid[i] = total.count > 1;
        values[i] = valid[i] ? lath_measure_deviation(measure, group, &total) : 0;
    }
    return lath_builder_append_values(builder, values, valid, groups.count, err);
}

static lath_status append_distinct(const lath_census *census, lath_group_list groups, lath_builder *builder,
                                   lath_error *err) {
    uint64_t counts[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) counts[i] = lath_census_entries(census, groups.ranks[i]).count;
    return lath_builder_append_values(builder, counts, NULL, groups.count, err);
}

static lath_status append_medians(const lath_census *census, const lath_medians *medians,
                                  lath_group_list groups, lath_builder *builder, lath_error *err) {
    const lath_type *type = &builder->field->type;
    size_t width = lath_type_width(type);
    uint8_t values[LATH_RESULT_BATCH * LATH_MAX_DECIMAL_WIDTH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_entries entries = lath_census_entries(census, groups.ranks[i]);
        lath_quantile median;
        bool is_selected = lath_medians_get(medians, groups.ranks[i], &median);
        if (!is_selected && entries.count) median = lath_census_quantile(census, entries, LATH_MEDIAN);
        valid[i] = is_selected || entries.count;
        if (valid[i]) lath_quantile_write(&census->values.field->type, median, type, values + i * width);
        else memset(values + i * width, 0, width);
    }
    return lath_builder_append_values(builder, values, valid, groups.count, err);
}

lath_status lath_summary_append(const lath_summary *summary, size_t column, lath_group_list groups,
                                lath_builder *builder, lath_error *err) {
    if (column < summary->query.key_count)
        return lath_grouping_append_key(&summary->grouping, column, groups.ranks, groups.count, builder, err);
    size_t item = column - summary->query.key_count;
    const lath_measure *measure = summary->measure_of_item[item];
    lath_statistic statistic = summary->query.items[item].statistic;
    switch (statistic) {
    case LATH_STATISTIC_COUNT: return append_counts(summary, groups, builder, err);
    case LATH_STATISTIC_DISTINCT: return append_distinct(census_of(summary, measure), groups, builder, err);
    case LATH_STATISTIC_MEDIAN:
        return append_medians(census_of(summary, measure), medians_of(summary, measure), groups, builder,
                              err);
    default: prefetch(summary, measure, groups);
    }
    if (statistic == LATH_STATISTIC_STD) return append_deviations(summary, measure, groups, builder, err);
    if (statistic == LATH_STATISTIC_SUM || statistic == LATH_STATISTIC_MEAN)
        return append_sums(summary, measure, statistic == LATH_STATISTIC_MEAN, groups, builder, err);
    return append_extremes(summary, measure, statistic == LATH_STATISTIC_MAX, groups, builder, err);
}

/* A look at every group's sum, before any is given out. */
typedef struct sum_survey {
    const lath_summary *summary;
    const lath_measure *measure;
    int digits;
    atomic_bool past_int64;
} sum_survey;

static lath_status survey_batch(sum_survey *survey, lath_group_list groups, lath_error *err) {
    const lath_measure *measure = survey->measure;
    prefetch(survey->summary, measure, groups);
    for (size_t i = 0; i < groups.count; i++) {
        lath_total total = lath_measure_total(measure, group_at(survey->summary, groups, i));
        if (!measure->end_bin && total.sum == (int64_t)total.sum) continue;
        atomic_store_explicit(&survey->past_int64, true, memory_order_relaxed);
        lath_exact sum;
        lath_measure_exact_sum(measure, group_at(survey->summary, groups, i), &total, &sum);
        if (!lath_exact_fits(&sum, survey->digits))
            return lath_fail(err, LATH_UNSUPPORTED, "a sum of column \"%s\" has more than %d digits",
                             lath_excerpt_of(measure->field->name).text, survey->digits);
    }
    return LATH_OK;
}

static lath_status survey_sums(void *context, size_t piece, size_t worker, lath_error *err) {
    (void)worker;
    sum_survey *survey = context;
    uint32_t ranks[LATH_RESULT_BATCH];
    size_t end = LATH_MIN((piece + 1) * SURVEYED_GROUPS, survey->summary->grouping.count);
    for (size_t first = piece * SURVEYED_GROUPS; first < end; first += LATH_RESULT_BATCH)
        LATH_TRY(survey_batch(survey, lath_groups_from(first, end, ranks), err));
    return LATH_OK;
}

static lath_status type_of_sum(const lath_summary *summary, const lath_measure *measure, lath_type *out,
                               lath_error *err) {
    const lath_type *type = &measure->field->type;
    *out = (lath_type){.id = LATH_TYPE_FLOAT64};
    if (lath_type_is_float(type)) return LATH_OK;
    bool widest = type->id == LATH_TYPE_DECIMAL256;
    sum_survey survey = {summary, measure, widest ? LATH_MAX_DECIMAL_DIGITS : LATH_MAX_DECIMAL128_DIGITS,
                         false};
    LATH_TRY(lath_crew_share(summary->crew, 0,
                             (summary->grouping.count + SURVEYED_GROUPS - 1) / SURVEYED_GROUPS, survey_sums,
                             &survey, err));
    *out = (lath_type){.id = LATH_TYPE_INT64};
    if (survey.past_int64 || lath_type_is_decimal(type))
        *out = (lath_type){.id = widest ? LATH_TYPE_DECIMAL256 : LATH_TYPE_DECIMAL128,
                           .precision = survey.digits,
                           .scale = measure->places};
    return LATH_OK;
}

static lath_type type_of_median(const lath_census *census, const lath_medians *medians) {
    size_t count = census->values.ranking.count;
    lath_value least = {0}, greatest = {0};
    if (count) least = lath_level_value(&census->values, 0);
    if (count) greatest = lath_level_value(&census->values, count - 1);
    if (medians->has_listed) {
        least.word = count ? LATH_MIN(least.word, medians->least) : medians->least;
        greatest.word = count ? LATH_MAX(greatest.word, medians->greatest) : medians->greatest;
    }
    return lath_quantile_type(&census->values.field->type, least.word, greatest.word, 1);
}

lath_status lath_summary_type(const lath_summary *summary, size_t item, lath_type *out, lath_error *err) {
    const lath_measure *measure = summary->measure_of_item[item];
    switch (summary->query.items[item].statistic) {
    case LATH_STATISTIC_SUM: return type_of_sum(summary, measure, out, err);
    case LATH_STATISTIC_COUNT:
    case LATH_STATISTIC_DISTINCT: *out = (lath_type){.id = LATH_TYPE_INT64}; break;
    case LATH_STATISTIC_MEAN:
    case LATH_STATISTIC_STD: *out = (lath_type){.id = LATH_TYPE_FLOAT64}; break;
    case LATH_STATISTIC_MEDIAN:
        *out = type_of_median(census_of(summary, measure), medians_of(summary, measure));
        break;
    default: *out = measure->field->type; break;
    }
    return LATH_OK;
}
