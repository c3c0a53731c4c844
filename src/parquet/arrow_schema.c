#include "parquet/arrow_schema.h"

#include "column/arrow/format.h"
#include "kernels/utf8.h"
#include "parquet/annotation.h"
#include "parquet/arrow_message.h"

/* Looking names up is quadratic in a file made for that; past this many steps they are not found. */
enum { MAX_SEARCH_STEPS = 1 << 24 };

typedef struct context {
    size_t search_steps;
    const lath_pq_leaf *leaves; /* when reading */
    const uint64_t *distinct;   /* when writing */
    lath_arena *arena;
    lath_error *err;
} context;

static bool starts_with(lath_bytes bytes, lath_bytes start) {
    return bytes.size >= start.size && (!start.size || !memcmp(bytes.data, start.data, start.size));
}

/* Matching the old schema's fields, called hints, to the real ones */

static lath_arrow_type arrow_type_of(const lath_type *type) {
    static const lath_arrow_kind kinds[] = {
        [LATH_TYPE_NULL] = LATH_ARROW_NULL,     [LATH_TYPE_BOOL] = LATH_ARROW_BOOL,
        [LATH_TYPE_DATE] = LATH_ARROW_DATE,     [LATH_TYPE_STRING] = LATH_ARROW_UTF8,
        [LATH_TYPE_BINARY] = LATH_ARROW_BINARY, [LATH_TYPE_LIST] = LATH_ARROW_LIST,
        [LATH_TYPE_MAP] = LATH_ARROW_MAP,       [LATH_TYPE_STRUCT] = LATH_ARROW_STRUCT};
    lath_type_id id = type->id;
    int32_t bits = 8 * (int32_t)LATH_MIN(lath_type_width(type), 32), unit = (int32_t)type->unit;
    if (lath_type_is_integer(type))
        return (lath_arrow_type){LATH_ARROW_INT, .numbers = {bits, !lath_type_is_unsigned(type)}};
    switch (id) {
    case LATH_TYPE_FLOAT16:
    case LATH_TYPE_FLOAT32:
    case LATH_TYPE_FLOAT64: return (lath_arrow_type){LATH_ARROW_FLOAT, .numbers = {bits / 32}};
    case LATH_TYPE_DECIMAL128:
    case LATH_TYPE_DECIMAL256:
        return (lath_arrow_type){LATH_ARROW_DECIMAL, .numbers = {type->precision, type->scale, bits}};
    case LATH_TYPE_TIME32:
    case LATH_TYPE_TIME64: return (lath_arrow_type){LATH_ARROW_TIME, .numbers = {unit, bits}};
    case LATH_TYPE_TIMESTAMP:
        return (lath_arrow_type){
            LATH_ARROW_TIMESTAMP, {unit}, lath_bytes_of(type->time_zone ? type->time_zone : "")};
    case LATH_TYPE_DURATION: return (lath_arrow_type){LATH_ARROW_DURATION, .numbers = {unit}};
    case LATH_TYPE_FIXED_BINARY:
        return (lath_arrow_type){LATH_ARROW_FIXED_BINARY, .numbers = {type->fixed_size}};
    default: return (lath_arrow_type){.kind = kinds[id]};
    }
}

static bool holds_digits(int32_t bits, int32_t digits) {
    return (bits == 32 && digits <= 9) || (bits == 64 && digits <= 18) ||
           (bits == 128 && digits <= LATH_MAX_DECIMAL128_DIGITS) || bits == 256;
}

/* The type that lath reads a hinted one as. Writers also change a timestamp's unit without saying so. */
static lath_arrow_type as_read(lath_arrow_type hint, const lath_arrow_type *own) {
    int32_t *numbers = hint.numbers;
    switch (hint.kind) {
    case LATH_ARROW_LARGE_BINARY:
    case LATH_ARROW_BINARY_VIEW: return (lath_arrow_type){.kind = LATH_ARROW_BINARY};
    case LATH_ARROW_LARGE_UTF8:
    case LATH_ARROW_UTF8_VIEW: return (lath_arrow_type){.kind = LATH_ARROW_UTF8};
    case LATH_ARROW_FIXED_LIST: return numbers[0] >= 0 ? (lath_arrow_type){.kind = LATH_ARROW_LIST} : hint;
    case LATH_ARROW_LARGE_LIST:
    case LATH_ARROW_LIST_VIEW:
    case LATH_ARROW_LARGE_LIST_VIEW: return (lath_arrow_type){.kind = LATH_ARROW_LIST};
    case LATH_ARROW_MAP:
    case LATH_ARROW_DATE: numbers[0] &= ~1; break;
    case LATH_ARROW_DECIMAL:
        if (holds_digits(numbers[2], numbers[0])) numbers[2] = own->numbers[2];
        break;
    case LATH_ARROW_TIME:
        if (numbers[0] == LATH_SECONDS && own->numbers[0] == LATH_MILLISECONDS)
            numbers[0] = LATH_MILLISECONDS;
        break;
    case LATH_ARROW_TIMESTAMP: numbers[0] = own->numbers[0]; break;
    case LATH_ARROW_DURATION:
        if (own->kind == LATH_ARROW_INT && (uint32_t)numbers[0] <= LATH_NANOSECONDS)
            return (lath_arrow_type){LATH_ARROW_INT, .numbers = {64, true}};
        break;
    default: break;
    }
    return hint;
}

