/* count: from a Parquet footer, by a survey of no columns, or by counting the rows that a filter passes. */
#include "pipeline/commands.h"
#include "pipeline/report.h"
#include <inttypes.h>
#include <stdio.h>

typedef struct counter {
    lath_sink base;
    _Atomic int64_t rows; /* a void pass gets a new counter, so rows need not wait for their commit */
} counter;

static lath_status count_batch(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    (void)turn, (void)err;
    ((counter *)sink)->rows += (int64_t)batch->rows;
    return LATH_OK;
}

static lath_status finish_counter(lath_sink *sink, lath_error *err) {
    (void)sink, (void)err;
    return LATH_OK;
}

static void close_counter(lath_sink *sink) { lath_free(sink); }

static lath_status open_counter(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {count_batch, .finish = finish_counter, .close = close_counter};
    (void)context, (void)schema;
    *out = lath_alloc(1, sizeof(counter));
    if (!*out) return lath_fail_memory(err);
    (*out)->ops = &ops;
    return LATH_OK;
}

static lath_status choose_none(void *context, const lath_field *schema, lath_columns *out, lath_error *err) {
    (void)context, (void)schema, (void)err;
    *out = (lath_columns){0};
    return LATH_OK;
}

static lath_status count_rows(lath_run *run, int64_t *count, lath_error *err) {
    lath_delivery delivery = lath_run_delivery(run);
    if (!delivery.where) {
        if (delivery.source->row_count < 0) LATH_TRY(lath_run_survey(run, (lath_columns){0}, err));
        *count = delivery.source->row_count;
        return LATH_OK;
    }
    delivery.choose = choose_none;
    delivery.open_sink = open_counter;
    lath_sink *sink = NULL;
    LATH_TRY(lath_deliver(&delivery, &sink, err));
    *count = ((counter *)sink)->rows;
    sink->ops->close(sink);
    return LATH_OK;
}

static lath_status report_count(lath_report *report, const lath_run *run, int64_t count, lath_error *err) {
    static const lath_field column = {.name = "count", .type = {.id = LATH_TYPE_INT64}};
    LATH_TRY(lath_report_open(report, &run->destination, &column, 1, err));
    LATH_TRY(lath_report_number(report, count, err));
    return lath_report_finish(report, err);
}

lath_status lath_run_count(lath_run *run, lath_error *err) {
    int64_t count = 0;
    LATH_TRY(count_rows(run, &count, err));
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
