/* The table's columns as the rest of lath, and the user, see them. */
#ifndef LATH_CSV_SCHEMA_H
#define LATH_CSV_SCHEMA_H

#include "csv/table.h"

/* Gives the columns that --type and --schema name their rules. */
lath_status lath_csv_state_types(lath_csv_table *table, lath_error *err);

/* What is still in doubt becomes text, unless the column has a stated type. */
void lath_csv_make_final(lath_csv_column *column);

/* Whether the evidence has a witness that kept a column of typed cells as text. */
bool lath_csv_has_text_cause(const lath_csv_evidence *evidence);

/* What to say after text that fits no type, yet does not stand for a null; NULL for any other. */
const char *lath_csv_problem_of_word(lath_bytes text);

/* What to say after that witness. */
const char *lath_csv_text_problem(const lath_csv_evidence *evidence);

/* As the field's member of that name. */
bool lath_csv_hides_order(const lath_csv_evidence *evidence);

/* Apart from its types, whether what was planned on one schema holds for the other. */
bool lath_csv_schemas_agree(const lath_field *before, const lath_field *after);

/* Makes a column final, its evidence being that of all rows. What is still in doubt becomes text, or with
 * a stated type an error. */
lath_status lath_csv_conclude(lath_csv_table *table, size_t index, lath_error *err);

/* The spelling that a column is read with, where its values need one. */
lath_csv_spelling lath_csv_needed_spelling(const lath_csv_column *column);

/* From the present readings, in the table's arena. */
lath_status lath_csv_make_schema(lath_csv_table *table, const lath_field **out, lath_error *err);

/* Names the cell that kept each of these columns as text, where most cells have a type. */
void lath_csv_note_text_columns(const lath_csv_table *table, const lath_field *schema, const size_t *columns,
                                size_t count);

#endif
