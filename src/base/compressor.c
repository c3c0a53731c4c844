#include "base/compressor.h"

#include "base/file.h"

void lath_compressor_free(lath_compressor *compressor) {
    lath_buffer_free(&compressor->waiting);
    lath_buffer_free(&compressor->frame);
    lath_codec_context_free(&compressor->context);
}

static lath_status write_waiting(lath_compressor *compressor, lath_error *err) {
    lath_buffer *waiting = &compressor->waiting, *frame = &compressor->frame;
    LATH_TRY(lath_buffer_reserve(waiting, 0, err));
    frame->size = 0;
    LATH_TRY(
        lath_compress(&compressor->context, compressor->codec, 0, waiting->data, waiting->size, frame, err));
    waiting->size = 0;
    compressor->has_written = true;
    return lath_file_write(compressor->fd, frame->data, frame->size, err);
}

lath_status lath_compressor_write(lath_compressor *compressor, const void *bytes, size_t size,
                                  lath_error *err) {
    lath_buffer *waiting = &compressor->waiting;
    for (size_t done = 0, step; done < size; done += step) {
        step = LATH_MIN(size - done, LATH_FRAME_BYTES - waiting->size);
        LATH_TRY(lath_buffer_append(waiting, (const uint8_t *)bytes + done, step, err));
        if (waiting->size == LATH_FRAME_BYTES) LATH_TRY(write_waiting(compressor, err));
    }
    return LATH_OK;
}

lath_status lath_compressor_write_frames(lath_compressor *compressor, const void *frames, size_t size,
                                         lath_error *err) {
    if (compressor->waiting.size) LATH_TRY(write_waiting(compressor, err));
    compressor->has_written = true;
    return lath_file_write(compressor->fd, frames, size, err);
}

/* An empty file is neither gzip nor zstd, so no bytes still make a frame. */
lath_status lath_compressor_finish(lath_compressor *compressor, lath_error *err) {
    return compressor->has_written && !compressor->waiting.size ? LATH_OK : write_waiting(compressor, err);
}

void lath_compressor_restart(lath_compressor *compressor) {
    compressor->has_written = false;
    compressor->waiting.size = 0;
}
