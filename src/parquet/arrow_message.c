#include "parquet/arrow_message.h"

#include "parquet/flatbuffer.h"
#include "parquet/schema.h"

/* The slots of the tables of Message.fbs and Schema.fbs. */
enum { MESSAGE_VERSION, MESSAGE_KIND, MESSAGE_HEADER, MESSAGE_SLOTS };
enum { SCHEMA_FIELDS = 1, SCHEMA_METADATA, SCHEMA_SLOTS };
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_KIND,
    FIELD_TYPE,
    FIELD_DICTIONARY,
    FIELD_CHILDREN,
    FIELD_METADATA,
    FIELD_SLOTS
};
enum { DICTIONARY_ID, DICTIONARY_INDEX_TYPE, DICTIONARY_SLOTS };
enum { PAIR_KEY, PAIR_VALUE, PAIR_SLOTS };
enum { TIMESTAMP_ZONE = 1 };

enum { VERSION_5 = 4, SCHEMA_MESSAGE = 1, MESSAGE_ALIGNMENT = 8 };
#define CONTINUATION_MARK UINT32_MAX

static const struct type_layout {
    uint8_t sizes[LATH_ARROW_NUMBERS], defaults[LATH_ARROW_NUMBERS];
} type_layouts[LATH_ARROW_LARGE_LIST_VIEW + 1] = {
    [LATH_ARROW_INT] = {{4, 1}, {0}},
    [LATH_ARROW_FLOAT] = {{2}, {0}},
    [LATH_ARROW_DECIMAL] = {{4, 4, 4}, {0, 0, 128}},
    [LATH_ARROW_DATE] = {{2}, {1}},
    [LATH_ARROW_TIME] = {{2, 4}, {LATH_MILLISECONDS, 32}},
    [LATH_ARROW_TIMESTAMP] = {{2}, {0}},
    [LATH_ARROW_FIXED_BINARY] = {{4}, {0}},
    [LATH_ARROW_FIXED_LIST] = {{4}, {0}},
    [LATH_ARROW_MAP] = {{1}, {0}},
    [LATH_ARROW_DURATION] = {{2}, {LATH_MILLISECONDS}},
};

static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Reading */

