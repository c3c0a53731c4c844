/* Writes a gzip or zstd file on all workers. Each block of a fixed size is a member or frame of its own,
 * so the file depends on the bytes alone. */
#ifndef LATH_BASE_COMPRESSOR_H
#define LATH_BASE_COMPRESSOR_H

#include "base/codec.h"
#include "base/crew.h"

typedef struct lath_compressor lath_compressor;

/* `crew` and `fd` are borrowed. Write and finish only where lath_crew_share() may be called. */
lath_status lath_compressor_open(lath_codec codec, lath_crew *crew, int fd, lath_compressor **out,
                                 lath_error *err);
void lath_compressor_close(lath_compressor *compressor);

lath_status lath_compressor_write(lath_compressor *compressor, const void *bytes, size_t size,
                                  lath_error *err);
lath_status lath_compressor_finish(lath_compressor *compressor, lath_error *err);

/* Forgets what it was given, for a file that was emptied. */
void lath_compressor_restart(lath_compressor *compressor);

#endif
