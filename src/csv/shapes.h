/* The first lines of an input as one separator splits them. */
#ifndef LATH_CSV_SHAPES_H
#define LATH_CSV_SHAPES_H

#include "csv/table.h"

enum { LATH_CSV_MAX_SHAPES = 256 };

/* A line that is neither blank nor a stated comment. */
typedef struct lath_csv_shape {
    lath_csv_place place;
    size_t fields, filled; /* no fields if it cannot be split */
    uint64_t numeric;      /* a bit for each of the first 64 fields that starts like a number */
    bool follows_blank;
    bool has_space, lacks_space; /* after some separator; no space is needed before a quote or nothing */
    bool is_remark;              /* "#id" may be a name; "# by the yard" is not */
    bool is_label;               /* "Exported:,today" */
    bool cuts_numbers;           /* "rye;4,75": commas only between digits, beside another separator */
} lath_csv_shape;

typedef struct lath_csv_shapes {
    lath_split_rules rules;
    lath_csv_shape lines[LATH_CSV_MAX_SHAPES];
    size_t count, odd_quotes; /* stray, unclosed or followed by text */
    bool after_blank;
    size_t width, matching; /* the usual number of fields, if over 1, and the lines that have it */
} lath_csv_shapes;

lath_status lath_csv_find_shapes(const lath_csv_table *table, lath_csv_slicer *s, lath_csv_place from,
                                 lath_split_rules rules, lath_csv_shapes *v, lath_error *err);

#endif
