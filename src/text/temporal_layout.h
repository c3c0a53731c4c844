/* Turns one date or time into a template for kernels/temporal.h, which then reads its like. */
#ifndef LATH_TEXT_TEMPORAL_LAYOUT_H
#define LATH_TEXT_TEMPORAL_LAYOUT_H

#include "text/parse_temporal.h"

/* `example` fits `type`. The template has steps if the layout `varies` in its widths or offsets, or holds a
 * name. False if the kernel cannot check the layout. */
bool lath_temporal_make_template(const lath_temporal *example, const lath_type *type, bool varies,
                                 lath_temporal_template *out);

#endif
