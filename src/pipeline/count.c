/* count: from a Parquet footer, or by a survey of no columns. */
#include "pipeline/commands.h"
#include "pipeline/report.h"
#include <inttypes.h>
#include <stdio.h>

static lath_status report_count(lath_report *report, const lath_run *run, int64_t count, lath_error *err) {
    static const lath_field column = {.name = "count", .type = {.id = LATH_TYPE_INT64}};
    LATH_TRY(lath_report_open(report, &run->destination, &column, 1, err));
    LATH_TRY(lath_report_number(report, count, err));
    return lath_report_finish(report, err);
}

lath_status lath_run_count(lath_run *run, lath_error *err) {
    const lath_source *source = run->origin.source;
    if (source->row_count < 0) LATH_TRY(lath_run_survey(run, (lath_columns){0}, err));
    int64_t count = source->row_count;
    if (run->destination.format_is_default) {
        char line[24];
        int size = snprintf(line, sizeof line, "%" PRId64 "\n", count);
        return lath_output_write(run->destination.output, line, (size_t)size, err);
    }
    lath_report report = {0};
    lath_status status = report_count(&report, run, count, err);
    lath_report_close(&report);
    return status;
}
