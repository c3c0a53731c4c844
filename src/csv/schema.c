#include "csv/schema.h"

#include "column/select.h"
#include "csv/labels.h"
#include "text/cursor.h"
#include <inttypes.h>

static lath_excerpt witness_text(const lath_csv_witness *witness) {
    return lath_excerpt_bytes(witness->text, witness->size);
}

static bool is_mostly_digits(const lath_csv_witness *witness) {
    size_t digits = 0;
    for (size_t i = 0; i < witness->size; i++) digits += lath_is_digit(witness->text[i]);
    return 2 * digits > witness->size;
}

bool lath_csv_has_text_cause(const lath_csv_evidence *e) {
    return e->reading.type.id == LATH_TYPE_STRING && e->witness.exists && e->witness.problem &&
           (e->typed_cells || e->amount_cells || e->seen & LATH_SEEN_CODE || is_mostly_digits(&e->witness));
}

bool lath_csv_hides_order(const lath_csv_evidence *e) {
    const uint32_t codes = LATH_SEEN_CODE | LATH_SEEN_CODE_GROUPS | LATH_SEEN_ADDRESS;
    uint64_t words = lath_csv_has_one_filler(e) ? 0 : e->text_cells - e->amount_cells;
    return lath_csv_has_text_cause(e) && !(e->seen & codes) && e->typed_cells + e->amount_cells > words;
}

bool lath_csv_schemas_agree(const lath_field *before, const lath_field *after) {
    if (before->child_count != after->child_count) return false;
    for (size_t i = 0; i < after->child_count; i++)
        if (before->children[i].hides_order != after->children[i].hides_order) return false;
    return true;
}

const char *lath_csv_problem_of_word(lath_bytes text) {
    if (lath_csv_is_marked_amount(text))
        return "is not a plain number; export amounts without a unit, and with any minus in front";
    if (!lath_csv_label_of_cell(text)) return NULL;
    return "may label a row of totals; only if every input ends in one, pass --skip-last 1";
}

const char *lath_csv_text_problem(const lath_csv_evidence *e) {
    const char *problem = lath_csv_problem_of_word((lath_bytes){e->witness.text, e->witness.size});
    if (problem && e->seen & LATH_SEEN_TEXT) return problem;
    bool is_alone = e->reading.type.id == LATH_TYPE_STRING && !e->typed_cells && e->seen & LATH_SEEN_TEXT &&
                    !(e->seen & LATH_SEEN_CODE);
    if (is_alone) return "is not a plain number or date";
    return e->witness.problem ? e->witness.problem : e->reading.problem;
}

static lath_status describe_cause(lath_csv_table *table, const lath_csv_evidence *e, const char **out,
                                  lath_error *err) {
    if (!lath_csv_has_text_cause(e)) return LATH_OK;
    lath_error cause;
    lath_error_set(&cause, "\"%s\" on line %" PRIu64 " %s", witness_text(&e->witness).text, e->witness.line,
                   lath_csv_text_problem(e));
    *out = lath_arena_text(&table->arena, cause.message, strlen(cause.message));
    return *out ? LATH_OK : lath_fail_memory(err);
}

static lath_status make_fields(lath_csv_table *table, size_t count, const lath_field **out, lath_error *err) {
    lath_field *schema = lath_arena_alloc(&table->arena, count + 1, sizeof *schema);
    if (!schema) return lath_fail_memory(err);
    lath_field *fields = schema + 1;
    *schema = (lath_field){.name = "", .type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = count};
    for (size_t i = 0; i < count; i++) {
        const lath_csv_evidence *evidence = &table->columns[i].evidence;
        const lath_field *stated = table->columns[i].rules.stated_field;
        fields[i] = stated ? *stated : (lath_field){.type = evidence->reading.type, .nullable = true};
        fields[i].name = table->layout.names[i];
        fields[i].is_untyped = table->columns[i].is_final && !stated &&
                               !table->columns[i].rules.stated_type &&
                               evidence->reading.verdict == LATH_NO_VALUES;
        fields[i].hides_order = lath_csv_hides_order(evidence);
        LATH_TRY(describe_cause(table, evidence, &fields[i].text_cause, err));
    }
    *out = schema;
    return LATH_OK;
}

