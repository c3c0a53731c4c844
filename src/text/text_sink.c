#include "text/text_sink.h"

#include "base/compressor.h"

static bool compresses(const lath_text_sink *sink) {
    return sink->sink.ops->seal && lath_output_codec(sink->output);
}

lath_status lath_text_sink_start(lath_text_sink *sink, lath_crew *crew, bool spelled, lath_sink **out,
                                 lath_error *err) {
    sink->sink.forms = sink->forms = lath_alloc(sink->schema->child_count, sizeof *sink->forms);
    sink->workers = lath_alloc(lath_crew_workers(crew), sizeof *sink->workers);
    sink->slots = lath_alloc(lath_crew_slots(crew), sizeof *sink->slots);
    sink->frames = lath_alloc(lath_crew_slots(crew), sizeof *sink->frames);
    if (!sink->forms || !sink->workers || !sink->slots || !sink->frames) {
        sink->sink.ops->close(&sink->sink);
        return lath_fail_memory(err);
    }
    sink->sink.prints = true;
    sink->sink.shows_cuts = compresses(sink); /* a frame ends where its piece does */
    sink->crew = crew;
    sink->worker_count = lath_crew_workers(crew);
    sink->slot_count = lath_crew_slots(crew);
    /* Printing a number again costs less than fetching its text from a dictionary's. */
    for (size_t i = 0; i < sink->schema->child_count; i++) {
        if (lath_type_is_text(&sink->schema->children[i].type))
            sink->forms[i] = LATH_FORM_SPANS | LATH_FORM_DICTIONARY;
        else if (spelled) sink->forms[i] = LATH_FORM_SPELLED;
    }
    *out = &sink->sink;
    return LATH_OK;
}

/* Few enough for the cells of all columns to stay in cache until they are joined. */
static size_t rows_per_block(size_t columns) {
    enum { MOST_CELLS = 1 << 17, MOST_ROWS = 256, LEAST_ROWS = 8 };
    size_t rows = MOST_ROWS;
    while (rows > LEAST_ROWS && rows * columns > MOST_CELLS) rows /= 2;
    return rows;
}

/* Turns the slot's text into frames, for as long as one of at least `least` bytes can be made. */
static lath_status compress_slot(lath_text_sink *sink, lath_turn turn, size_t least, lath_error *err) {
    lath_codec codec = lath_output_codec(sink->output);
    lath_buffer *text = &sink->slots[turn.slot];
    size_t kept = sink->schema->child_count + 1, done = 0;
    if (!compresses(sink) || text->size < least + kept) return LATH_OK;
    for (size_t step; text->size - done >= least + kept; done += step) {
        step = LATH_MIN(text->size - done - kept, (size_t)LATH_FRAME_BYTES);
        LATH_TRY(lath_compress(&sink->workers[turn.worker].codec, codec, 0, text->data + done, step,
                               &sink->frames[turn.slot], err));
    }
    text->size -= done;
    memmove(text->data, text->data + done, text->size);
    return LATH_OK;
}

/* No source can tell how much text its pieces will make, so one that makes too much waits for its turn. */
static lath_status relieve_slot(lath_text_sink *sink, lath_turn turn, lath_error *err) {
    enum { FULL_SLOT = 20 << 20 };
    size_t size = sink->slots[turn.slot].size + sink->frames[turn.slot].size;
    if (size < FULL_SLOT || !sink->sink.may_commit_early) return LATH_OK;
    LATH_TRY(lath_crew_await_turn(sink->crew, turn, err));
    return sink->sink.ops->commit(&sink->sink, turn, err);
}

lath_status lath_text_sink_append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    lath_text_sink *sink = (lath_text_sink *)base;
    lath_text_worker *worker = &sink->workers[turn.worker];
    lath_column table = {.length = batch->rows, .children = batch->columns};
    size_t step = rows_per_block(sink->schema->child_count);
    for (size_t first = 0; first < batch->rows; first += step) {
        lath_slice rows = {sink->schema, &table, first, LATH_MIN(step, batch->rows - first)};
        lath_formatter_clear(&worker->formatter);
        LATH_TRY(sink->format_rows(sink, worker, rows, &sink->slots[turn.slot], err));
        LATH_TRY(compress_slot(sink, turn, LATH_FRAME_BYTES, err));
        LATH_TRY(relieve_slot(sink, turn, err));
    }
    return LATH_OK;
}

/* Little text compresses better together with that of the next pieces. */
lath_status lath_text_sink_seal(lath_sink *base, lath_turn turn, lath_error *err) {
    return compress_slot((lath_text_sink *)base, turn, LATH_FRAME_BYTES / 16, err);
}

lath_status lath_text_sink_commit(lath_sink *base, lath_turn turn, lath_error *err) {
    lath_text_sink *sink = (lath_text_sink *)base;
    lath_buffer *slot = &sink->slots[turn.slot], *frames = &sink->frames[turn.slot];
    if (frames->size) LATH_TRY(lath_output_write_frames(sink->output, frames->data, frames->size, err));
    if (slot->size) LATH_TRY(lath_output_write(sink->output, slot->data, slot->size, err));
    slot->size = frames->size = 0;
    return LATH_OK;
}

void lath_text_sink_close(lath_sink *base) {
    lath_text_sink *sink = (lath_text_sink *)base;
    for (size_t i = 0; i < sink->worker_count; i++) {
        lath_formatter_free(&sink->workers[i].formatter);
        lath_buffer_free(&sink->workers[i].spans);
        lath_codec_context_free(&sink->workers[i].codec);
    }
    for (size_t i = 0; i < sink->slot_count; i++) {
        lath_buffer_free(&sink->slots[i]);
        lath_buffer_free(&sink->frames[i]);
    }
    lath_free(sink->forms);
    lath_free(sink->workers);
    lath_free(sink->slots);
    lath_free(sink->frames);
    lath_free(sink);
}

lath_status lath_text_worker_grid(lath_text_worker *worker, lath_slice rows, lath_span **spans,
                                  lath_error *err) {
    size_t count = rows.field->child_count * lath_grid_stride(rows.count);
    LATH_TRY(lath_buffer_reserve(&worker->spans, count * sizeof **spans, err));
    *spans = (lath_span *)worker->spans.data;
    return LATH_OK;
}
