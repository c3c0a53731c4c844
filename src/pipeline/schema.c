/* schema: a row for each column. As CSV, that is the file which schema_file.c reads. */
#include "base/utf8.h"
#include "column/type_name.h"
#include "pipeline/commands.h"
#include "pipeline/dataset/dataset.h"
#include "pipeline/report.h"

enum { COMMON_COLUMNS = 4 };

static const lath_field report_columns[] = {
    {.name = "name", .type = {.id = LATH_TYPE_STRING}},
    {.name = "type", .type = {.id = LATH_TYPE_STRING}, .nullable = true},
    {.name = "spelling", .type = {.id = LATH_TYPE_STRING}, .nullable = true},
    {.name = "note", .type = {.id = LATH_TYPE_STRING}, .nullable = true},
    {.name = "dialect", .type = {.id = LATH_TYPE_STRING}, .nullable = true},
};

typedef struct description {
    const lath_origin *origin;
    lath_report report;
    lath_field columns[LATH_COUNT_OF(report_columns)];
    lath_buffer type_name, differences;
    bool has_differences; /* as a column */
} description;

static lath_status describe_column(description *d, size_t position, lath_error *err) {
    const lath_source *source = d->origin->source;
    const lath_field *field = &source->schema->children[position];
    lath_dataset_column joined = {0};
    d->type_name.size = d->differences.size = 0;
    if (d->origin->is_dataset)
        LATH_TRY(lath_dataset_describe(source, position, &joined, &d->differences, err));
    LATH_TRY(lath_type_name_append(field, &d->type_name, err));
    LATH_TRY(lath_report_text(&d->report, field->name, err));
    LATH_TRY(lath_report_bytes(&d->report, joined.has_conflict ? NULL : d->type_name.data, d->type_name.size,
                               err));
    lath_csv_spelling spelling = joined.spelling;
    if (d->origin->is_csv) spelling = lath_csv_column_spelling(source, position);
    LATH_TRY(lath_report_text(&d->report, lath_spelling_name(spelling), err));
    LATH_TRY(lath_report_text(&d->report, field->text_cause, err));
    if (!d->has_differences) return LATH_OK;
    return lath_report_bytes(&d->report, d->differences.size ? d->differences.data : NULL,
                             d->differences.size, err);
}

static lath_status write_line(lath_output *output, const char *text, lath_error *err) {
    LATH_TRY(lath_output_write(output, text, strlen(text), err));
    return lath_output_write(output, "\n", 1, err);
}

/* The name of a nested type holds its members' names as the file has them. */
static lath_status write_escaped_line(lath_output *output, const lath_buffer *text, lath_buffer *scratch,
                                      lath_error *err) {
    scratch->size = 0;
    for (size_t at = 0; at < text->size;) {
        char shown[LATH_MAX_ESCAPE];
        at += lath_utf8_printable(text->data + at, text->size - at, shown);
        LATH_TRY(lath_buffer_append(scratch, shown, strlen(shown), err));
    }
    LATH_TRY(lath_buffer_append(scratch, "", 1, err));
    return write_line(output, (const char *)scratch->data, err);
}

/* They name files, and so are too long for a table on a terminal. */
static lath_status list_differences(description *d, lath_columns columns, lath_output *output,
                                    lath_error *err) {
    const lath_source *source = d->origin->source;
    for (size_t i = 0; i < columns.count; i++) {
        d->differences.size = 0;
        LATH_TRY(lath_dataset_describe(source, columns.positions[i], &(lath_dataset_column){0},
                                       &d->differences, err));
        if (!d->differences.size) continue;
        lath_error heading;
        lath_error_set(&heading, "\nColumn \"%s\" differs:",
                       lath_excerpt_of(source->schema->children[columns.positions[i]].name).text);
        LATH_TRY(write_line(output, heading.message, err));
        LATH_TRY(write_escaped_line(output, &d->differences, &d->type_name, err));
    }
    return LATH_OK;
}

static lath_status describe(description *d, lath_run *run, lath_error *err) {
    const lath_source *source = run->origin.source;
    lath_columns columns;
    LATH_TRY(lath_columns_choose(source->schema, run->job->columns, &run->arena, &columns, err));

    bool for_people = run->destination.format == LATH_FORMAT_TABLE;
    const char *dialect = run->origin.is_csv ? lath_csv_dialect_text(source) : NULL;
    bool dialect_column = dialect && !for_people;
    run->destination.is_description = true;
    if (dialect && for_people) LATH_TRY(write_line(run->destination.output, dialect, err));

    memcpy(d->columns, report_columns, sizeof report_columns);
    d->has_differences = run->origin.is_dataset && !for_people;
    if (d->has_differences) d->columns[COMMON_COLUMNS].name = "differences";
    size_t width = COMMON_COLUMNS + (dialect_column || d->has_differences);
    LATH_TRY(lath_report_open(&d->report, &run->destination, d->columns, width, err));
    for (size_t i = 0; i < columns.count; i++) {
        LATH_TRY(describe_column(d, columns.positions[i], err));
        if (dialect_column) LATH_TRY(lath_report_text(&d->report, i == 0 ? dialect : NULL, err));
    }
    LATH_TRY(lath_report_finish(&d->report, err));
    return run->origin.is_dataset && for_people ? list_differences(d, columns, run->destination.output, err)
                                                : LATH_OK;
}

lath_status lath_run_schema(lath_run *run, lath_error *err) {
    if (run->origin.is_csv || run->origin.source->provisional) LATH_TRY(lath_run_check(run, err));
    LATH_TRY(lath_columns_check_where(run->origin.source->schema, run->job->where, err));
    description d = {.origin = &run->origin};
    lath_status status = describe(&d, run, err);
    lath_report_close(&d.report);
    lath_buffer_free(&d.type_name);
    lath_buffer_free(&d.differences);
    return status;
}
