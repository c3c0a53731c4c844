#include "csv/header.h"

#include "column/names.h"
#include "csv/cells.h"
#include "csv/repeats.h"
#include "csv/sample.h"
#include "text/cursor.h"

typedef struct first_cell {
    lath_bytes text;
    bool is_quoted_by_choice;
    /* Of the first cell below it that is not empty. */
    bool has_cell_below, is_above_unquoted, is_above_year;
} first_cell;

/* The row at one of the heads. */
typedef struct candidate {
    first_cell *cells;
    lath_arena arena;
} candidate;

typedef enum role { ROLE_DATA, ROLE_UNKNOWN, ROLE_NAMES } role;

static int year_in(lath_bytes text) {
    lath_cursor c = lath_cursor_on(text);
    if (text.size != 4 || lath_take_digits(&c) != 4) return 0;
    int year = 0;
    for (size_t i = 0; i < 4; i++) year = year * 10 + (text.data[i] - '0');
    return year >= 1800 && year <= 2200 ? year : 0;
}

static void look_below(const lath_csv_slicer *s, lath_csv_line first, first_cell *cells) {
    lath_csv_line line = first;
    for (size_t n = 1, found = 0; n < s->split.line_count && found < first.fields; n++) {
        line = lath_csv_next_line(s, line);
        for (size_t i = 0; line.fields == first.fields && i < line.fields; i++) {
            if (cells[i].has_cell_below) continue;
            bool is_quoted;
            lath_bytes text = lath_csv_take_field(s, line, i, &is_quoted);
            cells[i].has_cell_below = text.size > 0;
            found += text.size > 0;
            cells[i].is_above_unquoted = text.size && !is_quoted;
            cells[i].is_above_year = year_in(text);
        }
    }
}

static lath_status copy_cells(const lath_csv_slicer *s, lath_csv_line line, candidate *row, lath_error *err) {
    row->cells = lath_arena_alloc(&row->arena, line.fields, sizeof *row->cells);
    if (!row->cells) return lath_fail_memory(err);
    for (size_t i = 0; i < line.fields; i++) {
        first_cell *cell = &row->cells[i];
        bool is_quoted;
        lath_bytes text = lath_trim(lath_csv_take_field(s, line, i, &is_quoted));
        /* Excel quotes 1,200 too, because it must. */
        cell->is_quoted_by_choice = is_quoted && !memchr(text.data, s->layout.rules.delimiter, text.size);
        cell->text =
            (lath_bytes){(const uint8_t *)lath_arena_text(&row->arena, text.data, text.size), text.size};
        if (!cell->text.data) return lath_fail_memory(err);
    }
    look_below(s, line, row->cells);
    return LATH_OK;
}

static uint32_t kind_of_cell(const lath_csv_table *table, size_t column, lath_bytes text) {
    lath_csv_value value;
    lath_csv_examine(text, &table->columns[column].rules, &value);
    if (value.seen == LATH_SEEN_NULL_WORD || lath_csv_spells_null(&table->options, text)) return 0;
    return value.seen & LATH_SEEN_CODE ? LATH_SEEN_NUMBER : value.seen & (LATH_SEEN_KINDS | LATH_SEEN_TEXT);
}

/* A quoted number above bare ones is how lath and R write such a name. */
static bool is_quoted_as_name(const first_cell *cell) {
    return cell->is_quoted_by_choice && cell->is_above_unquoted;
}

/* A single column's name may well be a value too, and so may names like the 0,1,2 of pandas. */
static bool has_telling_repeats(const lath_csv_table *table, const candidate *row) {
    for (size_t i = 0; table->layout.columns > 1 && i < table->layout.columns; i++)
        if (!(kind_of_cell(table, i, row->cells[i].text) & LATH_SEEN_KINDS) ||
            is_quoted_as_name(&row->cells[i]))
            return true;
    return false;
}

