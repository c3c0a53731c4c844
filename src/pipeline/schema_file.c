#include "pipeline/schema_file.h"

#include "base/ascii.h"
#include "base/file.h"
#include "column/select.h"
#include "column/type_name.h"
#include "pipeline/delivery.h"
#include "pipeline/job.h"

static const struct {
    const char *name;
    lath_csv_spelling spelling;
} spellings[] = {
    {"dmy", {.date_order = LATH_DAY_FIRST}},
    {"mdy", {.date_order = LATH_MONTH_FIRST}},
    {"decimal comma", {.decimal_mark = ','}},
    {"decimal point", {.decimal_mark = '.'}},
};

const char *lath_spelling_name(lath_csv_spelling spelling) {
    for (size_t i = 0; i < LATH_COUNT_OF(spellings); i++) {
        lath_csv_spelling named = spellings[i].spelling;
        if (named.date_order ? named.date_order == spelling.date_order
                             : named.decimal_mark == spelling.decimal_mark)
            return spellings[i].name;
    }
    return NULL;
}

static lath_status parse_spelling(const char *name, lath_csv_spelling *out, lath_error *err) {
    for (size_t i = 0; i < LATH_COUNT_OF(spellings); i++) {
        if (!lath_ascii_same(name, spellings[i].name)) continue;
        *out = spellings[i].spelling;
        return LATH_OK;
    }
    return lath_fail(err, LATH_USAGE,
                     "unknown spelling \"%s\"\n  it may be dmy, mdy, decimal comma or decimal point",
                     lath_excerpt_of(name).text);
}

enum { NAME, TYPE, SPELLING, FILE_COLUMNS };

/* The sink for the file's rows. One worker runs it. */
typedef struct file_reader {
    lath_sink base;
    lath_stated_types *stated;
    size_t positions[FILE_COLUMNS], column_count;
} file_reader;

static lath_status take_row(file_reader *reader, const lath_batch *batch, size_t row, lath_error *err) {
    lath_stated_types *stated = reader->stated;
    const char *cells[FILE_COLUMNS] = {"", "", ""};
    for (size_t i = 0; i < reader->column_count; i++) {
        if (!lath_column_is_valid(&batch->columns[i], row)) continue;
        lath_bytes text = lath_column_text(&batch->columns[i], row);
        if (!(cells[i] = lath_arena_text(&stated->arena, text.data, text.size))) return lath_fail_memory(err);
    }
    lath_csv_stated_type entry = {.column = cells[NAME], .is_from_schema = true};
    lath_status status = lath_type_parse(cells[TYPE], &stated->arena, &entry.field, err);
    if (status == LATH_OK && *cells[SPELLING]) status = parse_spelling(cells[SPELLING], &entry.spelling, err);
    if (status == LATH_OK) return lath_buffer_append(&stated->types, &entry, sizeof entry, err);
    lath_error_prefix(err, "%s, column \"%s\": ", stated->file_name.text, lath_excerpt_of(entry.column).text);
    return status;
}

static lath_status take_rows(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    (void)turn;
    for (size_t row = 0; row < batch->rows; row++) LATH_TRY(take_row((file_reader *)sink, batch, row, err));
    return LATH_OK;
}

static lath_status finish_rows(lath_sink *sink, lath_error *err) {
    (void)err;
    lath_stated_types *stated = ((file_reader *)sink)->stated;
    stated->from_file = LATH_ITEM_COUNT(stated->types, lath_csv_stated_type);
    return LATH_OK;
}

static void close_rows(lath_sink *sink) { (void)sink; }

static lath_status fail_header(const char *file_name, lath_error *err) {
    return lath_fail(err, LATH_USAGE,
                     "%s: a schema file is CSV with the columns \"name\" and \"type\"\n"
                     "  lath schema INPUT -o schema.csv writes one",
                     file_name);
}

