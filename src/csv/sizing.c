#include "csv/sizing.h"

enum {
    MOST_HALVINGS = 7,
    /* Twice as many have the first length, so a longer piece is at most an eighth of all before it. */
    PIECES_PER_LENGTH = 8,
};

/* A piece makes a row group of a good size, within the memory that the workers may hold. */
uint64_t lath_csv_piece_bytes(const lath_csv_table *table) {
    enum { ROWS = 128 << 10, LEAST = 4 << 20, MOST = 12 << 20 };
    _Static_assert(ROWS % (1 << MOST_HALVINGS) == 0, "halving must be exact");
    if (table->options.piece_bytes) return table->options.piece_bytes;
    return LATH_MAX(LATH_MIN((uint64_t)ROWS * table->row_bytes, MOST), LEAST);
}

/* How often a whole piece is halved to have at most `bytes`, unless that leaves it too few rows. */
static unsigned halvings_to(const lath_csv_table *table, uint64_t bytes) {
    enum { FEW_ROWS = 1024 };
    uint64_t whole = lath_csv_piece_bytes(table),
             most = LATH_MAX(bytes, (uint64_t)FEW_ROWS * table->row_bytes);
    unsigned halvings = 0;
    while (halvings < MOST_HALVINGS && whole >> halvings > most) halvings++;
    return halvings;
}

static lath_csv_sizing sizing_of(lath_csv_piece_kind kind, const lath_csv_table *table) {
    /* A stream's pieces are held in memory, and if not too long are still in the cache when they are parsed.
     */
    enum { SHORT_BYTES = 256 << 10, STREAM_BYTES = 4 << 20, FITTED_PIECES = 12 };
    uint64_t whole = lath_csv_piece_bytes(table), size;
    if (kind == LATH_WHOLE_PIECES || table->options.piece_bytes) return (lath_csv_sizing){kind, whole, 0};
    unsigned shortest = halvings_to(table, SHORT_BYTES), longest = halvings_to(table, STREAM_BYTES);
    if (kind == LATH_GROWING_PIECES) return (lath_csv_sizing){kind, whole >> shortest, shortest - longest};
    if (lath_input_size(table->layout.input, &size))
        longest = LATH_MIN(halvings_to(table, size / FITTED_PIECES), shortest);
    return (lath_csv_sizing){kind, whole >> longest, 0};
}

static void join_pieces(lath_csv_sizing *sizing, lath_csv_sizing whole, lath_csv_progress *progress) {
    uint64_t *starts = (uint64_t *)progress->starts.data;
    size_t kept = 0;
    for (size_t i = 0; i < progress->starts.size / sizeof *starts; i++)
        if (lath_csv_piece_offset(*sizing, i) % whole.shortest == 0) starts[kept++] = starts[i];
    progress->starts.size = kept * sizeof *starts;
    *sizing = whole;
}

void lath_csv_size_pieces(lath_csv_sizing *sizing, lath_csv_piece_kind wanted, const lath_csv_table *table,
                          lath_csv_progress *progress) {
    if (!progress->is_surveyed) *sizing = sizing_of(wanted, table);
    else if (wanted != LATH_FITTED_PIECES && wanted != sizing->kind)
        join_pieces(sizing, sizing_of(LATH_WHOLE_PIECES, table), progress);
}

/* A piece starts at a multiple of its length. With two pieces for each length, the cuts would be at
 * 0 1 2 3 4 6 8 12 16 24 times the shortest. */
uint64_t lath_csv_piece_offset(lath_csv_sizing sizing, size_t piece) {
    size_t doublings = LATH_MIN(LATH_MAX(piece / PIECES_PER_LENGTH, 1) - 1, sizing.doublings);
    return (piece - doublings * PIECES_PER_LENGTH) * (sizing.shortest << doublings);
}

size_t lath_csv_piece_at(lath_csv_sizing sizing, uint64_t offset) {
    size_t lengths = offset / sizing.shortest, doublings = 0;
    while (doublings < sizing.doublings && lengths >> doublings >= 2 * PIECES_PER_LENGTH) doublings++;
    return (lengths >> doublings) + doublings * PIECES_PER_LENGTH;
}

void lath_csv_size_slices(lath_csv_table *table, size_t row_bytes) {
    enum { ROWS = 256, LEAST_ROWS = 16, COLUMN_BYTES = 2 << 10, LEAST = 2 * LATH_CSV_SLICE, MOST = 4 << 20 };
    if (table->options.slice_bytes) return;
    size_t enough = LATH_MAX(LEAST_ROWS * row_bytes, COLUMN_BYTES * table->layout.columns);
    table->layout.slice_bytes = LATH_MAX(LATH_MIN(ROWS * row_bytes, LATH_MIN(enough, MOST)), LEAST);
}
