/* Writes a gzip or zstd file as members or frames, which workers may also make for themselves. */
#ifndef LATH_BASE_COMPRESSOR_H
#define LATH_BASE_COMPRESSOR_H

#include "base/codec.h"

/* The most bytes that go into one frame. */
enum { LATH_FRAME_BYTES = 1 << 20 };

/* All zero but for `codec` and `fd`, which is borrowed, is ready for use. */
typedef struct lath_compressor {
    lath_codec codec;
    int fd;
    bool has_written;
    lath_buffer waiting, frame;
    lath_codec_context context;
} lath_compressor;

void lath_compressor_free(lath_compressor *compressor);

lath_status lath_compressor_write(lath_compressor *compressor, const void *bytes, size_t size,
                                  lath_error *err);
lath_status lath_compressor_write_frames(lath_compressor *compressor, const void *frames, size_t size,
                                         lath_error *err);
lath_status lath_compressor_finish(lath_compressor *compressor, lath_error *err);

/* Forgets what it was given, for a file that was emptied. */
void lath_compressor_restart(lath_compressor *compressor);

#endif
