#include "column/type_name.h"

#include "base/ascii.h"
#include <stdio.h>

/* A type is printed with its first name here; the later ones are only read. */
static const struct {
    const char *name;
    lath_type_id id;
} kinds[] = {
    {"null", LATH_TYPE_NULL},
    {"bool", LATH_TYPE_BOOL},
    {"int8", LATH_TYPE_INT8},
    {"int16", LATH_TYPE_INT16},
    {"int32", LATH_TYPE_INT32},
    {"int64", LATH_TYPE_INT64},
    {"uint8", LATH_TYPE_UINT8},
    {"uint16", LATH_TYPE_UINT16},
    {"uint32", LATH_TYPE_UINT32},
    {"uint64", LATH_TYPE_UINT64},
    {"float16", LATH_TYPE_FLOAT16},
    {"float32", LATH_TYPE_FLOAT32},
    {"float64", LATH_TYPE_FLOAT64},
    {"decimal", LATH_TYPE_DECIMAL128},
    {"decimal", LATH_TYPE_DECIMAL256},
    {"date", LATH_TYPE_DATE},
    {"time", LATH_TYPE_TIME64},
    {"time", LATH_TYPE_TIME32},
    {"timestamp", LATH_TYPE_TIMESTAMP},
    {"duration", LATH_TYPE_DURATION},
    {"string", LATH_TYPE_STRING},
    {"binary", LATH_TYPE_BINARY},
    {"binary", LATH_TYPE_FIXED_BINARY},
    {"list", LATH_TYPE_LIST},
    {"map", LATH_TYPE_MAP},
    {"struct", LATH_TYPE_STRUCT},
    {"boolean", LATH_TYPE_BOOL},
    {"int", LATH_TYPE_INT64},
    {"integer", LATH_TYPE_INT64},
    {"bigint", LATH_TYPE_INT64},
    {"long", LATH_TYPE_INT64},
    {"float", LATH_TYPE_FLOAT64},
    {"double", LATH_TYPE_FLOAT64},
    {"numeric", LATH_TYPE_DECIMAL128},
    {"datetime", LATH_TYPE_TIMESTAMP},
    {"text", LATH_TYPE_STRING},
    {"str", LATH_TYPE_STRING},
    {"varchar", LATH_TYPE_STRING},
    {"utf8", LATH_TYPE_STRING},
};

static const char *const unit_names[] = {"s", "ms", "us", "ns"};

lath_excerpt lath_type_name(const lath_type *type) {
    size_t kind = 0;
    while (kinds[kind].id != type->id) kind++;
    const char *name = kinds[kind].name;
    char text[sizeof(lath_excerpt)];
    if (lath_type_is_decimal(type))
        (void)snprintf(text, sizeof text, "%s(%d,%d)", name, type->precision, type->scale);
    else if (type->id == LATH_TYPE_FIXED_BINARY)
        (void)snprintf(text, sizeof text, "%s(%d)", name, type->fixed_size);
    else if (type->id == LATH_TYPE_TIMESTAMP && type->time_zone)
        (void)snprintf(text, sizeof text, "%s[%s,%.64s]", name, unit_names[type->unit], type->time_zone);
    else if (lath_type_has_unit(type))
        (void)snprintf(text, sizeof text, "%s[%s]", name, unit_names[type->unit]);
    else return lath_excerpt_of(name);
    return lath_excerpt_of(text);
}

lath_status lath_fail_type(const lath_field *field, const char *figure, lath_error *err) {
    return lath_fail(err, LATH_USAGE, "cannot take the %s of column \"%s\", whose type is %s%s%s", figure,
                     lath_excerpt_of(field->name).text, lath_type_name(&field->type).text,
                     field->text_cause ? "\n  " : "", field->text_cause ? field->text_cause : "");
}

static lath_status append_text(lath_buffer *out, const char *text, lath_error *err) {
    return lath_buffer_append(out, text, strlen(text), err);
}

