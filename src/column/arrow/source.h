/* The source that reads an Arrow stream. It serves one pass. */
#ifndef LATH_COLUMN_ARROW_SOURCE_H
#define LATH_COLUMN_ARROW_SOURCE_H

#include "column/source.h"
#include <lath/arrow.h>

/* `stream` and `name`, which is for messages, are borrowed. `piece_bytes` of 0 is the usual size. */
lath_status lath_arrow_source_open(struct ArrowArrayStream *stream, const char *name, size_t piece_bytes,
                                   lath_source **out, lath_error *err);

#endif
