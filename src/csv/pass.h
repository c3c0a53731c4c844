/* The state of a CSV source, which read.c and relay.c share. */
#ifndef LATH_CSV_PASS_H
#define LATH_CSV_PASS_H

#include "csv/piece.h"
#include "csv/sizing.h"
#include <stdatomic.h>

/* The state of one pass. */
typedef struct pass {
    lath_scan_purpose purpose;
    lath_crew *crew;
    lath_csv_plan plan;
    size_t *columns, asked_count; /* the scan's columns come first */
    lath_csv_evidence *evidence;  /* of the committed pieces, for each column of the plan */
    lath_csv_reader *readers;
    lath_csv_piece *pieces;
    size_t reader_count, piece_count;

    atomic_size_t committed;
    /* The pieces before it were read to their ends from their true starts, and its own is `leader_start`. */
    atomic_size_t leader;
    uint64_t leader_start;
    lath_csv_place next; /* after the committed pieces */
    lath_csv_tail tail;
    uint64_t row_count;
    atomic_bool is_void;
} pass;

typedef struct csv_source {
    lath_source base;
    lath_csv_table table;
    const char *dialect;
    lath_csv_sizing sizing;
    lath_csv_progress progress;
    lath_csv_bookmark *bookmark; /* that lent the table and the progress, or NULL */
    pass pass;

    /* Of a pass that csv/relay.h shares among processes. */
    struct lath_csv_relay *relay;
    lath_source_ops relay_ops;
    size_t first_piece;
} csv_source;

extern const lath_source_ops lath_csv_ops;

static inline uint64_t lath_csv_cut_of(const csv_source *s, size_t piece) {
    return s->table.data.offset + lath_csv_piece_offset(s->sizing, piece);
}

#endif
