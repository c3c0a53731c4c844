/* Types as users read and write them: `int64`, `decimal(38,2)`, `timestamp[us,UTC]`, `list<string>`. */
#ifndef LATH_COLUMN_TYPE_NAME_H
#define LATH_COLUMN_TYPE_NAME_H

#include "column/type.h"

/* Appends the name, with no NUL. */
lath_status lath_type_name_append(const lath_field *field, lath_buffer *out, lath_error *err);

/* The name of a flat type, or the bare kind of a nested one, for a message. */
lath_excerpt lath_type_name(const lath_type *type);

/* Says that a column's type has no such `figure`, and names the cell that kept it as text, if one did. */
lath_status lath_fail_type(const lath_field *field, const char *figure, lath_error *err);

/* Reads a type as a nullable field with no name. Its children and time zone lie in `arena`. */
lath_status lath_type_parse(const char *name, lath_arena *arena, lath_field *out, lath_error *err);

#endif
