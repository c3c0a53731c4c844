/* A dataset in a process that reads only some of its files. That opens those, and one of each shape, and is
 * told what all the others showed. */
#ifndef LATH_PIPELINE_DATASET_HANDOVER_H
#define LATH_PIPELINE_DATASET_HANDOVER_H

#include "base/wire.h"
#include "pipeline/dataset/dataset.h"

/* Files are numbered without those whose folders a filter rules out. */
size_t lath_dataset_file_count(const lath_source *source);
uint64_t lath_dataset_file_size(const lath_source *source, size_t file);

void lath_dataset_hook(lath_source *source, lath_file_hook hook);

/* For a process that will read the files from `first`, short of `end`. */
void lath_dataset_save(const lath_source *source, size_t first, size_t end, lath_wire_out *out);

/* These read that in turn, before and after the dataset is opened with the `subset`, which borrows from `in`.
 */
lath_dataset_subset lath_dataset_load_subset(lath_wire_in *in, size_t first, size_t end);
lath_status lath_dataset_load(lath_source *source, lath_wire_in *in, lath_error *err);

#endif
