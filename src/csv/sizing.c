#include "csv/sizing.h"

enum { MOST_HALVINGS = 7 };

/* A piece makes a row group of a good size, within the memory that the workers may hold. */
uint64_t lath_csv_piece_bytes(const lath_csv_table *table) {
    enum { ROWS = 128 << 10, LEAST = 4 << 20, MOST = 12 << 20 };
    _Static_assert(ROWS % (1 << MOST_HALVINGS) == 0, "halving must be exact");
    if (table->options.piece_bytes) return table->options.piece_bytes;
    return LATH_MAX(LATH_MIN((uint64_t)ROWS * table->row_bytes, MOST), LEAST);
}

/* A file has enough pieces for the workers to end together. Those of a stream are held in memory as a whole,
 * and if short are still in the cache when they are parsed. */
static uint64_t wanted_bytes(const lath_csv_table *table) {
    enum { PIECES = 12, STREAM_BYTES = 4 << 20, LEAST_BYTES = 256 << 10, LEAST_ROWS = 1024 };
    uint64_t size, bytes = lath_input_size(table->layout.input, &size) ? size / PIECES : STREAM_BYTES;
    return LATH_MAX(bytes, LATH_MAX(LEAST_BYTES, (uint64_t)LEAST_ROWS * table->row_bytes));
}

/* Row groups follow the pieces, and must not depend on whether the input's size is known. Other processes
 * and other files of a dataset reckon with whole pieces too. */
static bool needs_whole_pieces(const csv_source *s, const lath_scan *scan) {
    bool is_encoded =
        scan->purpose == LATH_SCAN_ROWS && scan->column_count && !scan->is_printed && !scan->is_stored;
    return is_encoded || s->relay || s->bookmark || s->table.options.piece_bytes;
}

void lath_csv_use_whole_pieces(csv_source *s) {
    uint64_t whole = lath_csv_piece_bytes(&s->table), *starts = (uint64_t *)s->progress.starts.data;
    size_t step = whole / s->piece_bytes, kept = 0;
    for (size_t i = 0; i < s->progress.starts.size / sizeof *starts; i += step) starts[kept++] = starts[i];
    s->progress.starts.size = kept * sizeof *starts;
    s->piece_bytes = whole;
}

void lath_csv_size_pieces(csv_source *s, const lath_scan *scan) {
    bool needs_whole = needs_whole_pieces(s, scan);
    if (needs_whole || !s->progress.is_surveyed) lath_csv_use_whole_pieces(s);
    if (needs_whole || s->progress.is_surveyed) return;
    for (int i = 0; i < MOST_HALVINGS && s->piece_bytes > wanted_bytes(&s->table); i++) s->piece_bytes /= 2;
}
