#include "csv/totals.h"

#include "csv/cells.h"
#include <math.h>

typedef struct column_sum {
    double sum, magnitude, last;
    size_t last_places;
    bool last_is_number;
} column_sum;

typedef struct adder {
    const lath_csv_table *table;
    lath_csv_rows rows;
    lath_csv_range range;
    lath_buffer spans;
    column_sum *sums;
} adder;

static void add_cell(column_sum *sum, const lath_csv_column *column, lath_bytes cell) {
    static const lath_type float_type = {.id = LATH_TYPE_FLOAT64};
    lath_csv_value value;
    double number;
    lath_csv_examine(cell, &column->rules, &value);
    sum->last_is_number =
        lath_csv_convert(&value, &float_type, column->evidence.reading.spelling, &number) && isfinite(number);
    if (!sum->last_is_number) return;
    sum->sum += number;
    sum->magnitude += fabs(number);
    sum->last = number;
    sum->last_places = value.number.places;
}

static lath_status add_slice(adder *a, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&a->spans, (a->rows.count + LATH_SPARE_CELLS) * sizeof(lath_span), err));
    lath_span *spans = (lath_span *)a->spans.data;
    for (size_t i = 0; i < a->table->layout.columns; i++) {
        const uint8_t *text = lath_csv_take_cells(&a->rows, i, &a->table->options, spans, NULL).cells.text;
        for (size_t row = 0; row < a->rows.count; row++)
            add_cell(&a->sums[i], &a->table->columns[i], lath_span_bytes(text, spans[row]));
    }
    return LATH_OK;
}

static lath_status add_rows(adder *a, const lath_csv_tail *tail, lath_error *err) {
    if (!a->sums) return lath_fail_memory(err);
    LATH_TRY(lath_input_rewind(a->table->layout.input, err));
    lath_csv_range_reset(&a->range, a->table->data.offset, tail->last_row + 1, true);
    lath_csv_rows_start(&a->rows, &a->table->layout, &a->range);
    for (;;) {
        LATH_TRY(lath_csv_rows_next(&a->rows, err));
        if (!a->rows.count) return LATH_OK;
        LATH_TRY(add_slice(a, err));
        lath_input_release(a->table->layout.input, a->rows.slicer.offset);
        a->range.rejects.size = 0;
    }
}

/* A total of rounded amounts may differ from their sum by a few units of its last place. */
static bool is_total(const column_sum *s) {
    double slack = s->magnitude * 1e-9 + (s->last_places ? 2.5 * pow(10, -(double)s->last_places) : 0);
    return fabs(s->sum - 2 * s->last) <= slack;
}

lath_status lath_csv_holds_totals(const lath_csv_table *table, const lath_csv_tail *tail, bool *holds,
                                  lath_error *err) {
    adder a = {.table = table, .sums = lath_alloc(table->layout.columns, sizeof *a.sums)};
    lath_status status = add_rows(&a, tail, err);
    size_t numbers = 0, totals = 0;
    for (size_t i = 0; status == LATH_OK && i < table->layout.columns; i++) {
        if (!a.sums[i].last_is_number || a.sums[i].magnitude == 0) continue;
        numbers++;
        totals += is_total(&a.sums[i]);
    }
    *holds = totals && 2 * totals >= numbers;
    lath_csv_rows_free(&a.rows);
    lath_buffer_free(&a.range.rejects);
    lath_buffer_free(&a.spans);
    lath_free(a.sums);
    return status;
}
