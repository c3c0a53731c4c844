#include "pipeline/report.h"

enum { PIECE_ROWS = 4096, PIECE_TEXT_BYTES = 1 << 20 };

lath_status lath_report_open(lath_report *report, const lath_destination *destination,
                             const lath_field *columns, size_t column_count, lath_error *err) {
    report->schema = (lath_field){
        .name = "", .type = {.id = LATH_TYPE_STRUCT}, .children = columns, .child_count = column_count};
    for (size_t i = 0; i < column_count; i++)
        LATH_TRY(lath_builder_init(&report->builders[i], &columns[i], err));
    LATH_TRY(lath_crew_open(1, &report->crew, err));
    return lath_destination_sink(destination, &report->schema, report->crew, &report->sink, err);
}

static lath_status send_piece(lath_report *report, lath_error *err) {
    lath_column columns[LATH_MAX_REPORT_COLUMNS];
    for (size_t i = 0; i < report->schema.child_count; i++)
        columns[i] = lath_builder_view(&report->builders[i]);
    lath_batch batch = {report->builders[0].length, columns};
    LATH_TRY(lath_sink_send_piece(report->sink, report->next_piece++, &batch, err));
    for (size_t i = 0; i < report->schema.child_count; i++) lath_builder_clear(&report->builders[i]);
    return LATH_OK;
}

static lath_status end_cell(lath_report *report, lath_error *err) {
    const lath_builder *column = &report->builders[report->next_column];
    if (++report->next_column < report->schema.child_count) return LATH_OK;
    report->next_column = 0;
    bool full = column->length >= PIECE_ROWS || column->bytes.size >= PIECE_TEXT_BYTES;
    return full ? send_piece(report, err) : LATH_OK;
}

lath_status lath_report_value(lath_report *report, const void *value, lath_error *err) {
    static const uint64_t widest_zero[4];
    lath_builder *column = &report->builders[report->next_column];
    LATH_TRY(lath_builder_append_values(column, value ? value : widest_zero, &(bool){value != NULL}, 1, err));
    return end_cell(report, err);
}

lath_status lath_report_number(lath_report *report, int64_t number, lath_error *err) {
    return lath_report_value(report, &number, err);
}

lath_status lath_report_bytes(lath_report *report, const void *text, size_t size, lath_error *err) {
    LATH_TRY(lath_builder_append_text(&report->builders[report->next_column], text, size, err));
    return end_cell(report, err);
}

lath_status lath_report_text(lath_report *report, const char *text, lath_error *err) {
    return lath_report_bytes(report, text, text ? strlen(text) : 0, err);
}

lath_status lath_report_finish(lath_report *report, lath_error *err) {
    if (report->builders[0].length) LATH_TRY(send_piece(report, err));
    return report->sink->ops->finish(report->sink, err);
}

void lath_report_close(lath_report *report) {
    if (report->sink) report->sink->ops->close(report->sink);
    lath_crew_close(report->crew);
    for (size_t i = 0; i < report->schema.child_count; i++) lath_builder_free(&report->builders[i]);
}
