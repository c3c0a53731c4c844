/* Where a job's bytes go. A file appears whole or not at all. */
#ifndef LATH_BASE_OUTPUT_H
#define LATH_BASE_OUTPUT_H

#include "base/error.h"
#include <stdbool.h>

typedef struct lath_output lath_output;

/* `path` of NULL or "-" is standard output. */
lath_status lath_output_open(const char *path, lath_output **out, lath_error *err);

/* Unbuffered, and for one thread at a time. */
lath_status lath_output_write(lath_output *output, const void *bytes, size_t size, lath_error *err);

/* In cells; 0 unless the output is a terminal. */
size_t lath_output_terminal_width(const lath_output *output);

/* False where written bytes cannot be taken back: standard output, a pipe, a device. */
bool lath_output_can_restart(const lath_output *output);
lath_status lath_output_restart(lath_output *output, lath_error *err);

/* Puts the finished file in its target's place. Closing without it leaves the target as it was. */
lath_status lath_output_publish(lath_output *output, lath_error *err);
void lath_output_close(lath_output *output);

#endif
