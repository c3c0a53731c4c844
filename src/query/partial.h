/* A group-by's state as bytes, so that several processes can each add up some of the rows. Nothing in it is
 * rounded, so the result does not depend on how the rows were shared out. */
#ifndef LATH_QUERY_PARTIAL_H
#define LATH_QUERY_PARTIAL_H

#include "base/wire.h"
#include "column/sink.h"

/* Both take a sink of lath_aggregate_open() that has not finished. */
void lath_partial_save(const lath_sink *sink, lath_wire_out *out);

/* `sink` has the schema and the query of the one that was saved, and gets no rows itself. */
lath_status lath_partial_merge(lath_sink *sink, lath_wire_in *in, lath_error *err);

#endif
