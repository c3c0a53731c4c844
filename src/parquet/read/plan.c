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
    FEWEST_SUMMED_PIECES = 4,
    /* parquet-java and Arrow C++ end a page after this many rows; a cut elsewhere has two workers
     * decompress the same page. */
    USUAL_PAGE_ROWS = 20000,
    /* A batch fits the second-level cache, unless that leaves too few rows to pay for each column's turn. */
    BATCH_BYTES = 256 << 10,
    BATCH_ROWS = 4096,
    WIDE_KEPT_BATCH_BYTES = 2 << 20,
    WIDE_SUMMED_BATCH_BYTES = 4 << 20,
    WIDE_BATCH_ROWS = 512,
    STRIP_BYTES = 8 << 20,
    STRIP_ROWS = 1000000,
    /* A smaller file has smaller strips, to keep the workers busy; its chunks are the last to be cut. */
    FEWEST_STRIPS = 32,
    FEWEST_BANDS = 6,
    SMALLEST_STRIP_BYTES = 1 << 20,
    /* Of a band that is to be a row group. */
    FEWEST_WRITTEN_COLUMNS = 100,
    FEWEST_WRITTEN_ROWS = 16000,
    FEWEST_WRITTEN_BYTES = 32 << 20,
};

typedef struct planned_range {
    lath_pq_range range;
    size_t first_piece, piece_rows, batch_rows;
    size_t bands;   /* that the rows are cut into */
    size_t strips;  /* that each band is cut into */
    size_t columns; /* 0 if pieces are not strips */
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

typedef struct row_bytes {
    double all, widest; /* of the scanned columns */
} row_bytes;

static row_bytes weigh_row(const lath_pq_footer *footer, const lath_scan *scan,
                           const lath_pq_row_group *group) {
    double all = 1, widest = 1;
    for (size_t i = 0; i < scan->column_count; i++) {
        const lath_pq_node *node = &footer->schema.root->children[scan->columns[i]];
        double bytes = 0;
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->leaf_count; leaf++)
            bytes += decoded_bytes(&footer->schema.leaves[leaf], &group->columns[leaf].meta_data);
        all += bytes;
        widest = LATH_MAX(widest, bytes);
    }
    return (row_bytes){all / (double)group->num_rows, widest / (double)group->num_rows};
}

static size_t count_within(double bytes, double bytes_each, double most) {
    return (size_t)LATH_MAX(LATH_MIN(bytes / bytes_each, most), 1);
}

static bool is_summed(const lath_scan *scan) {
    return scan->purpose == LATH_SCAN_SUMMARY || scan->purpose == LATH_SCAN_SURVEY;
}

/* A file of few rows still has work for several workers. */
static double most_summed_rows(const lath_pq_footer *footer) {
    double share = (double)footer->rows / FEWEST_SUMMED_PIECES;
    return LATH_MIN(LATH_MAX(share, 2 * USUAL_PAGE_ROWS), SUMMED_PIECE_ROWS);
}

static size_t rows_of_piece(const lath_pq_plan *plan, const lath_pq_footer *footer, const lath_scan *scan,
                            double bytes_per_row) {
    if (plan->piece_bytes) return count_within((double)plan->piece_bytes, bytes_per_row, KEPT_PIECE_ROWS);
    if (is_summed(scan)) return count_within(SUMMED_PIECE_BYTES, bytes_per_row, most_summed_rows(footer));
    return scan->is_printed ? count_within(PRINTED_PIECE_BYTES, bytes_per_row, PRINTED_PIECE_ROWS)
                            : count_within(KEPT_PIECE_BYTES, bytes_per_row, KEPT_PIECE_ROWS);
}

static size_t rows_of_batch(const lath_scan *scan, double bytes_per_row, size_t piece_rows) {
    double wide_batch_bytes = is_summed(scan) ? WIDE_SUMMED_BATCH_BYTES : WIDE_KEPT_BATCH_BYTES;
    size_t rows = LATH_MAX(count_within(BATCH_BYTES, bytes_per_row, BATCH_ROWS),
                           count_within(wide_batch_bytes, bytes_per_row, WIDE_BATCH_ROWS));
    if (scan->is_stored && rows <= WIDE_BATCH_ROWS) rows = LATH_MIN(piece_rows + piece_rows / 2, BATCH_ROWS);
    return rows > 64 ? rows - rows % 64 : rows;
}

static size_t in_whole_pages(size_t rows) {
    return rows > USUAL_PAGE_ROWS ? rows - rows % USUAL_PAGE_ROWS : rows;
}

static void cut_into_bands(planned_range *planned, size_t rows, const lath_scan *scan, double bytes_per_row) {
    planned->piece_rows = in_whole_pages(rows);
    planned->batch_rows = rows_of_batch(scan, bytes_per_row, planned->piece_rows);
    planned->bands = LATH_MAX((planned->range.rows + planned->piece_rows / 2) / planned->piece_rows, 1);
}