lath_status lath_csv_make_schema(lath_csv_table *table, const lath_field **out, lath_error *err) {
    /* A separator at the end of each line makes a column with neither name nor values. */
    size_t count = table->layout.columns;
    while (count > LATH_MAX(table->named_columns, 1) && !table->columns[count - 1].evidence.seen &&
           !table->columns[count - 1].rules.stated_type)
        count--;
    return make_fields(table, count, out, err);
}

lath_status lath_csv_state_types(lath_csv_table *table, lath_error *err) {
    const lath_field *schema;
    LATH_TRY(make_fields(table, table->layout.columns, &schema, err));
    lath_finder finder = {schema, .arena = &table->arena};
    for (size_t i = 0, index = SIZE_MAX; i < table->options.type_count; i++) {
        const lath_csv_stated_type *stated = &table->options.types[i];
        /* A schema file lists the columns in order, which spares a search for each. */
        if (table->options.is_one_of_several) {
            index = lath_find_alike(&finder, stated->column, index + 1);
            if (index == SIZE_MAX) continue;
        } else if ((index = lath_find_exact(&finder, stated->column, index + 1)) == SIZE_MAX) {
            lath_status status = lath_find_item(&finder, stated->column, &index, err);
            if (status != LATH_OK) lath_error_prefix(err, "%s: ", lath_input_name(table->layout.input));
            LATH_TRY(status);
        }
        lath_csv_rules *rules = &table->columns[index].rules;
        rules->stated_field = &stated->field;
        rules->stated_type = &stated->field.type;
        rules->stated = table->options.spelling;
        if (!rules->stated.date_order) rules->stated.date_order = stated->spelling.date_order;
        if (!rules->stated.decimal_mark) rules->stated.decimal_mark = stated->spelling.decimal_mark;
    }
    return LATH_OK;
}

void lath_csv_make_final(lath_csv_column *column) {
    lath_csv_reading *reading = &column->evidence.reading;
    column->is_final = true;
    if (reading->problem && !column->rules.stated_type)
        *reading =
            (lath_csv_reading){reading->verdict, .type.id = LATH_TYPE_STRING, .problem = reading->problem};
}

lath_status lath_csv_conclude(lath_csv_table *table, size_t index, lath_error *err) {
    lath_csv_column *column = &table->columns[index];
    const lath_csv_reading *reading = &column->evidence.reading;
    lath_csv_make_final(column);
    if (!reading->problem || !column->rules.stated_type) return LATH_OK;
    const lath_csv_witness *witness = &column->evidence.witness;
    lath_csv_fault fault = {.status = LATH_CORRUPT, .line = witness->line, .column = index};
    lath_error_set(&fault.cause, "\"%s\" %s", witness_text(witness).text, reading->problem);
    return lath_csv_report(&fault, &table->layout, 0, err);
}

lath_csv_spelling lath_csv_needed_spelling(const lath_csv_column *column) {
    lath_csv_spelling spelling = column->evidence.reading.spelling;
    if (spelling.decimal_mark == '.' && column->rules.delimiter == ',' &&
        !(column->evidence.seen & LATH_SEEN_GROUPS))
        spelling.decimal_mark = 0;
    return spelling;
}

void lath_csv_note_text_columns(const lath_csv_table *table, const lath_field *schema, const size_t *columns,
                                size_t count) {
    enum { MAX_NOTES = 20 };
    const char *file = lath_input_name(table->layout.input);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (columns[i] >= schema->child_count) continue;
        const lath_field *field = &schema->children[columns[i]];
        if (!field->text_cause ||
            !(field->hides_order || lath_csv_is_mostly_typed(&table->columns[columns[i]].evidence)) ||
            ++found > MAX_NOTES)
            continue;
        lath_note(&table->options.notes, "%s: column \"%s\" stays text, since %s", file,
                  lath_excerpt_of(field->name).text, field->text_cause);
    }
    if (found > MAX_NOTES)
        lath_note(&table->options.notes, "%s: %zu more columns stay text; `lath schema` gives the causes",
                  file, found - MAX_NOTES);
}
