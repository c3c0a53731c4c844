#include "text/jsonl.h"

#include "text/text_sink.h"

static lath_status format_rows(const lath_text_sink *sink, lath_text_worker *worker, lath_slice rows,
                               lath_buffer *out, lath_error *err) {
    (void)sink;
    return lath_format_lines(&worker->formatter, rows, out, err);
}

static lath_status finish(lath_sink *sink, lath_error *err) {
    (void)sink, (void)err;
    return LATH_OK;
}

lath_status lath_jsonl_sink_open(const lath_field *schema, lath_output *output, lath_crew *crew,
                                 lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = lath_text_sink_append,
                                      .seal = lath_text_sink_seal,
                                      .commit = lath_text_sink_commit,
                                      .finish = finish,
                                      .close = lath_text_sink_close};
    *out = NULL;
    lath_text_sink *sink = lath_alloc(1, sizeof *sink);
    if (!sink) return lath_fail_memory(err);
    *sink =
        (lath_text_sink){.sink.ops = &ops, .schema = schema, .output = output, .format_rows = format_rows};
    return lath_text_sink_start(sink, crew, false, out, err);
}
