#include "parquet/write/plan.h"

#include "base/ascii.h"
#include "column/select.h"
#include "column/type_name.h"
#include "parquet/annotation.h"

/* Leaves */

static lath_conversion conversion_of(const lath_type *type) {
    switch (type->id) {
    case LATH_TYPE_BOOL: return LATH_FROM_BITS;
    case LATH_TYPE_UINT8:
    case LATH_TYPE_UINT16:
    case LATH_TYPE_UINT32: return LATH_FROM_UNSIGNED;
    case LATH_TYPE_DECIMAL128:
    case LATH_TYPE_DECIMAL256: return LATH_FROM_DECIMAL;
    case LATH_TYPE_TIME32:
    case LATH_TYPE_TIMESTAMP: return type->unit == LATH_SECONDS ? LATH_FROM_SECONDS : LATH_FROM_SIGNED;
    case LATH_TYPE_STRING:
    case LATH_TYPE_BINARY: return LATH_FROM_TEXT;
    case LATH_TYPE_FIXED_BINARY: return LATH_FROM_FIXED;
    default: return LATH_FROM_SIGNED;
    }
}

static void describe_leaf(const lath_type *type, const lath_pq_leaf *stored, lath_leaf_plan *leaf) {
    int32_t kind = lath_pq_annotation_of(stored->element).kind;
    bool is_float = type->id >= LATH_TYPE_FLOAT16 && type->id <= LATH_TYPE_FLOAT64;
    leaf->stored = stored;
    leaf->arrow_width = lath_type_width(type);
    leaf->width = type->id == LATH_TYPE_BOOL ? 1 : stored->width;
    leaf->conversion = conversion_of(type);
    leaf->physical = stored->physical;
    /* Narrower unsigned integers are staged as wider signed ones. */
    leaf->order = is_float ? LATH_AS_FLOAT : type->id == LATH_TYPE_UINT64 ? LATH_AS_UNSIGNED : LATH_AS_SIGNED;
    leaf->max_definition = stored->node->definition_level;
    leaf->max_repetition = stored->node->repetition_level;
    leaf->is_number = is_float || stored->physical < LATH_PQ_BYTE_ARRAY;
    leaf->has_whole_bounds = leaf->width || kind == LATH_PQ_LOGICAL_JSON || kind == LATH_PQ_LOGICAL_BSON;
    leaf->has_order = kind != LATH_PQ_LOGICAL_INTERVAL && kind != LATH_PQ_LOGICAL_GEOMETRY &&
                      kind != LATH_PQ_LOGICAL_GEOGRAPHY;
}

/* `steps` holds the way to `node`, and has room for the deepest leaf. */
static lath_status plan_leaves(lath_write_plan *plan, const lath_field *field, const lath_pq_node *node,
                               lath_leaf_step *steps, size_t depth, lath_arena *arena, lath_error *err) {
    for (size_t i = 0; i < field->child_count; i++) {
        const lath_field *stored = node->children[i].field;
        bool repeats = stored->type.id == LATH_TYPE_LIST || stored->type.id == LATH_TYPE_MAP;
        steps[depth] = (lath_leaf_step){i, stored->nullable, repeats};
        LATH_TRY(plan_leaves(plan, &field->children[i], &node->children[i], steps, depth + 1, arena, err));
    }
    if (lath_type_is_nested(&field->type)) return LATH_OK;
    lath_leaf_plan *leaf = &plan->leaves[node->first_leaf];
    lath_leaf_step *own_steps = lath_arena_alloc(arena, depth, sizeof *steps);
    if (!own_steps) return lath_fail_memory(err);
    leaf->steps = memcpy(own_steps, steps, depth * sizeof *steps);
    leaf->step_count = depth;
    describe_leaf(&field->type, &plan->schema.leaves[node->first_leaf], leaf);
    return LATH_OK;
}

/* Options */

