/* The types of a result's columns, some of which depend on the values. */
#include "query/summary.h"

#include <stdatomic.h>

enum { SURVEYED_GROUPS = 16 * LATH_RESULT_BATCH };

/* A look at every group's sum, before any is given out. */
typedef struct sum_survey {
    const lath_summary *summary;
    const lath_measure *measure;
    int digits;
    atomic_bool past_int64;
} sum_survey;

static lath_status survey_batch(sum_survey *survey, lath_group_list groups, lath_error *err) {
    const lath_measure *measure = survey->measure;
    lath_summary_prefetch(survey->summary, measure, groups);
    for (size_t i = 0; i < groups.count; i++) {
        lath_total total = lath_measure_total(measure, lath_summary_group(survey->summary, groups, i));
        if (!measure->end_bin && total.sum == (int64_t)total.sum) continue;
        atomic_store_explicit(&survey->past_int64, true, memory_order_relaxed);
        lath_exact sum;
        lath_measure_exact_sum(measure, lath_summary_group(survey->summary, groups, i), &total, &sum);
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
        *out = type_of_median(lath_summary_census(summary, measure), lath_summary_medians(summary, measure));
        break;
    default: *out = measure->field->type; break;
    }
    return LATH_OK;
}
