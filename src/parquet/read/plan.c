#include "parquet/read/plan.h"

/* Sizes are of decoded values. What a sink makes of a piece waits in memory for its turn, so pieces are
 * small unless they will only be summed up or checked. */
enum {
    KEPT_PIECE_BYTES = 14 << 20,
    KEPT_PIECE_ROWS = 100000,
    PRINTED_PIECE_BYTES = 6 << 20,
    PRINTED_PIECE_ROWS = 40000,
    SUMMED_PIECE_BYTES = 256 << 20,
    SUMMED_PIECE_ROWS = 520000,
    /* parquet-java and Arrow C++ end a page after this many rows; a cut elsewhere has two workers
     * decompress the same page. */
    USUAL_PAGE_ROWS = 20000,
    /* A batch fits the second-level cache, unless that leaves too few rows to pay for each column's turn. */
    BATCH_BYTES = 256 << 10,
    BATCH_ROWS = 4096,
    WIDE_KEPT_BATCH_BYTES = 2 << 20,
    WIDE_SUMMED_BATCH_BYTES = 4 << 20,
    WIDE_BATCH_ROWS = 512,
};

typedef struct planned_range {
    lath_pq_range range;
    size_t first_piece, pieces, piece_rows, batch_rows;
} planned_range;

/* An estimate: without size statistics nothing tells how far a dictionary of text expands. */
static double decoded_bytes(const lath_pq_leaf *leaf, const lath_pq_column_metadata *chunk) {
    enum { LEAST_WIDTH = 4, TEXT_OVERHEAD = 8 };
    double values = (double)LATH_MAX(chunk->num_values, 0);
    const lath_type *type = &leaf->node->field->type;
    if (!lath_type_is_text(type)) return values * (double)LATH_MAX(lath_type_width(type), LEAST_WIDTH);
    int64_t text =
        LATH_MAX(chunk->size_statistics.unencoded_byte_array_data_bytes, chunk->total_uncompressed_size);
    return values * TEXT_OVERHEAD + (double)LATH_MAX(text, 0);
}

static double row_bytes(const lath_pq_footer *footer, const lath_scan *scan, const lath_pq_row_group *group) {
    double bytes = 1;
    for (size_t i = 0; i < scan->column_count; i++) {
        const lath_pq_node *node = &footer->schema.root->children[scan->columns[i]];
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->leaf_count; leaf++)
            bytes += decoded_bytes(&footer->schema.leaves[leaf], &group->columns[leaf].meta_data);
    }
    return bytes / (double)group->num_rows;
}

static size_t rows_within(double bytes, double bytes_per_row, double most_rows) {
    return (size_t)LATH_MAX(LATH_MIN(bytes / bytes_per_row, most_rows), 1);
}

static bool is_summed(const lath_scan *scan) {
    return scan->purpose == LATH_SCAN_SUMMARY || scan->purpose == LATH_SCAN_SURVEY;
}

static size_t rows_of_piece(const lath_pq_plan *plan, const lath_scan *scan, double bytes_per_row) {
    if (plan->piece_bytes) return rows_within((double)plan->piece_bytes, bytes_per_row, KEPT_PIECE_ROWS);
    if (is_summed(scan)) return rows_within(SUMMED_PIECE_BYTES, bytes_per_row, SUMMED_PIECE_ROWS);
    return scan->is_printed ? rows_within(PRINTED_PIECE_BYTES, bytes_per_row, PRINTED_PIECE_ROWS)
                            : rows_within(KEPT_PIECE_BYTES, bytes_per_row, KEPT_PIECE_ROWS);
}

lath_status lath_pq_plan_add(lath_pq_plan *plan, const lath_pq_footer *footer, const lath_scan *scan,
                             lath_pq_range range, lath_error *err) {
    if (!range.rows) return LATH_OK;
    double bytes = row_bytes(footer, scan, &footer->metadata.row_groups[range.group]);
    size_t piece_rows = rows_of_piece(plan, scan, bytes);
    if (piece_rows > USUAL_PAGE_ROWS) piece_rows -= piece_rows % USUAL_PAGE_ROWS;
    double wide_batch_bytes = is_summed(scan) ? WIDE_SUMMED_BATCH_BYTES : WIDE_KEPT_BATCH_BYTES;
    size_t batch_rows = LATH_MAX(rows_within(BATCH_BYTES, bytes, BATCH_ROWS),
                                 rows_within(wide_batch_bytes, bytes, WIDE_BATCH_ROWS));
    if (scan->is_stored && batch_rows <= WIDE_BATCH_ROWS)
        batch_rows = LATH_MIN(piece_rows + piece_rows / 2, BATCH_ROWS);
    if (batch_rows > 64) batch_rows -= batch_rows % 64;
    size_t pieces = LATH_MAX((range.rows + piece_rows / 2) / piece_rows, 1);
    planned_range planned = {range, plan->pieces, pieces, piece_rows, batch_rows};
    plan->pieces += pieces;
    return lath_buffer_append(&plan->ranges, &planned, sizeof planned, err);
}

/* The pieces share the rows as evenly as the usual pages allow. */
static uint64_t rows_before(const planned_range *planned, size_t index) {
    if (index == planned->pieces) return planned->range.rows;
    uint64_t even = (uint64_t)((lath_u128)planned->range.rows * index / planned->pieces);
    uint64_t unit = planned->piece_rows < USUAL_PAGE_ROWS ? 1 : USUAL_PAGE_ROWS;
    return (even + unit / 2) / unit * unit;
}

lath_pq_piece lath_pq_plan_piece(const lath_pq_plan *plan, size_t piece) {
    const planned_range *found = (const planned_range *)plan->ranges.data;
    for (size_t count = plan->ranges.size / sizeof *found; count > 1; count -= count / 2)
        if (found[count / 2].first_piece <= piece) found += count / 2;
    size_t index = piece - found->first_piece;
    uint64_t before = rows_before(found, index), rows = rows_before(found, index + 1) - before;
    return (lath_pq_piece){{found->range.group, found->range.first + before, rows},
                           LATH_MAX(rows, found->piece_rows),
                           found->batch_rows};
}

void lath_pq_plan_free(lath_pq_plan *plan) {
    lath_buffer_free(&plan->ranges);
    plan->pieces = 0;
}
