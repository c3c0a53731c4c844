/* The bytes of a file or a pipe, with gzip, zstd and a text encoding undone, read by offset. */
#ifndef LATH_BASE_INPUT_H
#define LATH_BASE_INPUT_H

#include "base/supply.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct lath_input lath_input;

/* `path` of "-" is standard input. `encoding` is an iconv name, or NULL to leave the bytes alone. */
lath_status lath_input_open(const char *path, const char *encoding, lath_input **out, lath_error *err);

/* The same for a `supply`, unless that is NULL; `path` is then only its name. */
lath_status lath_input_open_supply(const char *path, const lath_supply *supply, const char *encoding,
                                   lath_input **out, lath_error *err);
void lath_input_close(lath_input *input);

/* The name for messages, already safe to print. */
const char *lath_input_name(const lath_input *input);

/* False for a stream: a pipe, or compressed or transcoded bytes, which have no known size. */
bool lath_input_size(const lath_input *input, uint64_t *size);

/* Of the file as it is stored. False if opening its path again would not give the same bytes. */
bool lath_input_stored_size(const lath_input *input, uint64_t *size);

/* That of a regular file when it was opened, else 0. */
uint64_t lath_input_stamp(const lath_input *input);

/* Passes on the `status` of reading it, unless the file has been written to since it was opened: what was
 * read may then mix two versions, and seem sound or damaged. Accepts NULL. */
lath_status lath_input_confirm(const lath_input *input, lath_status status, lath_error *err);

/* Reads `size` bytes, or fewer at the end of the input. Any number of threads may call it at once.
 * A stream keeps its bytes in memory from the released offset to the furthest one asked for, and is
 * decoded by whichever caller needs more. Errors name the input. */
lath_status lath_input_read(lath_input *input, uint64_t offset, size_t size, void *out, size_t *got,
                            lath_error *err);

/* Says that nothing before `offset` will be read until the next rewind. */
void lath_input_release(lath_input *input, uint64_t offset);

/* Makes every offset readable again. For this a pipe's bytes are kept, in memory or past 8 MiB
 * in a private temporary file, until lath_input_read_once(). A plain pipe that has ended there gets a size.
 * Call both while no thread reads. */
lath_status lath_input_rewind(lath_input *input, lath_error *err);
void lath_input_read_once(lath_input *input);

/* Turns a stream, of which nothing is released yet, into a temporary file with a size. */
lath_status lath_input_make_seekable(lath_input *input, lath_error *err);

#endif