static lath_status parse_compression(const char *text, lath_write_plan *plan, lath_error *err) {
    static const struct {
        const char *name;
        lath_codec codec;
        uint64_t max_level;
    } codecs[] = {{"zstd", LATH_CODEC_ZSTD, 22},     {"snappy", LATH_CODEC_SNAPPY, 0},
                  {"lz4", LATH_CODEC_LZ4_RAW, 0},    {"gzip", LATH_CODEC_GZIP, 9},
                  {"brotli", LATH_CODEC_BROTLI, 11}, {"none", LATH_CODEC_NONE, 0}};
    for (size_t i = 0; i < LATH_COUNT_OF(codecs); i++) {
        const char *rest = text;
        if (!lath_ascii_take(&rest, codecs[i].name) || (*rest && *rest != ':')) continue;
        plan->codec = codecs[i].codec;
        if (!*rest++) return LATH_OK;
        uint64_t level, max_level = codecs[i].max_level;
        if (!max_level) return lath_fail(err, LATH_USAGE, "--compression %s has no levels", codecs[i].name);
        if (!lath_ascii_take_count(&rest, &level) || *rest || level < 1 || level > max_level)
            return lath_fail(err, LATH_USAGE, "--compression \"%s\": the level must be from 1 to %d",
                             lath_excerpt_of(text).text, (int)max_level);
        plan->level = (int)level;
        return LATH_OK;
    }
    return lath_fail(err, LATH_USAGE,
                     "--compression \"%s\" is unknown\n  choose zstd, snappy, lz4, gzip, brotli or none",
                     lath_excerpt_of(text).text);
}

#define PHYSICAL(name) (1U << LATH_PQ_##name)
static const struct encoding_option {
    lath_pq_encoding encoding;
    const char *short_name, *stores;
    unsigned physical_types;
} encoding_options[] = {
    {LATH_PQ_PLAIN, "plain", "any type", ~0U},
    {LATH_PQ_RLE_DICTIONARY, "dictionary", "any type but bool", ~PHYSICAL(BOOLEAN)},
    {LATH_PQ_RLE, "rle", "only bool", PHYSICAL(BOOLEAN)},
    {LATH_PQ_DELTA_BINARY_PACKED, "delta", "only integers, dates, times and decimals of up to 18 digits",
     PHYSICAL(INT32) | PHYSICAL(INT64)},
    {LATH_PQ_DELTA_LENGTH_BYTE_ARRAY, "delta_length", "only string and binary", PHYSICAL(BYTE_ARRAY)},
    {LATH_PQ_DELTA_BYTE_ARRAY, "delta_prefix", "only string, binary and other bytes of a fixed length",
     PHYSICAL(BYTE_ARRAY) | PHYSICAL(FIXED_LEN_BYTE_ARRAY)},
    {LATH_PQ_BYTE_STREAM_SPLIT, "split", "only numbers and bytes of a fixed length",
     ~(PHYSICAL(BOOLEAN) | PHYSICAL(BYTE_ARRAY))},
};

static lath_status find_encoding(const char *name, const struct encoding_option **out, lath_error *err) {
    for (*out = encoding_options; *out < encoding_options + LATH_COUNT_OF(encoding_options); ++*out)
        if (lath_ascii_same(name, (*out)->short_name) ||
            lath_ascii_same(name, lath_pq_encoding_name((int32_t)(*out)->encoding)))
            return LATH_OK;
    return lath_fail(err, LATH_USAGE,
                     "lath writes no encoding \"%s\"\n  choose plain, dictionary, rle, delta_binary_packed, "
                     "delta_length_byte_array, delta_byte_array or byte_stream_split",
                     lath_excerpt_of(name).text);
}

static bool fits(const lath_leaf_plan *leaf, const struct encoding_option *option) {
    /* A float16 is staged as a number, though stored as bytes. */
    if (option->encoding == LATH_PQ_DELTA_BYTE_ARRAY && leaf->is_number) return false;
    return option->physical_types >> leaf->physical & 1;
}

static lath_status parse_request(const char *request, const lath_field *schema, lath_arena *arena,
                                 size_t *column, const struct encoding_option **option, lath_error *err) {
    const char *equals = strrchr(request, '=');
    if (!equals) return lath_fail(err, LATH_USAGE, "\"%s\" is not COL=NAME", lath_excerpt_of(request).text);
    const char *name = lath_arena_text(arena, request, (size_t)(equals - request));
    if (!name) return lath_fail_memory(err);
    if (schema) LATH_TRY(lath_schema_find(schema, name, column, err));
    return find_encoding(equals + 1, option, err);
}