/* In quotes, with its own doubled, if it could be taken for punctuation. */
static lath_status append_member_name(lath_buffer *out, const char *name, lath_error *err) {
    if (!strpbrk(name, ":,<>\"") && *name != ' ') return append_text(out, name, err);
    LATH_TRY(append_text(out, "\"", err));
    for (; *name; name++) LATH_TRY(append_text(out, *name == '"' ? "\"\"" : (char[]){*name, 0}, err));
    return append_text(out, "\"", err);
}

lath_status lath_type_name_append(const lath_field *field, lath_buffer *out, lath_error *err) {
    LATH_TRY(append_text(out, lath_type_name(&field->type).text, err));
    if (!lath_type_is_nested(&field->type)) return LATH_OK;
    const lath_field *parent = field->type.id == LATH_TYPE_MAP ? &field->children[0] : field;
    LATH_TRY(append_text(out, "<", err));
    for (size_t i = 0; i < parent->child_count; i++) {
        if (i > 0) LATH_TRY(append_text(out, ",", err));
        if (field->type.id == LATH_TYPE_STRUCT) {
            LATH_TRY(append_member_name(out, parent->children[i].name, err));
            LATH_TRY(append_text(out, ":", err));
        }
        LATH_TRY(lath_type_name_append(&parent->children[i], out, err));
    }
    return append_text(out, ">", err);
}

/* Steps past punctuation and the spaces around it. */
static bool take_mark(const char **text, const char *mark) {
    *text += strspn(*text, " ");
    bool found = lath_ascii_take(text, mark);
    *text += strspn(*text, " ");
    return found;
}

static bool take_kind(const char **text, lath_type *type) {
    for (size_t i = 0; i < LATH_COUNT_OF(kinds); i++) {
        const char *rest = *text;
        if (!lath_ascii_take(&rest, kinds[i].name) || (*rest && !strchr(" ([<>,", *rest))) continue;
        *text = rest;
        type->id = kinds[i].id;
        return true;
    }
    return false;
}

/* "(precision,scale)" or "(precision)". */
static bool take_digits(const char **text, lath_type *type) {
    uint64_t precision = 0, scale = 0;
    if (!take_mark(text, "(") || !lath_ascii_take_count(text, &precision)) return false;
    if (take_mark(text, ",") && !lath_ascii_take_count(text, &scale)) return false;
    if (precision < 1 || precision > LATH_MAX_DECIMAL_DIGITS || scale > precision) return false;
    *type = lath_decimal_type((int32_t)precision, (int32_t)scale);
    return take_mark(text, ")");
}

/* "(size)", or nothing. */
static bool take_size(const char **text, lath_type *type) {
    uint64_t size = 0;
    if (!take_mark(text, "(")) return true;
    if (!lath_ascii_take_count(text, &size) || size < 1 || size > INT32_MAX) return false;
    type->id = LATH_TYPE_FIXED_BINARY;
    type->fixed_size = (int32_t)size;
    return take_mark(text, ")");
}

/* "[unit]", for a timestamp also "[unit,zone]", or nothing for microseconds. */
static bool take_unit(const char **text, lath_type *type, lath_bytes *zone) {
    type->unit = LATH_MICROSECONDS;
    if (!take_mark(text, "[")) return true;
    for (type->unit = LATH_SECONDS; !lath_ascii_take(text, unit_names[type->unit]); type->unit++)
        if (type->unit == LATH_NANOSECONDS) return false;
    if (type->id == LATH_TYPE_TIME64 && type->unit < LATH_MICROSECONDS) type->id = LATH_TYPE_TIME32;
    if (type->id == LATH_TYPE_TIMESTAMP && take_mark(text, ",")) {
        *zone = (lath_bytes){(const uint8_t *)*text, strcspn(*text, " ]")};
        *text += zone->size;
        if (!zone->size) return false;
    }
    return take_mark(text, "]");
}

typedef struct type_reader {
    const char *text;
    lath_arena *arena;
    lath_error *err;
} type_reader;

/* A malformed name is LATH_USAGE, whose message the outermost call writes. */
static lath_status require(bool condition) { return condition ? LATH_OK : LATH_USAGE; }

