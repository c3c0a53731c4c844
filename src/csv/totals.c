/* Labelled rows cut the others into runs. There are totals if one of the last rows is the sum of all above
 * it, or if most runs have their sum in the labelled row below or above them. */
#include "csv/totals.h"

#include "csv/cells.h"
#include "csv/labels.h"
#include <inttypes.h>
#include <math.h>

/* A label that is commoner than this is an ordinary value, and not worth reading on for. */
enum { MOST_LABELS = 1000, MOST_BLANKS = 8 };
/* Fewer rows than this add up to a number by chance. */
enum { LEAST_ADDENDS = 2, LEAST_ABOVE_BLANK = 3 };

typedef struct amount {
    double value; /* NaN for no number */
    size_t places;
} amount;

enum { THIS_ROW, LAST_LABELLED, COMPARED_ROWS };
enum { ALL_ROWS, RUN, SUMS };

typedef struct column_sum {
    amount rows[COMPARED_ROWS];
    double sums[SUMS], magnitude, previous;
    uint64_t nonzero_count; /* among all rows */
} column_sum;

typedef struct adder {
    const lath_csv_table *table;
    lath_csv_rows rows;
    lath_csv_range range;
    column_sum *columns;
    uint64_t row_count, addends[SUMS], labels, blanks, runs, summed_runs;
    uint64_t labelled_line;
    uint64_t first_line, first_row; /* of the first row that holds totals */
    uint64_t grand_row;             /* the last that is the sum of all above; rows count from 1 */
    bool is_scattered;              /* totals stand above other rows */
} adder;

/* Returns whether the row has any. */
static bool read_numbers(adder *a, lath_csv_line row) {
    static const lath_type float_type = {.id = LATH_TYPE_FLOAT64};
    bool has_number = false, is_quoted;
    for (size_t i = 0; i < row.fields; i++) {
        const lath_csv_column *column = &a->table->columns[i];
        lath_bytes cell = lath_csv_take_field(&a->rows.slicer, row, i, &is_quoted);
        lath_csv_value value;
        double number;
        lath_csv_examine(cell, &column->rules, &value);
        bool is_number = lath_csv_convert(&value, &float_type, column->evidence.reading.spelling, &number) &&
                         isfinite(number) && !lath_csv_spells_null(&a->table->options, cell);
        a->columns[i].rows[THIS_ROW] = is_number ? (amount){number, value.number.places} : (amount){NAN, 0};
        has_number |= is_number;
    }
    return has_number;
}

/* A total of rounded amounts may be off by a few units of its last place, if that is a small part of it. */
static bool is_sum_of(amount total, const column_sum *c, size_t sum) {
    double rounding =
        total.places ? LATH_MIN(2.5 * pow(10, -(double)total.places), fabs(total.value) / 50) : 0;
    return fabs(c->sums[sum] - total.value) <= c->magnitude * 1e-9 + rounding;
}

/* Half of the numbers are enough, since such rows also hold means and shares. One that repeats the row above,
 * as a year does, has no say. Below a single row, which a year is also the sum of, all must agree. */
static bool holds_sums(const adder *a, size_t row, size_t sum, uint64_t least_nonzero) {
    size_t right = 0, wrong = 0;
    for (const column_sum *c = a->columns; c < a->columns + a->table->layout.columns; c++) {
        amount total = c->rows[row];
        if (isnan(total.value) || (total.value == 0 && c->sums[sum] == 0)) continue;
        if (is_sum_of(total, c, sum)) right += c->nonzero_count >= least_nonzero;
        else wrong += total.value != c->previous;
    }
    return right && wrong <= (a->addends[sum] < LEAST_ADDENDS ? 0 : right);
}

/* The less the label says, the more the numbers must. */
static bool holds_grand_total(const adder *a, lath_csv_label label) {
    uint64_t addends = a->addends[ALL_ROWS];
    if (label == LATH_LABEL_BLANK)
        return addends >= LEAST_ABOVE_BLANK && a->blanks <= MOST_BLANKS &&
               holds_sums(a, THIS_ROW, ALL_ROWS, LEAST_ADDENDS);
    return label && (label == LATH_LABEL_WORD || addends >= LEAST_ADDENDS) &&
           holds_sums(a, THIS_ROW, ALL_ROWS, 0);
}

static void add_to(adder *a, size_t sum) {
    a->addends[sum]++;
    for (column_sum *c = a->columns; c < a->columns + a->table->layout.columns; c++) {
        double value = c->rows[THIS_ROW].value;
        if (isnan(value)) continue;
        c->sums[sum] += value;
        if (sum != ALL_ROWS) continue;
        c->magnitude += fabs(value);
        c->nonzero_count += value != 0;
        c->previous = value;
    }
}

static void found_at(adder *a, uint64_t line) {
    if (a->first_line) return;
    a->first_line = line;
    a->first_row = a->row_count;
}

