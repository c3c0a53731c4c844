/* Tables of any type, and of many more values than the input has bytes. */
#ifndef LATH_FUZZ_TABLES_H
#define LATH_FUZZ_TABLES_H

#include "fuzz.h"

/* Takes the rest of the input. The one to three columns are a, b and c. The caller frees it. */
lath_table *draw_table(lath_cursor *c);

typedef struct csv_copy {
    lath_buffer text;
    memory_file schema;
} csv_copy;

/* Writes the table as "csv" or "tsv", and returns a trial that reads `copy` with the table's types. */
trial as_csv(const lath_table *table, const char *format, csv_copy *copy);
void csv_copy_free(csv_copy *copy);

#endif
