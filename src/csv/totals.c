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
/* What the numbers of a row without a label must come to, by rarity_of(). */
enum { LEAST_RARITY = 100 };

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
    const lath_csv_tail *tail;
    lath_csv_rows rows;
    lath_csv_range range;
    column_sum *columns;
    uint64_t row_count, addends[SUMS], labels, blanks, runs, summed_runs;
    uint64_t labelled_line;
    uint64_t first_line, first_row; /* of the first row that holds totals */
    uint64_t grand_row;             /* the last that is the sum of all above; rows count from 1 */
    bool trusts_weak_labels;        /* no row with one has failed to be a sum */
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
static bool is_sum_of(amount total, const column_sum *c, size_t sum, bool may_round) {
    double rounding = may_round && total.places
                          ? LATH_MIN(2.5 * pow(10, -(double)total.places), fabs(total.value) / 50)
                          : 0;
    return fabs(c->sums[sum] - total.value) <= c->magnitude * 1e-9 + rounding;
}

/* Half of the numbers are enough, since such rows also hold means and shares. One that repeats the row above,
 * as a year does, has no say. Below a single row, which a year is also the sum of, all must agree. */
static bool holds_sums(const adder *a, size_t row, size_t sum, uint64_t least_nonzero) {
    size_t right = 0, wrong = 0;
    for (const column_sum *c = a->columns; c < a->columns + a->table->layout.columns; c++) {
        amount total = c->rows[row];
        if (isnan(total.value) || (total.value == 0 && c->sums[sum] == 0)) continue;
        if (is_sum_of(total, c, sum, true)) right += c->nonzero_count >= least_nonzero;
        else wrong += total.value != c->previous;
    }
    return right && wrong <= (a->addends[sum] < LEAST_ADDENDS ? 0 : right);
}

/* How unlikely it is that chance made the row's number the exact sum of all above; 1 if it is not that. A sum
 * of several amounts of one sign outgrows them, which is worth a digit. Any other stays among its addends, so
 * only its significant digits count. */
static double rarity_of(const column_sum *c) {
    amount total = c->rows[THIS_ROW];
    if (c->nonzero_count < LEAST_ADDENDS || !is_sum_of(total, c, ALL_ROWS, false)) return 1;
    double digits = LATH_MAX(rint(fabs(total.value) * pow(10, (double)total.places)), 1);
    if (c->nonzero_count >= LEAST_ABOVE_BLANK && fabs(c->sums[ALL_ROWS]) == c->magnitude) return 10 * digits;
    while (digits < 1e15 && (uint64_t)digits % 10 == 0) digits /= 10;
    return digits;
}

/* The less the label says, the more the numbers must. */
static bool holds_grand_total(const adder *a, lath_csv_label label) {
    uint64_t addends = a->addends[ALL_ROWS];
    if (label != LATH_LABEL_BLANK)
        return label && (label == LATH_LABEL_WORD || addends >= LEAST_ADDENDS) &&
               holds_sums(a, THIS_ROW, ALL_ROWS, 0);
    if (addends < LEAST_ABOVE_BLANK || a->blanks > MOST_BLANKS) return false;
    double rarity = 1;
    for (size_t i = 0; i < a->table->layout.columns; i++) rarity *= rarity_of(&a->columns[i]);
    return rarity >= LEAST_RARITY && holds_sums(a, THIS_ROW, ALL_ROWS, LEAST_ADDENDS);
}