/* Stops at the first byte that is no digit, such as the padding. */
static size_t decode_base64(lath_bytes text, uint8_t *out) {
    uint8_t values[256];
    memset(values, UINT8_MAX, sizeof values);
    for (uint8_t i = 0; i < 64; i++) values[(uint8_t)base64_digits[i]] = i;
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < text.size && values[text.data[i]] != UINT8_MAX; i++) {
        bits = bits << 6 | values[text.data[i]];
        bit_count += 6;
        if (bit_count >= 8) out[size++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    return size;
}

typedef struct reader {
    lath_flat_reader flat;
    /* References may share a target, so a short message could otherwise stand for a vast schema. */
    size_t bytes_left;
    lath_arena *arena;
    lath_error *err;
} reader;

static bool spend(reader *r, size_t bytes) {
    r->flat.is_broken |= bytes > r->bytes_left;
    if (!r->flat.is_broken) r->bytes_left -= bytes;
    return !r->flat.is_broken;
}

static lath_bytes read_string(reader *r, size_t table, size_t slot) {
    lath_bytes text = lath_flat_string(&r->flat, table, slot);
    spend(r, text.size / 64); /* some writers store equal strings once */
    return text;
}

static size_t read_vector(reader *r, size_t table, size_t slot, size_t *count) {
    size_t first = lath_flat_vector(&r->flat, table, slot, count);
    if (!spend(r, *count * LATH_FLAT_REFERENCE)) *count = 0;
    return first;
}

static lath_arrow_type read_type(reader *r, int32_t kind, size_t table) {
    if ((uint32_t)kind >= LATH_COUNT_OF(type_layouts)) return (lath_arrow_type){0};
    lath_arrow_type type = {.kind = (lath_arrow_kind)kind};
    const struct type_layout *layout = &type_layouts[kind];
    for (size_t i = 0; i < LATH_ARROW_NUMBERS && layout->sizes[i]; i++)
        type.numbers[i] = lath_flat_number(&r->flat, table, i, layout->sizes[i], layout->defaults[i]);
    if (kind == LATH_ARROW_TIMESTAMP) type.time_zone = read_string(r, table, TIMESTAMP_ZONE);
    return type;
}

static lath_status read_metadata(reader *r, size_t table, size_t slot, lath_arrow_field *out) {
    size_t first = read_vector(r, table, slot, &out->metadata_count);
    lath_key_value *pairs = lath_arena_alloc(r->arena, out->metadata_count, sizeof *pairs);
    if (!pairs) return lath_fail_memory(r->err);
    for (size_t i = 0; i < out->metadata_count; i++) {
        size_t pair = lath_flat_follow(&r->flat, first + i * LATH_FLAT_REFERENCE);
        pairs[i] = (lath_key_value){read_string(r, pair, PAIR_KEY), read_string(r, pair, PAIR_VALUE)};
    }
    out->metadata = pairs;
    return LATH_OK;
}

static lath_status read_children(reader *r, size_t table, size_t slot, size_t depth, lath_arrow_field *out) {
    lath_flat_reader *flat = &r->flat;
    flat->is_broken |= depth > LATH_PQ_MAX_DEPTH;
    size_t first = read_vector(r, table, slot, &out->child_count);
    lath_arrow_field *children = lath_arena_alloc(r->arena, out->child_count, sizeof *children);
    if (!children) return lath_fail_memory(r->err);
    out->children = children;
    for (size_t i = 0; i < out->child_count; i++) {
        size_t field = lath_flat_follow(flat, first + i * LATH_FLAT_REFERENCE);
        lath_arrow_field *child = &children[i];
        child->name = read_string(r, field, FIELD_NAME);
        child->nullable = lath_flat_number(flat, field, FIELD_NULLABLE, 1, 0);
        child->type = read_type(r, lath_flat_number(flat, field, FIELD_KIND, 1, 0),
                                lath_flat_table(flat, field, FIELD_TYPE));
        size_t dictionary = lath_flat_table(flat, field, FIELD_DICTIONARY);
        if (dictionary)
            child->index_type =
                read_type(r, LATH_ARROW_INT, lath_flat_table(flat, dictionary, DICTIONARY_INDEX_TYPE));
        LATH_TRY(read_metadata(r, field, FIELD_METADATA, child));
        LATH_TRY(read_children(r, field, FIELD_CHILDREN, depth + 1, child));
    }
    return LATH_OK;
}

lath_status lath_arrow_message_read(lath_bytes text, lath_arena *arena, lath_arrow_field *out,
                                    lath_error *err) {
    *out = (lath_arrow_field){.type.kind = LATH_ARROW_STRUCT};
    uint8_t *bytes = lath_arena_alloc(arena, text.size, 1);
    if (!bytes) return lath_fail_memory(err);
    size_t size = decode_base64(text, bytes);
    if (size < 2 * sizeof(uint32_t)) return LATH_OK;
    /* The message follows its length, and since Arrow 0.15 a mark before that. */
    size_t prefix = (lath_load32(bytes) == CONTINUATION_MARK ? 2 : 1) * sizeof(uint32_t);
    reader r = {{.bytes = {bytes + prefix, size - prefix}}, size, arena, err};
    size_t message = lath_flat_follow(&r.flat, 0);
    if (lath_flat_number(&r.flat, message, MESSAGE_KIND, 1, 0) != SCHEMA_MESSAGE) return LATH_OK;
    size_t table = lath_flat_table(&r.flat, message, MESSAGE_HEADER);
    lath_arrow_field schema = *out;
    LATH_TRY(read_metadata(&r, table, SCHEMA_METADATA, &schema));
    LATH_TRY(read_children(&r, table, SCHEMA_FIELDS, 0, &schema));
    if (!r.flat.is_broken) *out = schema;
    return LATH_OK;
}

/* Writing */

static lath_flat_member reference_if(bool is_present) {
    return (lath_flat_member){.size = is_present ? LATH_FLAT_REFERENCE : 0};
}

static lath_flat_member number(size_t size, int64_t value) { return (lath_flat_member){size, value, 0}; }

static void write_type(lath_flat_writer *w, size_t from, const lath_arrow_type *type) {
    lath_flat_member members[LATH_ARROW_NUMBERS];
    for (size_t i = 0; i < LATH_ARROW_NUMBERS; i++)
        members[i] = number(type_layouts[type->kind].sizes[i], type->numbers[i]);
    if (type->time_zone.size) members[TIMESTAMP_ZONE] = reference_if(true);
    lath_flat_add_table(w, from, members, LATH_ARROW_NUMBERS);
    if (type->time_zone.size) lath_flat_add_string(w, members[TIMESTAMP_ZONE].place, type->time_zone);
}

static void write_dictionary(lath_flat_writer *w, size_t from, const lath_arrow_type *index_type) {
    /* Any id will do that no other field has. */
    lath_flat_member members[DICTIONARY_SLOTS] = {number(8, (int64_t)from), reference_if(true)};
    lath_flat_add_table(w, from, members, DICTIONARY_SLOTS);
    write_type(w, members[DICTIONARY_INDEX_TYPE].place, index_type);
}

static void write_metadata(lath_flat_writer *w, size_t from, const lath_arrow_field *field) {
    if (!field->metadata_count) return;
    size_t first = lath_flat_add_vector(w, from, field->metadata_count);
    for (size_t i = 0; i < field->metadata_count; i++) {
        lath_flat_member members[PAIR_SLOTS] = {reference_if(true), reference_if(true)};
        lath_flat_add_table(w, first + i * LATH_FLAT_REFERENCE, members, PAIR_SLOTS);
        lath_flat_add_string(w, members[PAIR_KEY].place, field->metadata[i].key);
        lath_flat_add_string(w, members[PAIR_VALUE].place, field->metadata[i].value);
    }
}

static void write_children(lath_flat_writer *w, size_t from, const lath_arrow_field *parent) {
    size_t first = lath_flat_add_vector(w, from, parent->child_count);
    for (size_t i = 0; i < parent->child_count; i++) {
        const lath_arrow_field *field = &parent->children[i];
        lath_flat_member members[FIELD_SLOTS] = {[FIELD_NAME] = reference_if(true),
                                                 [FIELD_NULLABLE] = number(1, field->nullable),
                                                 [FIELD_KIND] = number(1, field->type.kind),
                                                 [FIELD_TYPE] = reference_if(true),
                                                 [FIELD_DICTIONARY] = reference_if(field->index_type.kind),
                                                 [FIELD_CHILDREN] = reference_if(true),
                                                 [FIELD_METADATA] = reference_if(field->metadata_count)};
        lath_flat_add_table(w, first + i * LATH_FLAT_REFERENCE, members, FIELD_SLOTS);
        lath_flat_add_string(w, members[FIELD_NAME].place, field->name);
        write_type(w, members[FIELD_TYPE].place, &field->type);
        if (field->index_type.kind) write_dictionary(w, members[FIELD_DICTIONARY].place, &field->index_type);
        write_children(w, members[FIELD_CHILDREN].place, field);
        write_metadata(w, members[FIELD_METADATA].place, field);
    }
}

/* `bytes` is followed by zeros up to a multiple of three. */
static void encode_base64(const uint8_t *bytes, size_t size, uint8_t *out) {
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = (uint32_t)(bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2]);
        for (size_t i = 0; i < 4; i++)
            *out++ = at + i <= size ? (uint8_t)base64_digits[bits >> (18 - 6 * i) & 63] : '=';
    }
}

