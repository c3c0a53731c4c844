/* count: from a Parquet footer, or by a pass over no columns. */
#include "pipeline/commands.h"
#include "pipeline/report.h"
#include <inttypes.h>
#include <stdio.h>

typedef struct counter {
    lath_sink base;
    uint64_t total;
    uint64_t *slot_rows;
} counter;

static lath_status count_batch(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    (void)err;
    ((counter *)sink)->slot_rows[turn.slot] += batch->rows;
    return LATH_OK;
}

static lath_status count_piece(lath_sink *sink, lath_turn turn, lath_error *err) {
    (void)err;
    counter *rows = (counter *)sink;
    rows->total += rows->slot_rows[turn.slot];
    rows->slot_rows[turn.slot] = 0;
    return LATH_OK;
}

static lath_status finish_counter(lath_sink *sink, lath_error *err) {
    (void)sink, (void)err;
    return LATH_OK;
}

static void close_counter(lath_sink *sink) {
    lath_free(((counter *)sink)->slot_rows);
    lath_free(sink);
}

static lath_status open_counter(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    (void)schema;
    static const lath_sink_ops ops = {count_batch, NULL, count_piece, finish_counter, close_counter};
    const lath_run *run = context;
    counter *rows = lath_alloc(1, sizeof *rows);
    if (rows) rows->slot_rows = lath_alloc(lath_crew_slots(run->crew), sizeof *rows->slot_rows);
    if (!rows || !rows->slot_rows) {
        lath_free(rows);
        return lath_fail_memory(err);
    }
    rows->base.ops = &ops;
    *out = &rows->base;
    return LATH_OK;
}

static lath_status choose_nothing(void *context, const lath_field *schema, lath_columns *out,
                                  lath_error *err) {
    (void)context, (void)schema, (void)err;
    *out = (lath_columns){0};
    return LATH_OK;
}

static lath_status count_rows(lath_run *run, int64_t *count, lath_error *err) {
    *count = run->origin.source->row_count;
    if (*count >= 0) return LATH_OK;
    lath_delivery delivery = lath_run_delivery(run);
    delivery.choose = choose_nothing;
    delivery.open_sink = open_counter;
    lath_sink *sink = NULL;
    LATH_TRY(lath_deliver(&delivery, &sink, err));
    *count = (int64_t)((counter *)sink)->total;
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