/* Once a row with a weak label is no sum, such labels say no more than a blank. */
static lath_csv_label weigh_weak_label(adder *a) {
    a->trusts_weak_labels = a->trusts_weak_labels && (holds_sums(a, THIS_ROW, RUN, LEAST_ADDENDS) ||
                                                      holds_sums(a, THIS_ROW, ALL_ROWS, LEAST_ADDENDS));
    return a->trusts_weak_labels ? LATH_LABEL_PHRASE : LATH_LABEL_BLANK;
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
    bool has_number = read_numbers(a, row);
    if (label == LATH_LABEL_WEAK && has_number) label = weigh_weak_label(a);
    bool has_words = label >= LATH_LABEL_PHRASE;
    a->row_count++;
    a->labels += has_words;
    a->blanks += label == LATH_LABEL_BLANK;
    if (!has_number) return;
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

uint64_t lath_csv_near_end(const lath_csv_layout *layout) {
    enum { SLICES = 32 };
    uint64_t size, margin = (uint64_t)SLICES * layout->slice_bytes;
    if (!lath_input_stored_size(layout->input, &size) || !lath_input_size(layout->input, &size)) return 0;
    size = LATH_MIN(size, layout->end);
    return size - LATH_MIN(size, margin);
}

static lath_status start_reading(adder *a, lath_error *err) {
    lath_csv_layout layout = a->table->layout;
    layout.labels_from = 0;
    lath_csv_range_reset(&a->range, a->table->data.offset, UINT64_MAX, true);
    lath_csv_rows_start(&a->rows, &layout, &a->range);
    return lath_input_rewind(layout.input, err);
}

static lath_status read_slice(adder *a, lath_error *err) {
    LATH_TRY(lath_csv_rows_next(&a->rows, err));
    lath_input_release(a->table->layout.input, a->rows.slicer.offset);
    a->range.rejects.size = 0;
    return LATH_OK;
}

static void free_adder(adder *a) {
    lath_csv_rows_free(&a->rows);
    lath_buffer_free(&a->range.rejects);
    lath_free(a->columns);
}

static lath_status read_tail(adder *a, lath_csv_tail *tail, lath_error *err) {
    LATH_TRY(start_reading(a, err));
    do LATH_TRY(read_slice(a, err));
    while (a->rows.count);
    if (a->range.fault.status)
        return lath_csv_report(&a->range.fault, &a->table->layout, a->table->data.line, err);
    *tail = (lath_csv_tail){0};
    lath_csv_tail_append(tail, &a->range.tail, a->table->data.line);
    return LATH_OK;
}

lath_status lath_csv_complete_tail(const lath_csv_table *table, lath_csv_tail *tail, lath_error *err) {
    if (!tail->skipped_labels || tail->last_rows == LATH_CSV_LAST_ROWS || table->options.keep_totals)
        return LATH_OK;
    adder a = {.table = table};
    lath_status status = read_tail(&a, tail, err);
    free_adder(&a);
    return status;
}

uint64_t lath_csv_line_of_totals(const lath_csv_table *table, const lath_csv_tail *tail) {
    if (table->options.keep_totals || !tail->last_row_end) return 0;
    if (tail->labelled_rows) return tail->labelled_line;
    return table->starts_with_total ? table->data.line : 0;
}

static bool expects_words(const adder *a) {
    return lath_csv_line_of_totals(a->table, a->tail) || (a->tail->weak_rows && a->trusts_weak_labels);
}

static lath_status take_rows(adder *a, lath_error *err) {
    if (!a->columns) return lath_fail_memory(err);
    LATH_TRY(start_reading(a, err));
    for (;;) {
        LATH_TRY(read_slice(a, err));
        if (!a->rows.count) break;
        for (size_t i = 0; i < a->rows.count; i++) {
            lath_csv_line row = lath_csv_row(&a->rows, i);
            if (lath_csv_has_values(&a->rows, row)) take_row(a, row);
            if (a->labels <= MOST_LABELS && (expects_words(a) || a->blanks <= MOST_BLANKS)) continue;
            a->grand_row = 0;
            return LATH_OK;
        }
    }
    end_run(a, false);
    return LATH_OK;
}

/* The remedy that is safe wherever the totals stand. --skip-last reaches every file. */
static const char by_filter[] = "leave such rows out with --where, and add --keep-totals";

static lath_status fail_at_totals(const adder *a, lath_error *err) {
    const lath_csv_options *options = &a->table->options;
    uint64_t rows = a->row_count - a->first_row + 1, lines = rows + options->skip_last;
    const char *below = rows > 1 ? " with all below it" : "";
    lath_error remedy;
    if (a->is_scattered || rows > LATH_CSV_LAST_ROWS) lath_error_set(&remedy, "%s", by_filter);
    else if (options->is_one_of_several)
        lath_error_set(&remedy, "%s\n  only if every file ends so, --skip-last %" PRIu64 " drops the row%s",
                       by_filter, lines, below);
    else
        lath_error_set(&remedy, "to leave it out%s, pass --skip-last %" PRIu64 "; to keep it, %s\n  or %s",
                       below, lines, options->skip_last ? "--keep-totals" : "--skip-last 0", by_filter);
    lath_csv_fault fault = {.status = LATH_CORRUPT, .line = a->first_line, .column = SIZE_MAX};
    lath_error_set(&fault.cause, "the row holds the totals of other rows, which would count twice\n  %s",
                   remedy.message);
    return lath_csv_report(&fault, &a->table->layout, 0, err);
}

void lath_csv_note_totals(const lath_csv_table *table, const lath_csv_tail *tail) {
    uint64_t line = lath_csv_line_of_totals(table, tail);
    if (!line) return;
    lath_error remedy;
    if (tail->labelled_rows & 1 && !table->options.is_one_of_several)
        lath_error_set(&remedy, "to leave it out, pass --skip-last %" PRIu64, table->options.skip_last + 1);
    else lath_error_set(&remedy, "%s", by_filter);
    lath_note(&table->options.notes, "%s: line %" PRIu64 " looks like a row of totals, and is kept; %s",
              lath_input_name(table->layout.input), line, remedy.message);
}

lath_status lath_csv_refuse_totals(const lath_csv_table *table, const lath_csv_tail *tail, lath_error *err) {
    adder a = {.table = table, .tail = tail, .trusts_weak_labels = true};
    /* A file that is sorted by its first column may end in many rows without one. */
    bool expects_blank = tail->blank_rows && tail->blank_rows != UINT8_MAX;
    if (table->options.keep_totals || (!expects_words(&a) && !expects_blank)) return LATH_OK;
    a.columns = lath_alloc(table->layout.columns, sizeof *a.columns);
    lath_status status = take_rows(&a, err);
    bool ends_in_totals = a.grand_row && a.row_count - a.grand_row < LATH_CSV_LAST_ROWS;
    if (status == LATH_OK &&
        (ends_in_totals || (expects_words(&a) && a.summed_runs && 2 * a.summed_runs >= a.runs)))
        status = fail_at_totals(&a, err);
    free_adder(&a);
    return status;
}