/* A nested column takes the encoding for each leaf that it fits. */
static lath_status request_encoding(lath_write_plan *plan, const lath_field *schema, const char *request,
                                    lath_arena *arena, lath_error *err) {
    size_t column = 0;
    const struct encoding_option *option;
    LATH_TRY(parse_request(request, schema, arena, &column, &option, err));

    const lath_pq_node *node = &plan->schema.root->children[column];
    bool used = false;
    for (size_t i = 0; i < node->leaf_count; i++) {
        lath_leaf_plan *leaf = &plan->leaves[node->first_leaf + i];
        if (!fits(leaf, option)) continue;
        leaf->encoding = option->encoding;
        leaf->has_encoding = used = true;
    }
    if (used) return LATH_OK;
    const lath_field *field = &schema->children[column];
    return lath_fail(err, LATH_USAGE, "column \"%s\" is %s, and %s stores %s",
                     lath_excerpt_of(field->name).text, lath_type_name(&field->type).text,
                     lath_pq_encoding_name((int32_t)option->encoding), option->stores);
}

static lath_status request_blooms(lath_write_plan *plan, const lath_field *schema, const char *list,
                                  lath_arena *arena, lath_error *err) {
    size_t *columns, count;
    LATH_TRY(lath_schema_find_list(schema, list, arena, &columns, &count, err));
    for (size_t *column = columns; column < columns + count; column++) {
        const lath_pq_node *node = &plan->schema.root->children[*column];
        bool used = false;
        for (size_t i = 0; i < node->leaf_count; i++) {
            lath_leaf_plan *leaf = &plan->leaves[node->first_leaf + i];
            leaf->has_bloom = leaf->physical != LATH_PQ_BOOLEAN;
            used |= leaf->has_bloom;
        }
        if (!used)
            return lath_fail(err, LATH_USAGE, "column \"%s\" holds only bool, which has no bloom filter",
                             lath_excerpt_of(node->field->name).text);
    }
    return LATH_OK;
}

static lath_status name_option(lath_status status, const char *option, lath_error *err) {
    if (status == LATH_USAGE) lath_error_prefix(err, "%s: ", option);
    return status;
}

static lath_status check_options(const lath_parquet_write_options *options, const lath_field *schema,
                                 lath_arena *arena, lath_error *err) {
    size_t column, *columns, count;
    const struct encoding_option *option;
    if (options->compression) LATH_TRY(parse_compression(options->compression, &(lath_write_plan){0}, err));
    for (size_t i = 0; i < options->column_encoding_count; i++)
        LATH_TRY(
            name_option(parse_request(options->column_encodings[i], schema, arena, &column, &option, err),
                        "--column-encoding", err));
    if (!options->bloom || !schema) return LATH_OK;
    return name_option(lath_schema_find_list(schema, options->bloom, arena, &columns, &count, err), "--bloom",
                       err);
}

lath_status lath_parquet_check_options(const lath_parquet_write_options *options, const lath_field *schema,
                                       lath_error *err) {
    lath_arena arena = {0};
    lath_status status = check_options(options, schema, &arena, err);
    lath_arena_free(&arena);
    return status;
}

lath_status lath_write_plan_make(const lath_field *schema, const lath_parquet_write_options *options,
                                 lath_arena *arena, lath_write_plan *out, lath_error *err) {
    *out = (lath_write_plan){.codec = LATH_CODEC_ZSTD, .compat = options->compat};
    if (options->compression) LATH_TRY(parse_compression(options->compression, out, err));
    LATH_TRY(lath_pq_schema_from_fields(schema, arena, &out->schema, err));
    out->leaves = lath_arena_alloc(arena, out->schema.leaf_count, sizeof *out->leaves);
    if (!out->leaves) return lath_fail_memory(err);
    out->leaf_count = out->schema.leaf_count;

    lath_leaf_step steps[LATH_PQ_MAX_DEPTH];
    LATH_TRY(plan_leaves(out, schema, out->schema.root, steps, 0, arena, err));
    for (size_t i = 0; i < options->column_encoding_count; i++)
        LATH_TRY(name_option(request_encoding(out, schema, options->column_encodings[i], arena, err),
                             "--column-encoding", err));
    if (!options->bloom) return LATH_OK;
    return name_option(request_blooms(out, schema, options->bloom, arena, err), "--bloom", err);
}
