/* Where a job's bytes go. A file appears whole or not at all. */
#ifndef LATH_BASE_OUTPUT_H
#define LATH_BASE_OUTPUT_H

#include "base/codec.h"

typedef struct lath_output lath_output;

/* `path` of NULL or "-" is standard output. */
lath_status lath_output_open(const char *path, lath_output **out, lath_error *err);

/* Makes it a gzip or zstd file, before the first write. */
void lath_output_compress(lath_output *output, lath_codec codec);
lath_codec lath_output_codec(const lath_output *output);

/* If it is a terminal, control characters are escaped from now on. Each write must be of whole characters. */
void lath_output_guard_terminal(lath_output *output);

/* `callback` runs before the first write, unless the output is a regular file. */
void lath_output_before_printing(lath_output *output, lath_status (*callback)(void *context, lath_error *err),
                                 void *context);

/* Unbuffered unless compressed, and for one thread at a time. */
lath_status lath_output_write(lath_output *output, const void *bytes, size_t size, lath_error *err);

/* The same for whole members or frames that the caller has made with the output's codec. */
lath_status lath_output_write_frames(lath_output *output, const void *frames, size_t size, lath_error *err);

/* In cells; 0 unless the output is a terminal. */
size_t lath_output_terminal_width(const lath_output *output);

/* False where written bytes cannot be taken back: standard output, a pipe, a device. */
bool lath_output_can_restart(const lath_output *output);
lath_status lath_output_restart(lath_output *output, lath_error *err);

/* Puts the finished file in its target's place. Closing without it leaves the target as it was. */
lath_status lath_output_publish(lath_output *output, lath_error *err);
void lath_output_close(lath_output *output);

#endif
