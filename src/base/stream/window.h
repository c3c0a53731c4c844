/* Lets many threads read one stream by offset, by holding the part of it that they are working on. */
#ifndef LATH_BASE_STREAM_WINDOW_H
#define LATH_BASE_STREAM_WINDOW_H

#include "base/stream/reader.h"

typedef struct lath_window lath_window;

/* `reader` is borrowed. */
lath_status lath_window_open(lath_reader *reader, lath_window **out, lath_error *err);
void lath_window_close(lath_window *window);

/* These are the stream's side of lath_input_read(), lath_input_release() and lath_input_rewind(). */
lath_status lath_window_read(lath_window *window, uint64_t offset, size_t size, uint8_t *out, size_t *got,
                             lath_error *err);
void lath_window_release(lath_window *window, uint64_t offset);
void lath_window_rewind(lath_window *window);

/* Whether the stream's first bytes are gone, so that a rewind must read them again. */
bool lath_window_has_released(const lath_window *window);

#endif