static bool is_zone_name(lath_bytes zone) {
    return !memchr(zone.data, 0, zone.size) && lath_utf8()->is_valid(zone.data, zone.size);
}

/* INT96 cannot say that it is adjusted to UTC, so there any zone fits. */
static bool fits(const lath_arrow_field *hint, const lath_field *field, bool is_int96) {
    lath_arrow_type own = arrow_type_of(&field->type), read = as_read(hint->type, &own);
    bool zones_fit = read.time_zone.size ? (own.time_zone.size || is_int96) && is_zone_name(read.time_zone)
                                         : !own.time_zone.size;
    return read.kind == own.kind && !memcmp(read.numbers, own.numbers, sizeof own.numbers) && zones_fit;
}

/* Only a struct's children have names that mean something, and a map's entries are no such struct. */
static const lath_arrow_field *find_hint(context *c, const lath_arrow_field *parent_hint,
                                         const lath_field *parent, size_t index, bool by_name,
                                         bool is_int96) {
    if (!parent_hint) return NULL;
    const lath_field *field = &parent->children[index];
    size_t count = parent_hint->child_count;
    for (size_t i = 0; i < count && (!i || ++c->search_steps < MAX_SEARCH_STEPS); i++) {
        const lath_arrow_field *hint = &parent_hint->children[(index + i) % count];
        if (by_name ? lath_bytes_equal(hint->name, lath_bytes_of(field->name)) : count == parent->child_count)
            return fits(hint, field, is_int96) ? hint : NULL;
    }
    return NULL;
}

static bool names_children(const lath_field *field, const lath_field *parent) {
    return field->type.id == LATH_TYPE_STRUCT && !(parent && parent->type.id == LATH_TYPE_MAP);
}

static lath_status read_hints(const lath_field *root, lath_arena *arena, lath_arrow_field *out,
                              lath_error *err) {
    return lath_arrow_message_read(lath_pq_metadata_value(root, LATH_ARROW_SCHEMA_KEY), arena, out, err);
}

/* Whether Parquet has its own place for this pair, which has the last word. */
static bool belongs_to_parquet(const lath_key_value *pair) {
    return lath_bytes_are(pair->key, LATH_ARROW_SCHEMA_KEY) ||
           starts_with(pair->key, lath_bytes_of("PARQUET:")) ||
           (lath_bytes_are(pair->key, LATH_EXTENSION_NAME_KEY) &&
            starts_with(pair->value, lath_bytes_of("parquet.")));
}

/* From a file */

static bool lacks_key(context *c, const lath_field *field, lath_bytes key) {
    c->search_steps += field->metadata_count;
    if (c->search_steps >= MAX_SEARCH_STEPS) return false;
    for (size_t i = 0; i < field->metadata_count; i++)
        if (lath_bytes_equal(field->metadata[i].key, key)) return false;
    return true;
}

static lath_status add_metadata(context *c, const lath_arrow_field *hint, lath_field *field) {
    if (!hint->metadata_count) return LATH_OK;
    size_t count = field->metadata_count;
    lath_key_value *pairs = lath_arena_alloc(c->arena, count + hint->metadata_count, sizeof *pairs);
    if (!pairs) return lath_fail_memory(c->err);
    if (count) memcpy(pairs, field->metadata, count * sizeof *pairs);
    for (const lath_key_value *pair = hint->metadata; pair < hint->metadata + hint->metadata_count; pair++)
        if (!belongs_to_parquet(pair) && lacks_key(c, field, pair->key)) pairs[count++] = *pair;
    field->metadata = pairs;
    field->metadata_count = count;
    return LATH_OK;
}