static void end_run(adder *a, bool is_summed_below) {
    if (a->addends[RUN] >= LEAST_ADDENDS) {
        bool is_summed_above = !is_summed_below && a->labelled_line && holds_sums(a, LAST_LABELLED, RUN, 0);
        if (is_summed_above) found_at(a, a->labelled_line);
        a->is_scattered |= is_summed_above;
        a->summed_runs += is_summed_below || is_summed_above;
        a->runs++;
    }
    a->addends[RUN] = 0;
    for (column_sum *c = a->columns; c < a->columns + a->table->layout.columns; c++) {
        c->sums[RUN] = 0;
        c->rows[LAST_LABELLED] = c->rows[THIS_ROW];
    }
}

static void take_row(adder *a, lath_csv_line row) {
    lath_csv_label label = lath_csv_label_of(&a->rows.slicer, row);
    bool has_words = label >= LATH_LABEL_PHRASE;
    a->row_count++;
    a->labels += has_words;
    a->blanks += label == LATH_LABEL_BLANK;
    if (!read_numbers(a, row)) return;
    bool is_grand = holds_grand_total(a, label);
    if (!is_grand && !has_words) {
        add_to(a, ALL_ROWS);
        add_to(a, RUN);
        return;
    }
    bool sums_run = holds_sums(a, THIS_ROW, RUN, 0);
    uint64_t line = a->table->data.line + lath_csv_rows_line_at(&a->rows, row.start);
    end_run(a, sums_run);
    a->labelled_line = line;
    a->is_scattered |= sums_run && !is_grand;
    if (is_grand) a->grand_row = a->row_count;
    if (is_grand || sums_run) found_at(a, line);
    else add_to(a, ALL_ROWS);
}

static lath_status take_rows(adder *a, bool expects_words, lath_error *err) {
    const lath_csv_layout *layout = &a->table->layout;
    if (!a->columns) return lath_fail_memory(err);
    LATH_TRY(lath_input_rewind(layout->input, err));
    lath_csv_range_reset(&a->range, a->table->data.offset, UINT64_MAX, true);
    lath_csv_rows_start(&a->rows, layout, &a->range);
    for (;;) {
        LATH_TRY(lath_csv_rows_next(&a->rows, err));
        if (!a->rows.count) break;
        for (size_t i = 0; i < a->rows.count; i++) {
            lath_csv_line row = lath_csv_row(&a->rows, i);
            if (lath_csv_has_values(&a->rows, row)) take_row(a, row);
            if (a->labels <= MOST_LABELS && (expects_words || a->blanks <= MOST_BLANKS)) continue;
            a->grand_row = 0;
            return LATH_OK;
        }
        lath_input_release(layout->input, a->rows.slicer.offset);
        a->range.rejects.size = 0;
    }
    end_run(a, false);
    return LATH_OK;
}

static lath_status fail_at_totals(const adder *a, lath_error *err) {
    uint64_t rows = a->row_count - a->first_row + 1, skipped = a->table->options.skip_last;
    const char *below = rows > 1 ? " with all below it" : "";
    /* The option would take real rows from the files that have no totals. */
    const char *caution = a->table->options.is_one_of_several ? ", if every file ends so" : "";
    lath_error remedy;
    if (a->is_scattered || rows > LATH_CSV_LAST_ROWS)
        lath_error_set(&remedy, "leave such rows out with --where, and then pass --keep-totals");
    else
        lath_error_set(&remedy, "to leave it out%s, pass --skip-last %" PRIu64 "%s; to keep it, %s", below,
                       rows + skipped, caution, skipped ? "--keep-totals" : "--skip-last 0");
    lath_csv_fault fault = {.status = LATH_CORRUPT, .line = a->first_line, .column = SIZE_MAX};
    lath_error_set(&fault.cause, "the row holds the totals of other rows, which would count twice\n  %s",
                   remedy.message);
    return lath_csv_report(&fault, &a->table->layout, 0, err);
}

uint64_t lath_csv_line_of_totals(const lath_csv_table *table, const lath_csv_tail *tail) {
    if (table->options.keep_totals || !tail->last_row_end) return 0;
    if (tail->labelled_rows) return tail->labelled_line;
    return table->starts_with_total ? table->data.line : 0;
}

lath_status lath_csv_refuse_totals(const lath_csv_table *table, const lath_csv_tail *tail, lath_error *err) {
    bool expects_words = lath_csv_line_of_totals(table, tail);
    /* A file that is sorted by its first column may end in many rows without one. */
    bool expects_blank = tail->blank_rows && tail->blank_rows != UINT8_MAX;
    if (table->options.keep_totals || (!expects_words && !expects_blank)) return LATH_OK;
    adder a = {.table = table, .columns = lath_alloc(table->layout.columns, sizeof *a.columns)};
    lath_status status = take_rows(&a, expects_words, err);
    bool ends_in_totals = a.grand_row && a.row_count - a.grand_row < LATH_CSV_LAST_ROWS;
    if (status == LATH_OK &&
        (ends_in_totals || (expects_words && a.summed_runs && 2 * a.summed_runs >= a.runs)))
        status = fail_at_totals(&a, err);
    lath_csv_rows_free(&a.rows);
    lath_buffer_free(&a.range.rejects);
    lath_free(a.columns);
    return status;
}
