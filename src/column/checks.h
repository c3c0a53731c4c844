/* Checks of values that a caller or a file gives, for what every sink takes for granted. */
#ifndef LATH_COLUMN_CHECKS_H
#define LATH_COLUMN_CHECKS_H

#include "column/column.h"

/* Needs no padding. */
lath_status lath_check_utf8(lath_bytes text, lath_error *err);

/* For Arrow's layout, or for one or more spans in order with only ASCII between them. Nulls may hold
 * anything. */
lath_status lath_check_utf8_column(const lath_column *text, lath_error *err);

/* That no decimal has more digits than its type. Other types pass. */
lath_status lath_check_precision(const lath_type *type, const lath_column *column, lath_error *err);

#endif
