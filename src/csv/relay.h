/* A pass over CSV whose pieces are read in other processes. Each of those logs what its pieces showed, and
 * the logs are replayed through the source's own commits, so every rule applies as it does in one. */
#ifndef LATH_CSV_RELAY_H
#define LATH_CSV_RELAY_H

#include "base/wire.h"
#include "csv/resume.h"

/* The rows that a part of a file turned out to have. */
typedef struct lath_csv_reach {
    lath_csv_place start; /* on line 0 if it is a guess; lines then count from there */
    lath_csv_place end;
    bool has_pieces, ends_input;
} lath_csv_reach;

/* All zero is an empty log. */
typedef struct lath_csv_relay {
    lath_part part;
    lath_csv_reach reach; /* the caller may set its start */
    lath_wire_out log;    /* those of a file's parts can be joined end to end */
    lath_wire_in replayed;
} lath_csv_relay;

/* Make the next pass of a CSV source read only the relay's part and conclude nothing, or else read nothing
 * but its log. `relay` is borrowed until that pass ends. */
void lath_csv_log_to(lath_source *source, lath_csv_relay *relay);
void lath_csv_replay(lath_source *source, lath_csv_relay *relay);

/* What earlier passes found, for a process that has opened the same file with the same options. */

void lath_csv_column_save(const lath_csv_column *column, lath_wire_out *out);
lath_status lath_csv_column_load(lath_csv_column *column, lath_wire_in *in, lath_arena *arena,
                                 lath_error *err);

void lath_csv_cuts_save(const lath_csv_table *table, const lath_csv_progress *progress, lath_wire_out *out);
lath_status lath_csv_cuts_load(lath_csv_table *table, lath_csv_progress *progress, lath_wire_in *in,
                               lath_error *err);

/* Both, for a source of lath_csv_open(). */
void lath_csv_save(lath_source *source, lath_wire_out *out);
lath_status lath_csv_load(lath_source *source, lath_wire_in *in, lath_error *err);

#endif
