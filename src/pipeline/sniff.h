/* Tells an input's format by its first bytes. */
#ifndef LATH_PIPELINE_SNIFF_H
#define LATH_PIPELINE_SNIFF_H

#include "base/input.h"
#include "base/listing.h"

/* As lath_input_open(), but `encoding` is not applied to a Parquet file. */
lath_status lath_sniff_open(lath_listed file, const char *encoding, lath_input **out, bool *is_parquet,
                            lath_error *err);

#endif
