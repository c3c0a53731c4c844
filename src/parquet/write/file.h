/* Lays finished chunks out in a file, and ends it with their indexes and the footer. */
#ifndef LATH_PARQUET_WRITE_FILE_H
#define LATH_PARQUET_WRITE_FILE_H

#include "parquet/write/chunk.h"

/* All zero but for `plan` and `output` is ready for use. */
typedef struct lath_file_writer {
    const lath_write_plan *plan;
    lath_output *output;
    uint64_t offset, rows;
    size_t row_group_count;
    lath_buffer unwritten; /* small parts, gathered into one write */
    /* Serialised, which is their smallest form. A row group's index offsets count from these buffers. */
    lath_buffer column_indexes, offset_indexes, row_groups;
    lath_buffer columns, scratch;
} lath_file_writer;

void lath_file_writer_free(lath_file_writer *file);

/* `chunks` has one for each leaf. A row group takes them in order, in any number of calls, and does not
 * look at a chunk's `bytes` again. */
lath_status lath_file_add_chunks(lath_file_writer *file, const lath_chunk *chunks, size_t first, size_t end,
                                 lath_error *err);
lath_status lath_file_end_row_group(lath_file_writer *file, const lath_chunk *chunks, size_t rows,
                                    lath_error *err);

lath_status lath_file_finish(lath_file_writer *file, const lath_key_value *metadata, size_t metadata_count,
                             lath_error *err);

#endif