/* Reads the row at `head`, and makes the table's columns those of the rows below it. */
static lath_status read_candidate(lath_csv_table *table, lath_csv_slicer *s, lath_csv_place head,
                                  candidate *row, lath_error *err) {
    lath_csv_layout layout = table->layout;
    layout.slice_bytes = LATH_CSV_SLICE;
    lath_csv_slicer_seek(s, &layout, head.offset, head.offset);
    LATH_TRY(lath_csv_slicer_split(s, LATH_CSV_MAX_ROW, err));
    lath_csv_fault fault = {.column = SIZE_MAX};
    lath_csv_line line = s->split.line_count ? lath_csv_next_line(s, (lath_csv_line){0}) : (lath_csv_line){0};
    if (!line.fields) lath_csv_slicer_explain(s, &fault);
    else fault.status = lath_check_column_count(line.fields, &fault.cause);
    if (fault.status) return lath_csv_report(&fault, &layout, head.line, err);

    table->head = head;
    table->data = (lath_csv_place){head.offset + line.next,
                                   head.line + lath_splitter()->count_lines(s->text, line.next)};
    table->layout.columns = line.fields;
    table->layout.header = lath_csv_print_of(s, line);
    lath_free(table->columns);
    table->columns = lath_alloc(line.fields, sizeof *table->columns);
    if (!table->columns) return lath_fail_memory(err);
    uint8_t delimiter = layout.rules.delimiter == LATH_NO_BYTE ? '\t' : layout.rules.delimiter;
    for (size_t i = 0; i < line.fields; i++)
        table->columns[i].rules = (lath_csv_rules){.stated = table->options.spelling, .delimiter = delimiter};
    LATH_TRY(copy_cells(s, line, row, err));
    if (!has_telling_repeats(table, row)) table->layout.header = (lath_csv_header_print){0};
    return LATH_OK;
}

/* One dirty cell far below must not turn a row of data into names. */
static uint32_t kinds_of_column(const lath_csv_evidence *e) {
    if (e->seen & LATH_SEEN_CODE && !(e->seen & LATH_SEEN_TEXT)) return LATH_SEEN_NUMBER;
    return e->reading.verdict != LATH_MISFIT || lath_csv_is_mostly_typed(e) ? e->seen & LATH_SEEN_KINDS : 0;
}

static role role_of_only_row(const lath_csv_table *table, const candidate *row) {
    for (size_t i = 0; i < table->layout.columns; i++)
        if (kind_of_cell(table, i, row->cells[i].text) & (LATH_SEEN_NUMBER | LATH_SEEN_DATE))
            return ROLE_DATA;
    return ROLE_UNKNOWN;
}

/* Two or more years that rise, or fall by one as in accounts, above values that are not years themselves. */
static bool has_years_as_names(const lath_csv_table *table, const candidate *row) {
    int last = 0, count = 0;
    bool rise = true, fall = true, all_above_years = true;
    for (size_t i = 0; i < table->layout.columns; i++) {
        if (!kinds_of_column(&table->columns[i].evidence) || !row->cells[i].text.size) continue;
        int year = year_in(row->cells[i].text);
        if (!year) return false;
        rise &= year > last;
        fall &= !last || year == last - 1;
        last = year;
        count++;
        all_above_years &= row->cells[i].is_above_year;
    }
    return count >= 2 && (rise || fall) && !all_above_years;
}

/* pandas and R leave the name of the first column, their index, empty. */
static bool names_all_but_index(const lath_csv_table *table, const candidate *row) {
    for (size_t i = 1; i < table->layout.columns; i++)
        if (kind_of_cell(table, i, row->cells[i].text) != LATH_SEEN_TEXT) return false;
    return !row->cells[0].text.size && table->layout.columns > 1;
}

/* Above numbers, "?" is no name. Nor is "unknown", if it is also the first odd cell among them. */
static bool stands_for_no_value(lath_bytes text, const lath_csv_witness *odd) {
    return lath_is_word(text, "?") || lath_is_word(text, "-") || lath_is_word(text, "--") ||
           lath_is_word(text, ".") || lath_bytes_equal(text, (lath_bytes){odd->text, odd->size});
}