static lath_status choose_columns(void *context, const lath_field *schema, lath_columns *out,
                                  lath_error *err) {
    file_reader *reader = context;
    if (lath_schema_find(schema, "name", &reader->positions[NAME], err) != LATH_OK ||
        lath_schema_find(schema, "type", &reader->positions[TYPE], err) != LATH_OK)
        return fail_header(reader->stated->file_name.text, err);
    bool has_spelling = lath_schema_find(schema, "spelling", &reader->positions[SPELLING], err) == LATH_OK;
    reader->column_count = has_spelling ? FILE_COLUMNS : SPELLING;
    *out = (lath_columns){reader->positions, reader->column_count};
    return LATH_OK;
}

static lath_status open_rows(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = take_rows, .finish = finish_rows, .close = close_rows};
    file_reader *reader = context;
    if (schema->children[schema->child_count - 1].type.id != LATH_TYPE_STRING)
        return lath_fail(err, LATH_USAGE, "%s: the spellings are not words", reader->stated->file_name.text);
    reader->stated->types.size = 0;
    reader->base.ops = &ops;
    *out = &reader->base;
    return LATH_OK;
}

/* Fills in `delivery`, whose members the caller closes. */
static lath_status read_file(const char *path, lath_delivery *delivery, lath_error *err) {
    static const lath_csv_stated_type text[] = {{.column = "name", .field.type.id = LATH_TYPE_STRING},
                                                {.column = "type", .field.type.id = LATH_TYPE_STRING}};
    static const lath_csv_options options = {
        .header = LATH_HEADER_PRESENT, .skip_stated = true, .types = text, .type_count = LATH_COUNT_OF(text)};
    LATH_TRY(lath_input_open(path, NULL, &delivery->input, err));
    lath_status status = lath_csv_open(delivery->input, &options, &delivery->source, err);
    if (status == LATH_USAGE) return fail_header(lath_input_name(delivery->input), err);
    LATH_TRY(status);
    LATH_TRY(lath_crew_open(1, &delivery->crew, err));
    lath_sink *finished = NULL;
    return lath_deliver(delivery, &finished, err);
}

lath_status lath_schema_file_read(const char *path, lath_stated_types *stated, lath_error *err) {
    stated->file_name = lath_excerpt_of(path);
    file_reader reader = {.stated = stated};
    lath_delivery delivery = {
        .purpose = LATH_SCAN_ROWS,
        .limit = LATH_NO_LIMIT,
        .arena = &stated->arena,
        .context = &reader,
        .choose = choose_columns,
        .open_sink = open_rows,
    };
    lath_status status = read_file(path, &delivery, err);
    if (delivery.source) delivery.source->ops->close(delivery.source);
    lath_crew_close(delivery.crew);
    lath_input_close(delivery.input);
    return status;
}

static lath_status match_names(const lath_stated_types *stated, const lath_field *schema, lath_arena *arena,
                               lath_error *err) {
    const lath_csv_stated_type *entries = LATH_ITEMS(stated->types, const lath_csv_stated_type);
    const char *file = stated->file_name.text;
    bool *listed = lath_arena_alloc(arena, schema->child_count, sizeof *listed);
    if (!listed) return lath_fail_memory(err);
    lath_finder finder = {schema, .arena = arena};
    for (size_t i = 0; i < stated->from_file; i++) {
        const char *name = entries[i].column;
        size_t position = lath_find_exact(&finder, name, i);
        if (position == SIZE_MAX)
            return lath_fail(err, LATH_CORRUPT, "has no column \"%s\", which %s lists",
                             lath_excerpt_of(name).text, file);
        if (listed[position])
            return lath_fail(err, LATH_USAGE, "its column \"%s\" is listed twice in %s",
                             lath_excerpt_of(name).text, file);
        listed[position] = true;
    }
    for (size_t i = 0; i < schema->child_count; i++)
        if (!listed[i])
            return lath_fail(err, LATH_CORRUPT, "has a column \"%s\", which %s does not list",
                             lath_excerpt_of(schema->children[i].name).text, file);
    return LATH_OK;
}

lath_status lath_schema_file_match(const lath_stated_types *stated, const lath_field *schema,
                                   const char *input_name, lath_error *err) {
    lath_arena arena = {0};
    lath_status status = match_names(stated, schema, &arena, err);
    lath_arena_free(&arena);
    return lath_blame(input_name, status, err);
}
