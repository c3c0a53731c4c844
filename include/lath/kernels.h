/* lath's inner loops, for other engines. They use the widest vectors that the processor has, allocate
 * nothing, and touch no byte outside the arrays that they are given, which need no padding. Any number of
 * threads may call them at once, each with its own reader or writer. `err` may be NULL. */
#ifndef LATH_KERNELS_H
#define LATH_KERNELS_H

#include <lath/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Appends a bit for each of `count` bytes, where any but 0 is true, to an Arrow bitmap of `length` bits.
 * The rest of the last byte becomes zero. Returns how many were true. */
LATH_API size_t lath_append_booleans(uint8_t *bitmap, size_t length, const void *booleans, size_t count);

/* Parquet's DELTA_BINARY_PACKED, in batches of any size. `value_size` is 4 for int32 and 8 for int64.
 * A reader or a writer borrows its bytes and needs no freeing. After a failure it can only be started again.
 */

typedef union lath_delta_reader {
    unsigned char opaque[128];
    uint64_t alignment;
} lath_delta_reader;

LATH_API lath_status lath_delta_reader_start(lath_delta_reader *reader, size_t value_size, const void *bytes,
                                             size_t size, lath_error *err);
LATH_API uint64_t lath_delta_values_left(const lath_delta_reader *reader);

/* Both give LATH_CORRUPT for damaged bytes, and for more values than are left. */
LATH_API lath_status lath_delta_read(lath_delta_reader *reader, void *out, size_t count, lath_error *err);
LATH_API lath_status lath_delta_skip(lath_delta_reader *reader, size_t count, lath_error *err);

/* Once no values are left, where the encoded ones end. */
LATH_API size_t lath_delta_bytes_read(const lath_delta_reader *reader);

typedef union lath_delta_writer {
    unsigned char opaque[1152];
    uint64_t alignment;
} lath_delta_writer;

/* The room that a writer needs for `count` values; SIZE_MAX if no memory could hold them. */
LATH_API size_t lath_delta_room(size_t value_size, size_t count);

/* For exactly `count` values. Less `room` than lath_delta_room() asks for is LATH_USAGE. */
LATH_API lath_status lath_delta_writer_start(lath_delta_writer *writer, size_t value_size, size_t count,
                                             void *out, size_t room, lath_error *err);

/* More values than are left is LATH_USAGE. */
LATH_API lath_status lath_delta_write(lath_delta_writer *writer, const void *values, size_t count,
                                      lath_error *err);

/* Once all values are written, the size of the encoding. */
LATH_API size_t lath_delta_bytes_written(const lath_delta_writer *writer);

/* These two parse `count` numbers, as in -12.5 or 1e3, whatever the locale. Number i is the text from
 * offsets[i] to offsets[i + 1], as in an Arrow string array. Anything else, an empty text too, gives 0 and
 * false in `valid`, which may be NULL. They return how many were valid. */

/* As multiples of 10^-scale. A number that is no such multiple, or too large, is not valid. */
LATH_API size_t lath_parse_decimals(const char *text, const int32_t *offsets, size_t count, uint8_t scale,
                                    int64_t *out, bool *valid);

/* As the nearest doubles; `inf` and `nan` too. A number that would become infinite, or zero, is not valid. */
LATH_API size_t lath_parse_doubles(const char *text, const int32_t *offsets, size_t count, double *out,
                                   bool *valid);

#ifdef __cplusplus
}
#endif

#endif
