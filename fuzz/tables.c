#include "tables.h"

#include "api/table.h"
#include "base/varint.h"
#include "column/type_name.h"
#include "support/digest.h"
#include "support/random.h"

enum { MAX_COLUMNS = 3, MAX_ROWS = 5000, MAX_TEXT = 255 };

static const char *const types[] = {
    "int64",
    "int32",
    "float64",
    "string",
    "bool",
    "int8",
    "uint16",
    "uint32",
    "uint64",
    "float16",
    "float32",
    "decimal(9,2)",
    "decimal(18,0)",
    "decimal(38,38)",
    "decimal(70,3)",
    "date",
    "time[ms]",
    "time[ns]",
    "timestamp[ms]",
    "timestamp[ns,UTC]",
    "duration[us]",
    "binary",
    "binary(3)",
    "binary(16)",
    "null",
    "list<int64>",
    "list<string>",
    "list<list<bool>>",
    "map<string,float64>",
    "struct<a:int32,b:list<struct<c:string,d:float32>>>",
};

/* Makes a column's values from the input, which it goes through again and again. */
typedef struct spring {
    lath_bytes bytes;
    size_t at;
    uint8_t null_share; /* of 256 */
    uint8_t kept_bits;  /* of each number */
    enum { AS_GIVEN, RANDOM, RISING, IN_RUNS, PRICES, MANNERS } manner;
    uint64_t state;
} spring;

static uint8_t next_byte(spring *s) {
    if (s->manner == RANDOM || !s->bytes.size) return (uint8_t)random_word(&s->state);
    return s->bytes.data[s->at++ % s->bytes.size];
}

static int64_t next_number(spring *s) {
    if (s->manner == IN_RUNS && next_byte(s) % 16) return (int64_t)s->state;
    uint64_t bits = 0;
    for (size_t i = 0; i < s->kept_bits; i += 8) bits = bits << 8 | next_byte(s);
    int64_t number = lath_unzigzag(bits & lath_low_bits(s->kept_bits));
    if (s->manner == RISING) return (int64_t)(s->state += bits & lath_low_bits(s->kept_bits));
    if (s->manner == IN_RUNS) s->state = (uint64_t)number;
    return number;
}

/* Only values that the type allows. */
static void next_fixed(spring *s, const lath_type *type, lath_i128 value[2]) {
    value[0] = next_number(s);
    if (type->id == LATH_TYPE_BOOL) value[0] &= 1;
    if (type->id == LATH_TYPE_FLOAT64 && s->manner == PRICES)
        memcpy(value, &(double){(double)value[0] / 100}, sizeof(double));
    if (type->id == LATH_TYPE_TIME32 || type->id == LATH_TYPE_TIME64)
        value[0] = (uint64_t)value[0] % (uint64_t)(LATH_SECONDS_PER_DAY * lath_ticks_per_second(type->unit));
    if (type->precision > 18 && s->kept_bits > 32) value[0] *= next_number(s);
    if (type->precision && type->precision <= 18)
        value[0] %= type->precision == 9 ? 1000000000 : 1000000000000000000;
    value[1] = value[0] < 0 ? -1 : 0;
}

static void append_text(spring *s, lath_builder *b) {
    uint8_t text[MAX_TEXT];
    size_t size = next_byte(s) & lath_low_bits(s->kept_bits);
    for (size_t i = 0; i < size; i++) text[i] = next_byte(s);
    if (b->field->type.id == LATH_TYPE_STRING && !is_utf8((lath_bytes){text, size}))
        for (size_t i = 0; i < size; i++) text[i] &= 0x7F;
    MUST(lath_builder_append_text(b, text, size, &err));
}

static void append_value(spring *s, lath_builder *b) {
    const lath_field *field = b->field;
    if (field->type.id == LATH_TYPE_NULL ||
        (field->nullable && s->null_share && next_byte(s) <= s->null_share)) {
        MUST(lath_builder_append_null(b, &err));
    } else if (lath_type_is_text(&field->type)) {
        append_text(s, b);
    } else if (lath_type_is_nested(&field->type)) {
        size_t count = field->type.id == LATH_TYPE_STRUCT ? field->child_count : next_byte(s) % 4;
        for (size_t i = 0; i < count; i++) append_value(s, &b->children[i % field->child_count]);
        MUST(lath_builder_end_nested(b, &err));
    } else {
        lath_i128 value[2];
        next_fixed(s, &field->type, value);
        MUST(lath_builder_append_values(b, value, NULL, 1, &err));
    }
}

static lath_table *fill_table(const lath_field *schema, spring *springs, size_t rows) {
    lath_builder builder;
    MUST(lath_builder_init(&builder, schema, &err));
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < schema->child_count; i++) append_value(&springs[i], &builder.children[i]);
        MUST(lath_builder_end_nested(&builder, &err));
    }
    lath_block *block = NULL;
    lath_table *table;
    if (rows) MUST(lath_block_copy(&builder, &block, &err));
    MUST(lath_table_of_block(schema, block, &table, &err));
    lath_builder_free(&builder);
    return table;
}

lath_table *draw_table(lath_cursor *c) {
    static const char *const names[MAX_COLUMNS] = {"a", "b", "c"};
    size_t rows = draw_byte(c);
    if (rows >= 240) rows = MAX_ROWS >> rows % 4; /* seldom, since these are slow */
    lath_arena arena = {0};
    lath_field columns[MAX_COLUMNS];
    lath_field schema = {"", {.id = LATH_TYPE_STRUCT}, .children = columns};
    schema.child_count = 1 + draw_byte(c) % MAX_COLUMNS;
    spring springs[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < schema.child_count; i++) {
        MUST(lath_type_parse(DRAW_FROM(c, types), &arena, &columns[i], &err));
        columns[i].name = names[i];
        springs[i].null_share = draw_byte(c);
        springs[i].kept_bits = 1 + draw_byte(c) % 64;
        springs[i].manner = draw_byte(c) % MANNERS;
    }
    lath_bytes bytes = draw_rest(c);
    for (size_t i = 0; i < schema.child_count; i++) springs[i].bytes = bytes;
    lath_table *table = fill_table(&schema, springs, rows);
    lath_arena_free(&arena);
    return table;
}

trial as_csv(const lath_table *table, const char *format, csv_copy *copy) {
    lath_buffer schema = {0};
    copy->text = (lath_buffer){0};
    outcome written = trial_write((trial){.table = table}, format, &copy->text);
    outcome described = trial_write((trial){LATH_COMMAND_SCHEMA, .table = table}, "csv", &schema);
    REQUIRE(!written.status && !described.status, "%s%s", written.error.message, described.error.message);
    copy->schema = memory_file_open(bytes_in(&schema));
    lath_buffer_free(&schema);
    return trial_with((trial){.input = bytes_in(&copy->text)}, LATH_COMMAND_CAT, "schema", copy->schema.path);
}

void csv_copy_free(csv_copy *copy) {
    memory_file_close(&copy->schema);
    lath_buffer_free(&copy->text);
}