static lath_status frame(const lath_buffer *message, lath_arena *arena, lath_bytes *out, lath_error *err) {
    size_t padded = (message->size + MESSAGE_ALIGNMENT - 1) / MESSAGE_ALIGNMENT * MESSAGE_ALIGNMENT;
    const uint32_t prefix[] = {CONTINUATION_MARK, (uint32_t)padded};
    size_t size = sizeof prefix + padded, triples = (size + 2) / 3;
    uint8_t *framed = lath_arena_alloc(arena, triples, 3), *text = lath_arena_alloc(arena, triples, 4);
    if (!framed || !text) return lath_fail_memory(err);
    memcpy(framed, prefix, sizeof prefix);
    memcpy(framed + sizeof prefix, message->data, message->size);
    encode_base64(framed, size, text);
    *out = (lath_bytes){text, triples * 4};
    return LATH_OK;
}

lath_status lath_arrow_message_write(const lath_arrow_field *schema, lath_arena *arena, lath_bytes *out,
                                     lath_error *err) {
    lath_flat_writer w = lath_flat_start(err);
    lath_flat_member message[MESSAGE_SLOTS] = {[MESSAGE_VERSION] = number(2, VERSION_5),
                                               [MESSAGE_KIND] = number(1, SCHEMA_MESSAGE),
                                               [MESSAGE_HEADER] = reference_if(true)};
    lath_flat_member header[SCHEMA_SLOTS] = {
        [SCHEMA_FIELDS] = reference_if(true), [SCHEMA_METADATA] = reference_if(schema->metadata_count)};
    lath_flat_add_table(&w, 0, message, MESSAGE_SLOTS);
    lath_flat_add_table(&w, message[MESSAGE_HEADER].place, header, SCHEMA_SLOTS);
    write_children(&w, header[SCHEMA_FIELDS].place, schema);
    write_metadata(&w, header[SCHEMA_METADATA].place, schema);
    lath_status status = w.status == LATH_OK ? frame(&w.bytes, arena, out, err) : w.status;
    lath_buffer_free(&w.bytes);
    return status;
}
