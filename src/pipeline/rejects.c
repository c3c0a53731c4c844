#include "pipeline/rejects.h"

#include "pipeline/report.h"
#include <inttypes.h>

struct lath_rejects {
    const char *path, *input_path;
    lath_destination destination;
    lath_report report;
    uint64_t count;
};

lath_status lath_rejects_open(const char *path, bool names_files, lath_rejects **out, lath_error *err) {
    static const lath_field columns[] = {
        {.name = "file", .type = {.id = LATH_TYPE_STRING}},
        {.name = "line", .type = {.id = LATH_TYPE_INT64}},
        {.name = "reason", .type = {.id = LATH_TYPE_STRING}},
        {.name = "row", .type = {.id = LATH_TYPE_STRING}},
    };
    lath_rejects *rejects = *out = lath_alloc(1, sizeof *rejects);
    if (!rejects) return lath_fail_memory(err);
    rejects->path = path;
    rejects->destination.format = LATH_FORMAT_CSV;
    LATH_TRY(lath_output_open(path, &rejects->destination.output, err));
    lath_output_guard_terminal(rejects->destination.output);
    lath_output_compress_by_name(rejects->destination.output, path);
    return lath_report_open(&rejects->report, &rejects->destination, columns + !names_files,
                            LATH_COUNT_OF(columns) - !names_files, err);
}

void lath_rejects_name_file(lath_rejects *rejects, const char *path) { rejects->input_path = path; }

/* A closed pipe ends a command quietly only when it is the output's; here it would lose rows. */
static lath_status never_quiet(lath_status status) { return status == LATH_CLOSED_PIPE ? LATH_IO : status; }

lath_status lath_rejects_add(void *context, uint64_t line, const char *reason, lath_bytes row,
                             lath_error *err) {
    lath_rejects *rejects = context;
    rejects->count++;
    if (rejects->input_path) LATH_TRY(lath_report_text(&rejects->report, rejects->input_path, err));
    LATH_TRY(lath_report_number(&rejects->report, (int64_t)line, err));
    LATH_TRY(lath_report_text(&rejects->report, reason, err));
    return never_quiet(lath_report_bytes(&rejects->report, row.data, row.size, err));
}

lath_status lath_rejects_publish(lath_rejects *rejects, const char *input_name, const lath_notes *notes,
                                 lath_error *err) {
    LATH_TRY(never_quiet(lath_report_finish(&rejects->report, err)));
    LATH_TRY(lath_output_publish(rejects->destination.output, err));
    if (rejects->count)
        lath_note(notes, "%s: set %" PRIu64 " %s aside in %s", input_name, rejects->count,
                  rejects->count == 1 ? "row" : "rows", lath_excerpt_of(rejects->path).text);
    return LATH_OK;
}

void lath_rejects_close(lath_rejects *rejects) {
    if (!rejects) return;
    lath_report_close(&rejects->report);
    lath_output_close(rejects->destination.output);
    lath_free(rejects);
}
