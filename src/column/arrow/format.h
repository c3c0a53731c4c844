/* The format strings of Arrow's C data interface. */
#ifndef LATH_COLUMN_ARROW_FORMAT_H
#define LATH_COLUMN_ARROW_FORMAT_H

#include "column/type.h"

/* In a Parquet file's metadata. */
#define LATH_ARROW_SCHEMA_KEY "ARROW:schema"

/* Arrow has several layouts for some of lath's types. */
typedef enum lath_layout {
    LATH_LAYOUT_OWN,
    LATH_LAYOUT_LARGE,      /* text or a list, with int64 offsets */
    LATH_LAYOUT_VIEW,       /* text in views of 16 bytes, or a list with int32 starts and sizes */
    LATH_LAYOUT_LARGE_VIEW, /* a list with int64 starts and sizes */
    LATH_LAYOUT_FIXED,      /* a list of `size` elements */
    LATH_LAYOUT_NARROW,     /* a decimal of `size` bytes */
    LATH_LAYOUT_DATE64,
    LATH_LAYOUT_DICTIONARY,
    LATH_LAYOUT_RUNS,
} lath_layout;

typedef struct lath_arrow_format {
    lath_type type;
    lath_layout layout;
    size_t size;
} lath_arrow_format;

/* False for a format that lath has no type for. A time zone points into `text`. */
bool lath_arrow_format_parse(const char *text, lath_arrow_format *out);

/* The format of a type in lath's own layout, in `arena`; or NULL. */
const char *lath_arrow_format_of(const lath_type *type, lath_arena *arena);

#endif
