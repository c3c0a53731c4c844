/* Bytes that can only be read in order, by one thread at a time. A stream is a chain of these:
 *   file or pipe -> gzip or zstd -> iconv
 * Messages hold the cause; the input adds its name. */
#ifndef LATH_BASE_STREAM_READER_H
#define LATH_BASE_STREAM_READER_H

#include "base/memory.h"
#include "base/supply.h"

typedef struct lath_reader lath_reader;

struct lath_reader {
    /* Reads `size` bytes, or fewer at the end. `*got` bytes are good even after a failure. */
    lath_status (*read)(lath_reader *reader, uint8_t *out, size_t size, size_t *got, lath_error *err);
    /* Goes back to the first byte. */
    void (*rewind)(lath_reader *reader);
    /* Also closes the readers that it reads from. */
    void (*close)(lath_reader *reader);
};

/* The bytes [start, start + size) of a regular file or another supply. */
lath_status lath_file_reader_open(lath_supply supply, uint64_t start, uint64_t size, lath_reader **out,
                                  lath_error *err);

/* A pipe, which can rewind because it keeps what it has read. `fd` is borrowed. */
lath_status lath_pipe_reader_open(int fd, lath_reader **out, lath_error *err);

/* Stops keeping bytes. After the next new one, the pipe cannot rewind. */
void lath_pipe_reader_read_once(lath_reader *reader);
bool lath_pipe_reader_can_rewind(const lath_reader *reader);

/* Hands over the temporary file if that has all of the pipe, which can then only be closed. Else -1. */
int lath_pipe_reader_take_copy(lath_reader *reader, uint64_t *size);

/* Each puts a decoder at the end of `*chain`, which after a failure is as it was. */
lath_status lath_chain_gzip(lath_reader **chain, lath_error *err);
lath_status lath_chain_zstd(lath_reader **chain, lath_error *err);
lath_status lath_chain_iconv(lath_reader **chain, const char *encoding, lath_error *err);

#endif
