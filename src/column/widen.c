#include "column/widen.h"

#include "column/finder.h"

static bool same_zone(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

bool lath_types_equal(const lath_type *a, const lath_type *b) {
    if (a->id != b->id) return false;
    if (lath_type_has_unit(a)) return a->unit == b->unit && same_zone(a->time_zone, b->time_zone);
    if (lath_type_is_decimal(a)) return a->precision == b->precision && a->scale == b->scale;
    return lath_type_width(a) == lath_type_width(b);
}

static int32_t whole_digits(const lath_type *type) {
    if (!lath_type_is_integer(type)) return type->precision - type->scale;
    switch (lath_type_width(type)) {
    case 1: return 3;
    case 2: return 5;
    case 4: return 10;
    default: return type->id == LATH_TYPE_INT64 ? 19 : 20;
    }
}

static bool widen_to_decimal(const lath_type *a, const lath_type *b, lath_type *out) {
    int32_t scale = LATH_MAX(a->scale, b->scale);
    int32_t precision = LATH_MAX(whole_digits(a), whole_digits(b)) + scale;
    *out = lath_decimal_type(precision, scale);
    return precision <= LATH_MAX_DECIMAL_DIGITS;
}

static bool widen_integers(const lath_type *a, const lath_type *b, lath_type *out) {
    *out = *b;
    if (lath_type_is_unsigned(a) || !lath_type_is_unsigned(b)) return true;
    if (b->id == LATH_TYPE_UINT64) return widen_to_decimal(a, b, out);
    lath_type_id holds_unsigned = b->id - LATH_TYPE_UINT8 + LATH_TYPE_INT16;
    out->id = LATH_MAX(a->id, holds_unsigned);
    return true;
}

static bool widen_times(const lath_type *a, const lath_type *b, lath_type *out) {
    *out = *b;
    if (a->id == LATH_TYPE_DATE) return b->id == LATH_TYPE_TIMESTAMP && !b->time_zone;
    out->unit = LATH_MAX(a->unit, b->unit);
    if (!same_zone(a->time_zone, b->time_zone)) out->time_zone = "UTC";
    return (a->id == b->id || b->id == LATH_TYPE_TIME64) && !a->time_zone == !b->time_zone;
}

/* False if flat types have none. */
static bool widen_type(const lath_type *a, const lath_type *b, lath_type *out) {
    if (a->id > b->id) return widen_type(b, a, out);
    *out = *b;
    if (a->id == LATH_TYPE_NULL || lath_types_equal(a, b)) return true;
    if (a->id == LATH_TYPE_BOOL) return false;
    if (lath_type_is_integer(b)) return widen_integers(a, b, out);
    if (lath_type_is_float(b)) {
        out->id = LATH_TYPE_FLOAT64;
        return true;
    }
    if (lath_type_is_decimal(b)) return !lath_type_is_float(a) && widen_to_decimal(a, b, out);
    if (lath_type_has_unit(b)) return a->id >= LATH_TYPE_DATE && widen_times(a, b, out);
    return lath_type_is_text(a) && lath_type_is_text(b);
}

typedef struct widening {
    lath_arena *arena;
    bool fits;
} widening;

static lath_status widen_field(widening *w, const lath_field *a, const lath_field *b, bool by_name,
                               lath_field *out, lath_error *err);

static lath_field nullable(lath_field field) {
    field.nullable = true;
    return field;
}

/* The parts of a list or a map are known by their place, since writers name them as they like. */
static lath_status widen_children(widening *w, const lath_field *a, const lath_field *b, bool by_name,
                                  lath_field *out, lath_error *err) {
    lath_field *children = lath_arena_alloc(w->arena, a->child_count + b->child_count, sizeof *children);
    size_t *others = lath_arena_alloc(w->arena, LATH_MAX(a->child_count, b->child_count), sizeof *others);
    if (!children || !others) return lath_fail_memory(err);
    if (by_name) lath_find_counterparts(a, b, others);
    out->children = children;
    for (size_t i = 0; i < a->child_count; i++) {
        size_t other = by_name ? others[i] : i;
        children[i] = nullable(a->children[i]);
        if (other < b->child_count)
            LATH_TRY(widen_field(w, &a->children[i], &b->children[other], a->type.id != LATH_TYPE_MAP,
                                 &children[i], err));
    }
    if (!by_name) return LATH_OK;
    lath_find_counterparts(b, a, others);
    for (size_t i = 0; i < b->child_count; i++)
        if (others[i] == SIZE_MAX) children[out->child_count++] = nullable(b->children[i]);
    return LATH_OK;
}

typedef struct extension {
    lath_bytes name, parameters; /* empty if they are absent */
} extension;

static extension extension_of(const lath_field *field) {
    extension found = {0};
    for (size_t i = 0; i < field->metadata_count; i++) {
        const lath_key_value *pair = &field->metadata[i];
        if (lath_bytes_are(pair->key, LATH_EXTENSION_NAME_KEY)) found.name = pair->value;
        else if (lath_names_extension(pair)) found.parameters = pair->value;
    }
    return found;
}

/* NULL at the end. */
static const lath_key_value *next_other_pair(const lath_field *field, size_t *index) {
    while (*index < field->metadata_count) {
        const lath_key_value *pair = &field->metadata[(*index)++];
        if (!lath_names_extension(pair)) return pair;
    }
    return NULL;
}

static bool same_other_metadata(const lath_field *a, const lath_field *b) {
    for (size_t i = 0, j = 0;;) {
        const lath_key_value *ours = next_other_pair(a, &i), *theirs = next_other_pair(b, &j);
        if (!ours || !theirs) return !ours && !theirs;
        if (!lath_bytes_equal(ours->key, theirs->key) || !lath_bytes_equal(ours->value, theirs->value))
            return false;
    }
}

/* Whether a's metadata is true of b too. Two extension types give the same stored value two meanings, as
 * periods of a month and of a day do, so they do not fit. */
static bool shares_metadata(widening *w, const lath_field *a, const lath_field *b) {
    extension ours = extension_of(a), theirs = extension_of(b);
    bool is_same =
        lath_bytes_equal(ours.name, theirs.name) && lath_bytes_equal(ours.parameters, theirs.parameters);
    w->fits &= is_same || !ours.name.size || !theirs.name.size;
    return is_same && lath_types_equal(&a->type, &b->type) && same_other_metadata(a, b);
}

static lath_status widen_field(widening *w, const lath_field *a, const lath_field *b, bool by_name,
                               lath_field *out, lath_error *err) {
    *out = a->type.id == LATH_TYPE_NULL ? *b : *a;
    out->name = a->name;
    out->nullable = a->nullable || b->nullable;
    if (a->type.id == LATH_TYPE_NULL || b->type.id == LATH_TYPE_NULL) return LATH_OK;
    w->fits &= widen_type(&a->type, &b->type, &out->type);
    if (!shares_metadata(w, a, b)) out->metadata_count = 0;
    if (!w->fits || !lath_type_is_nested(&a->type)) return LATH_OK;
    return widen_children(w, a, b, by_name && a->type.id == LATH_TYPE_STRUCT, out, err);
}

lath_status lath_field_widen(const lath_field *a, const lath_field *b, lath_arena *arena, lath_field *out,
                             bool *fits, lath_error *err) {
    widening w = {arena, true};
    lath_status status = widen_field(&w, a, b, true, out, err);
    *fits = w.fits;
    return status;
}