/* A survey hands over no rows, so it is free to take strips. Those of a narrow table are too uneven for its
 * few slots. */
static bool suits_strips(const lath_scan *scan, row_bytes row) {
    bool is_wide = row.all * WIDE_BATCH_ROWS > BATCH_BYTES;
    return scan->column_count && (scan->takes_strips || (scan->purpose == LATH_SCAN_SURVEY && is_wide));
}

static double share_of(const lath_pq_plan *plan, double bytes, double shares) {
    if (plan->piece_bytes) return (double)plan->piece_bytes;
    return LATH_MIN(LATH_MAX(bytes / shares, SMALLEST_STRIP_BYTES), STRIP_BYTES);
}

/* Strips are best whole chunks, whose dictionaries and pages then concern one worker, and that only once. */
static void cut_into_strips(planned_range *planned, const lath_pq_plan *plan, const lath_pq_footer *footer,
                            const lath_scan *scan, row_bytes row) {
    double total = row.all * (double)footer->rows;
    cut_into_bands(planned, count_within(share_of(plan, total, FEWEST_BANDS), row.widest, STRIP_ROWS), scan,
                   row.widest);
    double band_bytes = row.all * (double)planned->range.rows / (double)planned->bands;
    planned->columns = scan->column_count;
    planned->strips =
        count_within(band_bytes, share_of(plan, total, FEWEST_STRIPS), (double)planned->columns);
}

/* A file that is written in strips gets a row group for each band. That is worth it where a page and a
 * dictionary of every column would take much memory, and the band needs no joining with others. */
static bool makes_row_groups(const lath_pq_plan *plan, const planned_range *planned, row_bytes row) {
    uint64_t rows = planned->range.rows / planned->bands;
    return planned->columns >= FEWEST_WRITTEN_COLUMNS &&
           (plan->piece_bytes ||
            (rows >= FEWEST_WRITTEN_ROWS && (double)rows * row.all >= FEWEST_WRITTEN_BYTES));
}

static bool try_strips(planned_range *planned, const lath_pq_plan *plan, const lath_pq_footer *footer,
                       const lath_scan *scan, row_bytes row) {
    if (!suits_strips(scan, row)) return false;
    planned_range strips = *planned;
    cut_into_strips(&strips, plan, footer, scan, row);
    if (scan->takes_strips && !scan->is_stored && !makes_row_groups(plan, &strips, row)) return false;
    *planned = strips;
    return true;
}

lath_status lath_pq_plan_add(lath_pq_plan *plan, const lath_pq_footer *footer, const lath_scan *scan,
                             lath_pq_range range, lath_error *err) {
    if (!range.rows) return LATH_OK;
    planned_range planned = {range, plan->pieces, .strips = 1};
    row_bytes row = weigh_row(footer, scan, &footer->metadata.row_groups[range.group]);
    if (!try_strips(&planned, plan, footer, scan, row))
        cut_into_bands(&planned, rows_of_piece(plan, footer, scan, row.all), scan, row.all);
    size_t pieces;
    if (__builtin_mul_overflow(planned.bands, planned.strips, &pieces) || pieces >= SIZE_MAX - plan->pieces)
        return lath_fail(err, LATH_CORRUPT, "row group %zu claims more values than a file can hold",
                         range.group);
    plan->pieces += pieces;
    return lath_buffer_append(&plan->ranges, &planned, sizeof planned, err);
}

/* The bands share the rows as evenly as the usual pages allow. */
static uint64_t rows_before(const planned_range *planned, size_t index) {
    if (index == planned->bands) return planned->range.rows;
    uint64_t even = (uint64_t)((lath_u128)planned->range.rows * index / planned->bands);
    uint64_t unit = planned->piece_rows < USUAL_PAGE_ROWS ? 1 : USUAL_PAGE_ROWS;
    return (even + unit / 2) / unit * unit;
}

lath_pq_piece lath_pq_plan_piece(const lath_pq_plan *plan, size_t piece) {
    const planned_range *found = (const planned_range *)plan->ranges.data;
    for (size_t count = plan->ranges.size / sizeof *found; count > 1; count -= count / 2)
        if (found[count / 2].first_piece <= piece) found += count / 2;
    size_t band = (piece - found->first_piece) / found->strips,
           strip = (piece - found->first_piece) % found->strips;
    uint64_t before = rows_before(found, band), rows = rows_before(found, band + 1) - before;
    size_t first = found->columns * strip / found->strips, end = found->columns * (strip + 1) / found->strips;
    return (lath_pq_piece){{found->range.group, found->range.first + before, rows},
                           {first, end - first},
                           LATH_MAX(rows, found->piece_rows),
                           found->batch_rows};
}

void lath_pq_plan_free(lath_pq_plan *plan) {
    lath_buffer_free(&plan->ranges);
    plan->pieces = 0;
}
