/* The pieces of a dataset. A piece is a run of small files, which its worker opens and reads one by one, or
 * a piece of a large file, which stays open until the last of them is committed. So a pass has no more
 * files open than it has slots. */
#ifndef LATH_PIPELINE_DATASET_PIECES_H
#define LATH_PIPELINE_DATASET_PIECES_H

#include "pipeline/dataset/visit.h"

typedef struct lath_pieces lath_pieces;

/* `plan` is borrowed. `*count` is as for a source's `begin`. Close `*out` after a failure too. */
lath_status lath_pieces_open(lath_dataset *dataset, const lath_dataset_plan *plan, lath_pieces **out,
                             size_t *count, lath_error *err);
void lath_pieces_close(lath_pieces *pieces);

/* As a source's calls. A commit adds what its files showed to the dataset's evidence and notes. */
lath_status lath_pieces_start(lath_pieces *pieces, lath_turn turn, lath_error *err);
lath_outline lath_pieces_outline(const lath_pieces *pieces, size_t piece);
lath_status lath_pieces_next(lath_pieces *pieces, lath_turn turn, lath_batch *out, lath_error *err);
lath_status lath_pieces_commit(lath_pieces *pieces, lath_turn turn, lath_piece_verdict *verdict,
                               lath_error *err);

#endif