static lath_status take_member_name(type_reader *r, const char **out) {
    bool is_quoted = *r->text == '"';
    const char *start = r->text + is_quoted, *end = start;
    while (*(end += strcspn(end, is_quoted ? "\"" : ":")) == '"' && end[1] == '"') end += 2;
    LATH_TRY(require(*end));
    char *name = lath_arena_alloc(r->arena, (size_t)(end - start) + 1, 1);
    if (!(*out = name)) return lath_fail_memory(r->err);
    for (; start < end; start += is_quoted && *start == '"' ? 2 : 1) *name++ = *start;
    r->text = end + is_quoted;
    return require(take_mark(&r->text, ":"));
}

static lath_status take_field(type_reader *r, int depth, lath_field *out);

static lath_status take_children(type_reader *r, int depth, bool are_named, lath_buffer *children) {
    if (depth == LATH_MAX_DEPTH) return lath_fail_depth(r->err, LATH_UNSUPPORTED);
    LATH_TRY(require(take_mark(&r->text, "<")));
    do {
        lath_field child = {.name = "element", .nullable = true};
        if (are_named) LATH_TRY(take_member_name(r, &child.name));
        LATH_TRY(take_field(r, depth + 1, &child));
        LATH_TRY(lath_buffer_append(children, &child, sizeof child, r->err));
    } while (take_mark(&r->text, ","));
    return require(take_mark(&r->text, ">"));
}

static lath_status adopt_children(type_reader *r, const lath_buffer *children, lath_field *out) {
    size_t count = children->size / sizeof *out;
    lath_field *fields = lath_arena_alloc(r->arena, count + 1, sizeof *fields);
    if (!fields) return lath_fail_memory(r->err);
    out->children = memcpy(fields, children->data, children->size);
    out->child_count = count;
    if (out->type.id != LATH_TYPE_MAP) return require(count == 1 || out->type.id == LATH_TYPE_STRUCT);
    LATH_TRY(require(count == 2));
    fields[0].name = "key";
    fields[0].nullable = false;
    fields[1].name = "value";
    fields[2] =
        (lath_field){.name = "key_value", .type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = 2};
    out->children = &fields[2];
    out->child_count = 1;
    return LATH_OK;
}

static lath_status take_field(type_reader *r, int depth, lath_field *out) {
    lath_type *type = &out->type;
    lath_bytes zone = {0};
    LATH_TRY(require(take_kind(&r->text, type)));
    if (lath_type_is_nested(type)) {
        lath_buffer children = {0};
        lath_status status = take_children(r, depth, type->id == LATH_TYPE_STRUCT, &children);
        if (status == LATH_OK) status = adopt_children(r, &children, out);
        lath_buffer_free(&children);
        return status;
    }
    if (type->id == LATH_TYPE_DECIMAL128) return require(take_digits(&r->text, type));
    if (type->id == LATH_TYPE_BINARY) return require(take_size(&r->text, type));
    if (lath_type_has_unit(type)) LATH_TRY(require(take_unit(&r->text, type, &zone)));
    if (zone.size && !(type->time_zone = lath_arena_text(r->arena, zone.data, zone.size)))
        return lath_fail_memory(r->err);
    return LATH_OK;
}

lath_status lath_type_parse(const char *name, lath_arena *arena, lath_field *out, lath_error *err) {
    type_reader r = {name + strspn(name, " "), arena, err};
    *out = (lath_field){.name = "", .nullable = true};
    lath_status status = take_field(&r, 0, out);
    if (status == LATH_OK) status = require(!r.text[strspn(r.text, " ")]);
    if (status != LATH_USAGE) return status == LATH_UNSUPPORTED ? LATH_USAGE : status;
    return lath_fail(err, LATH_USAGE,
                     "unknown type \"%s\"\n  types are written as in bool, int64, float64, decimal(38,2), "
                     "date, time, timestamp, timestamp[ns,UTC] and string",
                     lath_excerpt_of(name).text);
}
