/* stats: the input to the profile sink, and then a page for people, or a row for each column. */
#include "column/type_name.h"
#include "pipeline/commands.h"
#include "pipeline/report.h"
#include "pipeline/stats_page.h"
#include <inttypes.h>
#include <stdio.h>

#define COLUMN(title, kind)                                                                                  \
    { .name = (title), .type = {.id = LATH_TYPE_##kind}, .nullable = true }

static const lath_field report_columns[] = {
    COLUMN("name", STRING),      COLUMN("type", STRING),      COLUMN("count", INT64),
    COLUMN("nulls", INT64),      COLUMN("distinct", INT64),   COLUMN("min", STRING),
    COLUMN("max", STRING),       COLUMN("mean", FLOAT64),     COLUMN("std", FLOAT64),
    COLUMN("q1", STRING),        COLUMN("median", STRING),    COLUMN("q3", STRING),
    COLUMN("top1", STRING),      COLUMN("top1_count", INT64), COLUMN("top2", STRING),
    COLUMN("top2_count", INT64), COLUMN("top3", STRING),      COLUMN("top3_count", INT64),
    COLUMN("histogram", STRING), COLUMN("estimated", STRING),
};

static lath_status report_bytes(lath_report *report, lath_bytes text, lath_error *err) {
    return lath_report_bytes(report, text.data, text.size, err);
}

static lath_status report_histogram(lath_report *report, const lath_profile *profile, lath_error *err) {
    char text[LATH_HISTOGRAM_BINS * sizeof " 18446744073709551615"];
    size_t size = 0;
    for (size_t bin = 0; bin < profile->bin_count; bin++)
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%" PRIu64, bin ? " " : "",
                                 profile->histogram[bin]);
    return lath_report_bytes(report, size ? text : NULL, size, err);
}

/* The names of the report's columns that hold estimates. */
static const char *estimated_figures(const lath_profile *profile) {
    static const char *const with_top[] = {"distinct", "distinct top1 top1_count",
                                           "distinct top1 top1_count top2 top2_count",
                                           "distinct top1 top1_count top2 top2_count top3 top3_count"};
    if (!profile->is_estimated) return NULL;
    return profile->quartiles[0].data ? "distinct q1 median q3 histogram" : with_top[profile->top_count];
}

static lath_status report_profile(lath_report *report, const lath_profile *profile, lath_buffer *type_name,
                                  lath_error *err) {
    type_name->size = 0;
    LATH_TRY(lath_type_name_append(profile->field, type_name, err));
    LATH_TRY(lath_report_text(report, profile->field->name, err));
    LATH_TRY(lath_report_bytes(report, type_name->data, type_name->size, err));
    LATH_TRY(lath_report_value(report, &profile->count, err));
    LATH_TRY(lath_report_value(report, &profile->nulls, err));
    LATH_TRY(lath_report_value(report,
                               !lath_type_is_nested(&profile->field->type) ? &profile->distinct : NULL, err));
    bool has_order = !profile->field->hides_order;
    LATH_TRY(report_bytes(report, has_order ? profile->min : (lath_bytes){0}, err));
    LATH_TRY(report_bytes(report, has_order ? profile->max : (lath_bytes){0}, err));
    LATH_TRY(lath_report_value(report, profile->has_mean ? &profile->mean : NULL, err));
    LATH_TRY(lath_report_value(report, profile->has_deviation ? &profile->deviation : NULL, err));
    for (size_t i = 0; i < LATH_QUARTILES; i++) LATH_TRY(report_bytes(report, profile->quartiles[i], err));
    for (size_t i = 0; i < LATH_TOP_VALUES; i++) {
        LATH_TRY(report_bytes(report, profile->top[i].text, err));
        LATH_TRY(lath_report_value(report, i < profile->top_count ? &profile->top[i].rows : NULL, err));
    }
    LATH_TRY(report_histogram(report, profile, err));
    return lath_report_text(report, estimated_figures(profile), err);
}

static lath_status write_rows(const lath_destination *destination, lath_profiles profiles, lath_error *err) {
    lath_report report = {0};
    lath_buffer type_name = {0};
    lath_status status =
        lath_report_open(&report, destination, report_columns, LATH_COUNT_OF(report_columns), err);
    for (size_t i = 0; status == LATH_OK && i < profiles.count; i++)
        status = report_profile(&report, &profiles.items[i], &type_name, err);
    if (status == LATH_OK) status = lath_report_finish(&report, err);
    lath_report_close(&report);
    lath_buffer_free(&type_name);
    return status;
}

static lath_status open_profile(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    lath_run *run = context;
    return lath_profile_open(schema, run->crew, out, err);
}

lath_status lath_run_stats(lath_run *run, lath_error *err) {
    lath_delivery delivery = lath_run_delivery(run);
    delivery.purpose = LATH_SCAN_SUMMARY;
    delivery.open_sink = open_profile;
    lath_sink *sink = NULL;
    LATH_TRY(lath_deliver(&delivery, &sink, err));
    lath_profiles profiles = lath_profile_result(sink);
    const lath_destination *destination = &run->destination;
    lath_status status = destination->format == LATH_FORMAT_TABLE
                             ? lath_stats_page_write(profiles, lath_destination_table_options(destination),
                                                     destination->output, err)
                             : write_rows(destination, profiles, err);
    sink->ops->close(sink);
    return status;
}
