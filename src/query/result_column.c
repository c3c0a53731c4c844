/* The values of a result's columns. Workers' shares are combined as each batch is made, so no
 * merged copy exists. */
#include "query/summary.h"

#include "query/quantile.h"

static const uint64_t *row_count_of(const lath_summary *summary, const lath_member *member) {
    return lath_layer_item(&summary->workers[member->worker].row_counts, member->group, sizeof(uint64_t));
}

static lath_status append_counts(const lath_summary *summary, lath_group_list groups, lath_builder *builder,
                                 lath_error *err) {
    uint64_t counts[LATH_RESULT_BATCH];
    if (summary->counter) lath_summary_prefetch(summary, summary->counter, groups);
    for (size_t i = 0; i < groups.count; i++)
        __builtin_prefetch(row_count_of(summary, lath_summary_group(summary, groups, i).first));
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = lath_summary_group(summary, groups, i);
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
                builder,
                lath_measure_extreme_bytes(measure, lath_summary_group(summary, groups, i), greatest), err));
        return LATH_OK;
    }
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++)
        valid[i] =
            lath_measure_extreme_word(measure, lath_summary_group(summary, groups, i), greatest, &words[i]);
    return lath_ordered_append_words(builder, words, valid, groups.count, err);
}

static lath_status append_sums(const lath_summary *summary, const lath_measure *measure, bool mean,
                               lath_group_list groups, lath_builder *builder, lath_error *err) {
    const lath_type *type = &builder->field->type;
    size_t width = lath_type_width(type);
    uint8_t values[LATH_RESULT_BATCH * LATH_MAX_DECIMAL_WIDTH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = lath_summary_group(summary, groups, i);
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
        lath_members group = lath_summary_group(summary, groups, i);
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
    case LATH_STATISTIC_DISTINCT:
        return append_distinct(lath_summary_census(summary, measure), groups, builder, err);
    case LATH_STATISTIC_MEDIAN:
        return append_medians(lath_summary_census(summary, measure), lath_summary_medians(summary, measure),
                              groups, builder, err);
    default: lath_summary_prefetch(summary, measure, groups);
    }
    if (statistic == LATH_STATISTIC_STD) return append_deviations(summary, measure, groups, builder, err);
    if (statistic == LATH_STATISTIC_SUM || statistic == LATH_STATISTIC_MEAN)
        return append_sums(summary, measure, statistic == LATH_STATISTIC_MEAN, groups, builder, err);
    return append_extremes(summary, measure, statistic == LATH_STATISTIC_MAX, groups, builder, err);
}
