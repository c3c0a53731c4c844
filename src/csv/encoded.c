#include "csv/encoded.h"

#include "csv/value.h"
#include "text/parse_binary.h"
#include "text/parse_json.h"

typedef struct json_reader {
    lath_cursor c;
    uint8_t *token; /* room for the whole cell */
    lath_error *err;
} json_reader;

static lath_status require(bool condition) { return condition ? LATH_OK : LATH_CORRUPT; }

/* `out` may be the text itself. */
static lath_status append_binary(lath_builder *builder, lath_bytes text, uint8_t *out, lath_error *err) {
    size_t fixed = lath_type_width(&builder->field->type), size = lath_binary_read(text, fixed, out);
    if (builder->field->type.id == LATH_TYPE_BINARY) return lath_builder_append_text(builder, out, size, err);
    LATH_TRY(require(size == fixed));
    return lath_builder_append_values(builder, out, NULL, 1, err);
}

static lath_status read_scalar(json_reader *r, lath_builder *builder) {
    const lath_type *type = &builder->field->type;
    lath_bytes text = {r->token, 0};
    bool is_string;
    LATH_TRY(require(lath_json_take_scalar(&r->c, r->token, &text.size, &is_string)));
    if (type->id == LATH_TYPE_STRING) return lath_builder_append_text(builder, text.data, text.size, r->err);
    if (lath_csv_is_encoded(type)) return append_binary(builder, text, r->token, r->err);

    const lath_csv_rules rules = {.stated_type = type, .stated.decimal_mark = '.'};
    lath_csv_value value;
    uint8_t converted[LATH_CSV_MAX_VALUE];
    lath_csv_examine(text, &rules, &value);
    LATH_TRY(require(!(value.seen & LATH_SEEN_NUMERIC_DATE) &&
                     lath_csv_convert(&value, type, rules.stated, converted)));
    return lath_builder_append_values(builder, converted, NULL, 1, r->err);
}

static lath_status read_value(json_reader *r, lath_builder *builder);

/* Members mostly come in order, so the one at `*index` is tried first. */
static lath_status read_member(json_reader *r, lath_builder *builder, size_t *index) {
    size_t size;
    bool is_string;
    LATH_TRY(
        require(lath_json_take_scalar(&r->c, r->token, &size, &is_string) && lath_json_take(&r->c, ":")));
    LATH_TRY(require(!memchr(r->token, 0, size)));
    r->token[size] = 0;
    size_t found = lath_builder_find_member(builder, (const char *)r->token, *index);
    LATH_TRY(require(found != SIZE_MAX && builder->children[found].length == builder->length));
    *index = found + 1;
    return read_value(r, &builder->children[found]);
}

/* An entry of a map with text keys, which is written as an object's member. */
static lath_status read_entry(json_reader *r, lath_builder *entries) {
    LATH_TRY(read_scalar(r, &entries->children[0]));
    LATH_TRY(require(lath_json_take(&r->c, ":")));
    LATH_TRY(read_value(r, &entries->children[1]));
    return lath_builder_end_nested(entries, r->err);
}

static lath_status read_item(json_reader *r, lath_builder *builder, bool is_object, size_t *index) {
    if (builder->field->type.id == LATH_TYPE_STRUCT) return read_member(r, builder, index);
    return is_object ? read_entry(r, builder->children) : read_value(r, builder->children);
}

static lath_status append_null(json_reader *r, lath_builder *builder) {
    LATH_TRY(require(builder->field->nullable));
    return lath_builder_append_null(builder, r->err);
}

static lath_status read_nested(json_reader *r, lath_builder *builder) {
    const lath_field *field = builder->field;
    bool is_struct = field->type.id == LATH_TYPE_STRUCT, is_object = is_struct;
    if (field->type.id == LATH_TYPE_MAP)
        is_object = field->children[0].children[0].type.id == LATH_TYPE_STRING;
    LATH_TRY(require(lath_json_take(&r->c, is_object ? "{" : "[")));
    size_t index = 0;
    for (bool is_first = true; !lath_json_take(&r->c, is_object ? "}" : "]"); is_first = false) {
        LATH_TRY(require(is_first || lath_json_take(&r->c, ",")));
        LATH_TRY(read_item(r, builder, is_object, &index));
    }
    for (size_t i = 0; is_struct && i < field->child_count; i++)
        if (builder->children[i].length == builder->length) LATH_TRY(append_null(r, &builder->children[i]));
    return lath_builder_end_nested(builder, r->err);
}

/* It recurses only as deep as the type, which is limited. */
static lath_status read_value(json_reader *r, lath_builder *builder) {
    if (lath_json_take(&r->c, "null")) return append_null(r, builder);
    return lath_type_is_nested(&builder->field->type) ? read_nested(r, builder) : read_scalar(r, builder);
}

lath_status lath_csv_append_encoded(lath_builder *builder, lath_bytes cell, lath_buffer *scratch,
                                    lath_error *err) {
    LATH_TRY(lath_buffer_reserve(scratch, cell.size, err));
    if (!lath_type_is_nested(&builder->field->type)) return append_binary(builder, cell, scratch->data, err);
    json_reader r = {lath_cursor_on(cell), scratch->data, err};
    LATH_TRY(read_value(&r, builder));
    return require(lath_json_is_at_end(&r.c));
}
