/* A column of a stated type, nested ones too: the kernels give what the general parsers do, and what lath
 * prints of the column reads back the same. */
#include "fuzz.h"
#include "text/parse_number.h"
#include "text/parse_temporal.h"

#include "column/type_name.h"

static const char *const types[] = {
    "1=int64",
    "1=float64",
    "1=decimal(18,4)",
    "1=decimal(38,10)",
    "1=date",
    "1=time[us]",
    "1=timestamp[us]",
    "1=timestamp[ns,UTC]",
    "1=bool",
    "1=int8",
    "1=uint64",
    "1=float32",
    "1=float16",
    "1=decimal(70,3)",
    "1=time[s]",
    "1=timestamp[s]",
    "1=duration[ms]",
    "1=binary",
    "1=binary(16)",
    "1=list<list<float64>>",
    "1=map<string,list<date>>",
    "1=map<int32,binary>",
    "1=struct<a:int64,b:list<string>,c:struct<d:bool>>",
};

/* False if no general parser is compared for the type. Otherwise the text must fit. */
static bool parse_generally(lath_bytes text, const lath_type *type, uint8_t mark, int64_t out[4]) {
    lath_number number;
    lath_temporal temporal;
    size_t width = lath_type_width(type);
    bool fits;
    if (type->id >= LATH_TYPE_FLOAT16 && type->id <= LATH_TYPE_FLOAT64)
        fits = lath_number_read(text, mark, &number) && lath_number_to_float(&number, out, width);
    else if (type->id >= LATH_TYPE_INT8 && type->id <= LATH_TYPE_DECIMAL256)
        fits = lath_number_read(text, mark, &number) &&
               lath_number_to_fixed(&number, type->scale, 76, out, 4 * sizeof *out);
    else if (type->id >= LATH_TYPE_DATE && type->id <= LATH_TYPE_TIMESTAMP) {
        /* Only a column may spell a date as 20190623. */
        if (lath_number_read(text, mark, &number)) return false;
        fits = lath_temporal_read(text, &temporal) && lath_temporal_to_ticks(&temporal, type, out);
    } else return false;
    REQUIRE(fits, "\"%s\" was taken as %s", lath_excerpt_bytes(text.data, text.size).text,
            lath_type_name(type).text);
    return true;
}

static void check_values(const lath_table *table, lath_bytes lines, uint8_t mark) {
    lath_arena arena = {0};
    lath_field field;
    MUST(lath_type_parse(lath_table_column_type(table, 0), &arena, &field, &err));
    size_t width = lath_type_width(&field.type);
    lath_cursor c = lath_cursor_on(lines);
    for (size_t row = 0; width && row < lath_table_row_count(table); row++) {
        lath_bytes text = lath_trim(draw_until(&c, '\n'));
        int64_t got[4], wanted[4];
        bool is_valid;
        MUST(lath_table_get_values(table, "1", row, 1, got, width, &is_valid, &err));
        if (is_valid && parse_generally(text, &field.type, mark, wanted))
            REQUIRE(!memcmp(got, wanted, width), "\"%s\" has another value in a column",
                    lath_excerpt_bytes(text.data, text.size).text);
    }
    lath_arena_free(&arena);
}

static void check_printing(const lath_table *table, const char *type) {
    lath_buffer text = {0};
    outcome held = trial_read((trial){.table = table});
    outcome written = trial_write((trial){.table = table}, "csv", &text);
    REQUIRE(!written.status, "%s", written.error.message);
    trial again = {.input = bytes_in(&text)};
    trial_set(&again, "header", NULL);
    trial_set(&again, "decimal", ".");
    trial_set(&again, "type", type);
    outcome read = trial_read(again);
    require_same_table(&held, &read, "printed as CSV");
    lath_buffer_free(&text);
}

void fuzz(lath_cursor input) {
    const char *type = DRAW_FROM(&input, types);
    uint8_t choice = draw_byte(&input);
    const char *mark = choice & 1 ? "," : ".";
    lath_bytes lines = draw_rest(&input);
    if (memchr(lines.data, '\r', lines.size)) return; /* so that row i is line i */
    lath_buffer file = {0};
    append(&file, lath_bytes_of("x\n"));
    append(&file, lines);
    trial t = {.input = bytes_in(&file),
               .option_count = 7,
               .options = {{"header", NULL},
                           {"skip", "0"},
                           {"delimiter", "|"},
                           {"quote", "none"},
                           {"date-order", "dmy"},
                           {"decimal", mark},
                           {"type", type}}};
    lath_table *table = trial_table(t);
    if (table && choice & 2) check_printing(table, type);
    else if (table && !memchr(lines.data, '|', lines.size)) check_values(table, lines, (uint8_t)*mark);
    lath_table_free(table);
    lath_buffer_free(&file);
}
