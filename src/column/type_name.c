#include "column/type_name.h"

#include "base/ascii.h"
#include <stdio.h>

enum { MAX_DECIMAL128_DIGITS = 38, MAX_DECIMAL256_DIGITS = 76 };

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

static bool has_unit(lath_type_id id) { return id >= LATH_TYPE_TIME32 && id <= LATH_TYPE_DURATION; }

lath_excerpt lath_type_name(const lath_type *type) {
    size_t kind = 0;
    while (kinds[kind].id != type->id) kind++;
    const char *name = kinds[kind].name;
    char text[sizeof(lath_excerpt)];
    if (type->id == LATH_TYPE_DECIMAL128 || type->id == LATH_TYPE_DECIMAL256)
        (void)snprintf(text, sizeof text, "%s(%d,%d)", name, type->precision, type->scale);
    else if (type->id == LATH_TYPE_FIXED_BINARY)
        (void)snprintf(text, sizeof text, "%s(%d)", name, type->fixed_size);
    else if (type->id == LATH_TYPE_TIMESTAMP && type->time_zone)
        (void)snprintf(text, sizeof text, "%s[%s,%.64s]", name, unit_names[type->unit], type->time_zone);
    else if (has_unit(type->id)) (void)snprintf(text, sizeof text, "%s[%s]", name, unit_names[type->unit]);
    else return lath_excerpt_of(name);
    return lath_excerpt_of(text);
}

static lath_status append_text(lath_buffer *out, const char *text, lath_error *err) {
    return lath_buffer_append(out, text, strlen(text), err);
}

lath_status lath_type_name_append(const lath_field *field, lath_buffer *out, lath_error *err) {
    LATH_TRY(append_text(out, lath_type_name(&field->type).text, err));
    if (!lath_type_is_nested(&field->type)) return LATH_OK;
    const lath_field *parent = field->type.id == LATH_TYPE_MAP ? &field->children[0] : field;
    LATH_TRY(append_text(out, "<", err));
    for (size_t i = 0; i < parent->child_count; i++) {
        if (i > 0) LATH_TRY(append_text(out, ",", err));
        if (field->type.id == LATH_TYPE_STRUCT) {
            LATH_TRY(append_text(out, parent->children[i].name, err));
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
        if (!lath_ascii_take(&rest, kinds[i].name) || (*rest && !strchr(" ([", *rest))) continue;
        *text = rest;
        type->id = kinds[i].id;
        return !lath_type_is_nested(type);
    }
    return false;
}

/* "(precision,scale)" or "(precision)". */
static bool take_digits(const char **text, lath_type *type) {
    uint64_t precision = 0, scale = 0;
    if (!take_mark(text, "(") || !lath_ascii_take_count(text, &precision)) return false;
    if (take_mark(text, ",") && !lath_ascii_take_count(text, &scale)) return false;
    if (precision < 1 || precision > MAX_DECIMAL256_DIGITS || scale > precision) return false;
    type->id = precision > MAX_DECIMAL128_DIGITS ? LATH_TYPE_DECIMAL256 : LATH_TYPE_DECIMAL128;
    type->precision = (int32_t)precision;
    type->scale = (int32_t)scale;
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

lath_status lath_type_parse(const char *name, lath_arena *arena, lath_type *out, lath_error *err) {
    const char *text = name + strspn(name, " ");
    lath_bytes zone = {0};
    *out = (lath_type){0};
    bool valid = take_kind(&text, out);
    if (valid && out->id == LATH_TYPE_DECIMAL128) valid = take_digits(&text, out);
    else if (valid && out->id == LATH_TYPE_BINARY) valid = take_size(&text, out);
    else if (valid && has_unit(out->id)) valid = take_unit(&text, out, &zone);
    if (!valid || text[strspn(text, " ")])
        return lath_fail(
            err, LATH_USAGE,
            "unknown type \"%s\"\n  types are written as in bool, int64, float64, decimal(38,2), "
            "date, time, timestamp, timestamp[ns,UTC] and string",
            lath_excerpt_of(name).text);
    if (!zone.size) return LATH_OK;
    out->time_zone = lath_arena_text(arena, zone.data, zone.size);
    return out->time_zone ? LATH_OK : lath_fail_memory(err);
}
