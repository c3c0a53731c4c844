#include "csv/open.h"

#include "csv/cuts.h"
#include "csv/header.h"
#include "csv/sample.h"
#include "csv/schema.h"
#include "csv/sizing.h"
#include "csv/totals.h"
#include <inttypes.h>

bool lath_csv_drop_empty_tail(lath_csv_table *table, const lath_csv_tail *tail) {
    if (!tail->empty_rows || table->options.keep_empty_rows) return false;
    table->layout.end = LATH_MAX(tail->last_row_end, table->data.offset);
    lath_note(&table->options.notes,
              "%s: dropped %" PRIu64 " empty row%s at the end; to keep them, pass --keep-empty-rows",
              lath_input_name(table->layout.input), tail->empty_rows, tail->empty_rows == 1 ? "" : "s");
    return true;
}

static void note_head(const lath_csv_table *table) {
    const char *file = lath_input_name(table->layout.input);
    uint64_t above = table->head.line - 1;
    if (table->skipped_titles)
        lath_note(&table->options.notes,
                  "%s: skipped %" PRIu64 " line%s above the header; to set their number, pass --skip N", file,
                  above, above == 1 ? "" : "s");
    if (!table->has_header && table->options.header == LATH_HEADER_DETECT)
        lath_note(&table->options.notes,
                  "%s: line %" PRIu64 " is read as data, not as names; if it is a header, pass --header",
                  file, table->head.line);
}

static lath_status read_start(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                              lath_error *err) {
    const lath_csv_options *options = &table->options;
    lath_csv_heads heads;
    LATH_TRY(lath_csv_find_dialect(table, &reader->rows.slicer, &heads, err));
    if (options->skip_last) {
        LATH_TRY(lath_csv_cut_last_lines(&table->layout, heads.first.offset, options->skip_last, err));
        LATH_TRY(lath_csv_find_dialect(table, &reader->rows.slicer, &heads, err));
    }
    table->is_sampled_whole = heads.is_empty;
    if (heads.is_empty) return LATH_OK;
    LATH_TRY(lath_csv_find_header(table, &heads, reader, piece, err));
    if (options->type_count) LATH_TRY(lath_csv_state_types(table, err));
    if (options->type_count || !table->has_header) LATH_TRY(lath_csv_sample(table, reader, piece, err));
    lath_csv_share_decimal_mark(table);
    note_head(table);
    lath_csv_size_slices(table, table->row_bytes);
    if (!piece->range.reached_input_end) {
        table->layout.labels_from = lath_csv_near_end(&table->layout);
        return lath_csv_hint_date_orders(table, reader, piece, err);
    }
    /* Rejected rows and headers after the last good row must still be met by the pass. */
    const lath_csv_range *range = &piece->range;
    if (range->rejects.size || range->tail.repeated_headers) return LATH_OK;
    bool drops_rows = lath_csv_drop_empty_tail(table, &range->tail);
    table->is_sampled_whole = !range->fault.status && !lath_csv_line_of_totals(table, &range->tail);
    table->sampled_rows = range->row_count - (drops_rows ? range->tail.empty_rows : 0);
    return LATH_OK;
}

lath_status lath_csv_table_open(lath_csv_table *table, lath_input *input, const lath_csv_options *options,
                                lath_error *err) {
    table->options = *options;
    table->layout =
        (lath_csv_layout){.input = input,
                          .slice_bytes = options->slice_bytes ? options->slice_bytes : LATH_CSV_SLICE,
                          .end = UINT64_MAX};
    if (options->skip_last) LATH_TRY(lath_input_make_seekable(input, err));
    lath_csv_reader reader = {0};
    lath_csv_piece piece = {0};
    lath_status status = read_start(table, &reader, &piece, err);
    lath_csv_reader_free(&reader);
    lath_csv_piece_free(&piece);
    return status;
}

void lath_csv_table_free(lath_csv_table *table) {
    lath_free(table->columns);
    lath_arena_free(&table->arena);
}

static lath_excerpt byte_name(const char *role, uint8_t byte) {
    lath_error name;
    if (byte == LATH_NO_BYTE) lath_error_set(&name, "no %s", role);
    else if (byte == '\t') lath_error_set(&name, "%s tab", role);
    else lath_error_set(&name, "%s '%c'", role, byte);
    return lath_excerpt_of(name.message);
}

lath_status lath_csv_describe_dialect(lath_csv_table *table, const char **out, lath_error *err) {
    const lath_split_rules *rules = &table->layout.rules;
    lath_error text;
    lath_error_set(&text, "%s%s, %s, %s on line %" PRIu64, byte_name("separator", rules->delimiter).text,
                   rules->spaced ? " and a space" : "", byte_name("quote", rules->quote).text,
                   table->has_header ? "header" : "no header, first row", LATH_MAX(table->head.line, 1));
    *out = lath_arena_text(&table->arena, text.message, strlen(text.message));
    return *out ? LATH_OK : lath_fail_memory(err);
}