static role role_above_rows(const lath_csv_table *table, const candidate *row) {
    bool has_typed_column = false, has_value = false, has_stand_in = false;
    for (size_t i = 0; i < table->layout.columns; i++) {
        const first_cell *cell = &row->cells[i];
        const lath_csv_evidence *below = &table->columns[i].evidence;
        uint32_t kinds = kinds_of_column(below), kind = kind_of_cell(table, i, cell->text);
        has_typed_column |= kinds != 0;
        if (!kinds || !kind) continue;
        if (kind == LATH_SEEN_TEXT && stands_for_no_value(cell->text, &below->witness)) has_stand_in = true;
        else if (!(kind & kinds) || is_quoted_as_name(cell)) return ROLE_NAMES;
        else has_value = true;
    }
    if (!has_typed_column) return ROLE_UNKNOWN;
    if (has_stand_in && !has_value) return ROLE_NAMES;
    return has_years_as_names(table, row) || names_all_but_index(table, row) ? ROLE_NAMES : ROLE_DATA;
}

static bool matches_schema(const lath_csv_table *table, const candidate *row) {
    if (table->options.type_count < table->layout.columns) return false;
    for (size_t i = 0; i < table->layout.columns; i++) {
        const lath_csv_stated_type *stated = &table->options.types[i];
        if (!stated->is_from_schema || strcmp(stated->column, (const char *)row->cells[i].text.data) != 0)
            return false;
    }
    return true;
}

static lath_status try_head(lath_csv_table *table, lath_csv_place head, lath_csv_reader *reader,
                            lath_csv_piece *piece, candidate *row, role *found, lath_error *err) {
    lath_arena_free(&row->arena);
    LATH_TRY(read_candidate(table, &reader->rows.slicer, head, row, err));
    LATH_TRY(lath_csv_sample(table, reader, piece, err));
    if (matches_schema(table, row)) *found = ROLE_NAMES;
    else *found = piece->range.tail.last_row_end ? role_above_rows(table, row) : role_of_only_row(table, row);
    return LATH_OK;
}

static lath_status choose_head(lath_csv_table *table, const lath_csv_heads *heads, lath_csv_reader *reader,
                               lath_csv_piece *piece, candidate *row, role *found, lath_error *err) {
    table->skipped_titles = true;
    if (heads->below_titles.offset) {
        LATH_TRY(try_head(table, heads->below_titles, reader, piece, row, found, err));
        if (*found == ROLE_NAMES || (*found == ROLE_UNKNOWN && !heads->titles_could_be_rows)) return LATH_OK;
    }
    /* What looked like a title may be a header with few names, or one that starts with #. */
    if (heads->last_title.offset) {
        LATH_TRY(try_head(table, heads->last_title, reader, piece, row, found, err));
        if (*found == ROLE_NAMES) return LATH_OK;
    }
    table->skipped_titles = false;
    return try_head(table, heads->first, reader, piece, row, found, err);
}

static lath_status take_names(lath_csv_table *table, candidate *row, lath_error *err) {
    size_t count = table->layout.columns;
    const char **names = lath_arena_alloc(&table->arena, count, sizeof *names);
    if (!names) return lath_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        names[i] = table->has_header ? (const char *)row->cells[i].text.data : "";
        if (table->has_header && strlen(names[i]) < row->cells[i].text.size)
            return lath_fail(err, LATH_CORRUPT, "%s: the name \"%s\" holds a zero byte",
                             lath_input_name(table->layout.input),
                             lath_excerpt_bytes(names[i], row->cells[i].text.size).text);
        if (*names[i]) table->named_columns = i + 1;
    }
    LATH_TRY(lath_make_names_distinct(names, count, &table->arena, err));
    table->layout.names = names;
    return LATH_OK;
}

lath_status lath_csv_find_header(lath_csv_table *table, const lath_csv_heads *heads, lath_csv_reader *reader,
                                 lath_csv_piece *piece, lath_error *err) {
    candidate row = {0};
    role found;
    lath_status status = choose_head(table, heads, reader, piece, &row, &found, err);
    if (status == LATH_OK) {
        table->has_header =
            table->options.header ? table->options.header == LATH_HEADER_PRESENT : found != ROLE_DATA;
        table->layout.header.may_be_data = found == ROLE_UNKNOWN && !table->options.header;
        table->layout.header.is_below_titles =
            (table->skipped_titles || heads->has_preamble) && !table->options.header;
        if (!table->has_header) {
            table->data = table->head;
            table->layout.header = (lath_csv_header_print){0};
        }
        status = take_names(table, &row, err);
    }
    lath_arena_free(&row.arena);
    return status;
}