static lath_status apply(context *c, const lath_arrow_field *hint, const lath_pq_node *node,
                         const lath_field *parent) {
    lath_field *field = node->field;
    lath_bytes zone = hint->type.time_zone;
    if (zone.size && !(field->type.time_zone = lath_arena_text(c->arena, zone.data, zone.size)))
        return lath_fail_memory(c->err);
    if (hint->type.kind == LATH_ARROW_DURATION)
        field->type = (lath_type){LATH_TYPE_DURATION, .unit = (lath_time_unit)hint->type.numbers[0]};
    lath_arrow_type own = arrow_type_of(&field->type);
    bool differs =
        own.kind != hint->type.kind || memcmp(own.numbers, hint->type.numbers, sizeof own.numbers) != 0;
    field->is_reshaped = hint->index_type.kind || (differs && !lath_type_is_text(&field->type));
    for (size_t i = 0; i < field->child_count; i++) {
        bool is_int96 = c->leaves[node->children[i].first_leaf].physical == LATH_PQ_INT96;
        const lath_arrow_field *child = find_hint(c, hint, field, i, names_children(field, parent), is_int96);
        if (child) LATH_TRY(apply(c, child, &node->children[i], field));
        field->is_reshaped |= field->children[i].is_reshaped;
    }
    return add_metadata(c, hint, field);
}

lath_status lath_arrow_schema_apply(const lath_pq_schema *schema, lath_arena *arena, lath_error *err) {
    lath_arrow_field hints;
    LATH_TRY(read_hints(schema->root->field, arena, &hints, err));
    return apply(&(context){.leaves = schema->leaves, .arena = arena, .err = err}, &hints, schema->root,
                 NULL);
}

/* To a file */

/* The field's own zone and unit stand, but for seconds, which a file holds as milliseconds. */
static lath_arrow_type refined_type(lath_arrow_type own, const lath_arrow_type *hint) {
    if (hint->kind == LATH_ARROW_DURATION) return own;
    if (hint->kind != LATH_ARROW_TIMESTAMP) return *hint;
    if (hint->numbers[0] == LATH_SECONDS && own.numbers[0] == LATH_MILLISECONDS)
        own.numbers[0] = LATH_SECONDS;
    return own;
}

/* Joining row groups can give a dictionary more entries than its old indices reach. */
static lath_arrow_type index_type_for(const lath_arrow_type *hint, uint64_t entries) {
    int32_t wanted = hint->numbers[0] ? hint->numbers[0] : 32, bits = 8;
    bool is_signed = hint->numbers[1] || !hint->numbers[0];
    while (bits < 64 && (bits < wanted || entries > UINT64_C(1) << (bits - is_signed))) bits *= 2;
    return (lath_arrow_type){LATH_ARROW_INT, .numbers = {bits, is_signed}};
}

/* Leaves room for one more pair after those that it keeps. */
static lath_key_value *copy_metadata(context *c, const lath_field *field, bool is_root, size_t *count) {
    lath_key_value *pairs = lath_arena_alloc(c->arena, field->metadata_count + 1, sizeof *pairs);
    *count = 0;
    for (size_t i = 0; pairs && i < field->metadata_count; i++) {
        const lath_key_value *pair = &field->metadata[i];
        if (is_root ? !lath_bytes_are(pair->key, LATH_ARROW_SCHEMA_KEY) : !belongs_to_parquet(pair))
            pairs[(*count)++] = *pair;
    }
    return pairs;
}

static lath_status describe(context *c, const lath_arrow_field *hint, const lath_field *field,
                            const lath_pq_node *stored, const lath_field *parent, lath_arrow_field *out) {
    lath_arrow_field *children = lath_arena_alloc(c->arena, field->child_count, sizeof *children);
    *out = (lath_arrow_field){.name = lath_bytes_of(stored->field->name),
                              .nullable = stored->field->nullable,
                              .type = arrow_type_of(&field->type),
                              .children = children,
                              .child_count = field->child_count};
    out->metadata = copy_metadata(c, field, !parent, &out->metadata_count);
    if (!children || !out->metadata) return lath_fail_memory(c->err);
    if (hint) out->type = refined_type(out->type, &hint->type);
    if (hint && hint->index_type.kind && !field->child_count)
        out->index_type = index_type_for(&hint->index_type, c->distinct[stored->first_leaf]);
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(describe(c, find_hint(c, hint, field, i, names_children(field, parent), false),
                          &field->children[i], &stored->children[i], field, &children[i]));
    return LATH_OK;
}

lath_status lath_arrow_schema_describe(const lath_field *root, const lath_pq_schema *stored,
                                       const uint64_t *distinct, lath_arena *arena,
                                       const lath_key_value **metadata, size_t *count, lath_error *err) {
    context c = {.distinct = distinct, .arena = arena, .err = err};
    lath_arrow_field hints, schema;
    LATH_TRY(read_hints(root, arena, &hints, err));
    LATH_TRY(describe(&c, &hints, root, stored->root, NULL, &schema));
    lath_key_value *pairs = copy_metadata(&c, root, true, count);
    if (!pairs) return lath_fail_memory(err);
    lath_key_value *own = &pairs[(*count)++];
    own->key = lath_bytes_of(LATH_ARROW_SCHEMA_KEY);
    *metadata = pairs;
    return lath_arrow_message_write(&schema, arena, &own->value, err);
}
