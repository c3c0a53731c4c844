/* How long a CSV source's pieces are. */
#ifndef LATH_CSV_SIZING_H
#define LATH_CSV_SIZING_H

#include "csv/pass.h"

/* Sets the length for a pass. Short pieces are whole ones halved some times, so the starts that a survey
 * found for them also serve whole ones. */
void lath_csv_size_pieces(csv_source *s, const lath_scan *scan);

/* Goes back to those of lath_csv_piece_bytes(). */
void lath_csv_use_whole_pieces(csv_source *s);

#endif
