/* The scratch file, and where each partition's chunks lie in it. */
#ifndef LATH_PIPELINE_PARTITION_SCRATCH_H
#define LATH_PIPELINE_PARTITION_SCRATCH_H

#include "base/memory.h"
#include <stdatomic.h>

typedef struct lath_scratch {
    int fd;
    _Atomic uint64_t size;
} lath_scratch;

/* Any thread may add bytes. */
lath_status lath_scratch_add(lath_scratch *scratch, const void *bytes, size_t size, uint64_t *offset,
                             lath_error *err);

typedef struct lath_chunk_place {
    uint64_t offset, size;
    uint32_t rows;
    uint32_t weight; /* about their bytes in memory */
} lath_chunk_place;

/* All zero has no chunks. Only the latest are listed in memory; earlier lists go to the file as well. */
typedef struct lath_chunk_list {
    lath_buffer latest; /* lath_chunk_place; one without rows stands for the list that it points to */
    uint64_t weight;
} lath_chunk_list;

lath_status lath_chunk_list_add(lath_chunk_list *list, lath_scratch *scratch, lath_chunk_place place,
                                lath_error *err);

/* Replaces `out` by the places of all chunks, in order. */
lath_status lath_chunk_list_read(const lath_chunk_list *list, const lath_scratch *scratch, lath_buffer *out,
                                 lath_error *err);

#endif
