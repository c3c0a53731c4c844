#include "parquet/thrift.h"

#include "base/varint.h"

enum wire {
    WIRE_STOP,
    WIRE_TRUE,
    WIRE_FALSE,
    WIRE_I8,
    WIRE_I16,
    WIRE_I32,
    WIRE_I64,
    WIRE_DOUBLE,
    WIRE_BINARY,
    WIRE_LIST,
    WIRE_SET,
    WIRE_MAP,
    WIRE_STRUCT,
    WIRE_UUID,
};

/* Only skipping needs the limit: no table contains itself. */
enum { MAX_SKIP_DEPTH = 64, LONG_LIST = 15 };

static const uint8_t wire_of[] = {
    [LATH_THRIFT_BOOL] = WIRE_TRUE,     [LATH_THRIFT_I8] = WIRE_I8,
    [LATH_THRIFT_I16] = WIRE_I16,       [LATH_THRIFT_I32] = WIRE_I32,
    [LATH_THRIFT_I64] = WIRE_I64,       [LATH_THRIFT_BINARY] = WIRE_BINARY,
    [LATH_THRIFT_STRUCT] = WIRE_STRUCT, [LATH_THRIFT_CHOICE] = WIRE_STRUCT,
};

static const lath_thrift_struct choice = {.name = "union", .size = sizeof(int32_t), .is_union = true};

static const lath_thrift_struct *layout_of(const lath_thrift_member *member) {
    return member->type == LATH_THRIFT_CHOICE ? &choice : member->nested;
}

static size_t item_size(const lath_thrift_member *member) {
    switch (member->type) {
    case LATH_THRIFT_BOOL: return sizeof(bool);
    case LATH_THRIFT_I64: return sizeof(int64_t);
    case LATH_THRIFT_BINARY: return sizeof(lath_bytes);
    case LATH_THRIFT_STRUCT: return member->nested->size;
    default: return sizeof(int32_t);
    }
}

/* Reading. A fault moves the cursor to the end, where every read gives zero, which ends each struct and
 * list; so only loops need to look for it. */

typedef struct reader {
    lath_thrift_input input;
    lath_status status;
    lath_error *err;
} reader;

static void stop(reader *r, lath_status status, const char *fault) {
    if (r->status == LATH_OK) r->status = lath_fail(r->err, status, "%s", fault);
    r->input.at = r->input.end;
}

static size_t run_out(reader *r) {
    if (r->status == LATH_OK) r->input.ran_out = true;
    stop(r, LATH_CORRUPT, "its Thrift data ends too soon");
    return 0;
}

static size_t bytes_left(const reader *r) { return (size_t)(r->input.end - r->input.at); }

LATH_INLINE unsigned read_byte(reader *r) {
    return LATH_LIKELY(bytes_left(r)) ? *r->input.at++ : (unsigned)run_out(r);
}

LATH_INLINE uint64_t read_varint(reader *r) {
    uint64_t value;
    if (LATH_LIKELY(lath_varint_read(&r->input.at, r->input.end, &value))) return value;
    if (bytes_left(r)) stop(r, LATH_CORRUPT, "a Thrift number is too long");
    return run_out(r);
}

/* Every item takes a byte or more, which bounds what a count can make us allocate. */
static size_t checked_count(reader *r, uint64_t count) { return count <= bytes_left(r) ? count : run_out(r); }

static lath_bytes read_bytes(reader *r, uint64_t size) {
    size = checked_count(r, size);
    r->input.at += size;
    return (lath_bytes){r->input.at - size, size};
}

static size_t read_list_header(reader *r, unsigned *wire) {
    unsigned header = read_byte(r);
    *wire = header & 15;
    return checked_count(r, header >> 4 == LONG_LIST ? read_varint(r) : header >> 4);
}

/* Returns the wire type, and moves `*id` on to this field's. */
LATH_INLINE unsigned read_field_header(reader *r, uint64_t *id) {
    unsigned header = read_byte(r);
    if (header >> 4) *id += header >> 4;
    else if (header) *id = (uint64_t)lath_unzigzag(read_varint(r));
    return header & 15;
}

static bool is_bool(unsigned wire) { return wire == WIRE_TRUE || wire == WIRE_FALSE; }

static void skip_value(reader *r, unsigned wire, unsigned depth);

/* Unlike a field, an item does not keep a bool in its header. */
static void skip_item(reader *r, unsigned wire, unsigned depth) {
    skip_value(r, is_bool(wire) ? WIRE_I8 : wire, depth);
}

static void skip_container(reader *r, unsigned wire, unsigned depth) {
    if (depth > MAX_SKIP_DEPTH) {
        stop(r, LATH_CORRUPT, "its Thrift data is nested too deeply");
    } else if (wire == WIRE_STRUCT) {
        for (uint64_t id = 0; (wire = read_field_header(r, &id)) != WIRE_STOP;) skip_value(r, wire, depth);
    } else if (wire == WIRE_MAP) {
        size_t count = checked_count(r, read_varint(r));
        for (unsigned wires = count ? read_byte(r) : 0; count && r->status == LATH_OK; count--) {
            skip_item(r, wires >> 4, depth);
            skip_item(r, wires & 15, depth);
        }
    } else {
        for (size_t count = read_list_header(r, &wire); count && r->status == LATH_OK; count--)
            skip_item(r, wire, depth);
    }
}

static void skip_value(reader *r, unsigned wire, unsigned depth) {
    switch (wire) {
    case WIRE_TRUE:
    case WIRE_FALSE: break;
    case WIRE_I8: read_byte(r); break;
    case WIRE_I16:
    case WIRE_I32:
    case WIRE_I64: read_varint(r); break;
    case WIRE_DOUBLE: read_bytes(r, 8); break;
    case WIRE_UUID: read_bytes(r, 16); break;
    case WIRE_BINARY: read_bytes(r, read_varint(r)); break;
    case WIRE_LIST:
    case WIRE_SET:
    case WIRE_MAP:
    case WIRE_STRUCT: skip_container(r, wire, depth + 1); break;
    default: stop(r, LATH_CORRUPT, "it holds an unknown Thrift type");
    }
}

static void read_struct(reader *r, const lath_thrift_struct *layout, uint8_t *out);

LATH_INLINE void read_item(reader *r, const lath_thrift_member *member, void *out) {
    switch (member->type) {
    case LATH_THRIFT_BOOL: *(bool *)out = read_byte(r) == WIRE_TRUE; break;
    case LATH_THRIFT_I8: *(int32_t *)out = (int32_t)(read_byte(r) ^ 0x80) - 0x80; break;
    case LATH_THRIFT_I16:
    case LATH_THRIFT_I32: *(int32_t *)out = (int32_t)lath_unzigzag(read_varint(r)); break;
    case LATH_THRIFT_I64: *(int64_t *)out = lath_unzigzag(read_varint(r)); break;
    case LATH_THRIFT_BINARY: *(lath_bytes *)out = read_bytes(r, read_varint(r)); break;
    default: read_struct(r, layout_of(member), out);
    }
}

static bool has_type(const lath_thrift_member *member, unsigned wire) {
    return (wire == WIRE_FALSE ? WIRE_TRUE : wire) == wire_of[member->type];
}

static bool read_list(reader *r, const lath_thrift_member *member, uint8_t *parent) {
    unsigned wire;
    size_t count = read_list_header(r, &wire), size = item_size(member);
    if (count && !has_type(member, wire)) {
        for (; count && r->status == LATH_OK; count--) skip_item(r, wire, 0);
        return false;
    }
    uint8_t *items = lath_arena_alloc(r->input.arena, count, size);
    if (!items && r->status == LATH_OK) r->status = lath_fail_memory(r->err);
    if (!items) r->input.at = r->input.end;
    for (size_t i = 0; i < count && r->status == LATH_OK; i++) read_item(r, member, items + i * size);
    memcpy(parent + member->offset, (const void *)&items, sizeof items);
    memcpy(parent + member->companion, &count, sizeof count);
    return true;
}

/* Returns whether the field was kept. */
LATH_INLINE bool read_field(reader *r, const lath_thrift_member *member, unsigned wire, uint8_t *parent) {
    if (!member || member->presence == LATH_THRIFT_WRITE_ONLY ||
        !(member->is_list ? wire == WIRE_LIST : has_type(member, wire))) {
        skip_value(r, wire, 0);
        return false;
    }
    if (member->is_list) return read_list(r, member, parent);
    if (is_bool(wire)) *(bool *)(parent + member->offset) = wire == WIRE_TRUE;
    else read_item(r, member, parent + member->offset);
    if (member->presence == LATH_THRIFT_FLAGGED) *(bool *)(parent + member->companion) = true;
    return true;
}

static void read_struct(reader *r, const lath_thrift_struct *layout, uint8_t *out) {
    uint32_t missing = layout->required;
    uint64_t id = 0;
    for (unsigned wire; (wire = read_field_header(r, &id)) != WIRE_STOP;) {
        if (layout->is_union) *(int32_t *)out = (int32_t)LATH_MIN(id, INT32_MAX);
        if (read_field(r, id < layout->member_count ? &layout->members[id] : NULL, wire, out))
            missing &= ~(UINT32_C(1) << id);
    }
    if (LATH_LIKELY(!missing) || r->status != LATH_OK) return;
    r->status =
        lath_fail(r->err, LATH_CORRUPT, "%s lacks its field %d", layout->name, __builtin_ctz(missing));
    r->input.at = r->input.end;
}

lath_status lath_thrift_read(lath_thrift_input *input, const lath_thrift_struct *layout, void *out,
                             lath_error *err) {
    reader r = {{input->at, input->end, input->arena, false}, LATH_OK, err};
    memset(out, 0, layout->size);
    read_struct(&r, layout, out);
    *input = r.input;
    return r.status;
}

/* Writing. After a failure the rest is dropped. */

typedef struct writer {
    lath_buffer *out;
    lath_status status;
    lath_error *err;
} writer;

static void write_bytes(writer *w, const void *bytes, size_t size) {
    if (size && w->status == LATH_OK) w->status = lath_buffer_append(w->out, bytes, size, w->err);
}

static void write_byte(writer *w, uint64_t byte) { write_bytes(w, &(uint8_t){(uint8_t)byte}, 1); }

static void write_varint(writer *w, uint64_t value) {
    uint8_t bytes[LATH_MAX_VARINT];
    write_bytes(w, bytes, (size_t)(lath_varint_write(bytes, value) - bytes));
}

static void write_field_header(writer *w, size_t previous_id, size_t id, unsigned wire) {
    bool near = id - previous_id <= 15;
    write_byte(w, (near ? id - previous_id : 0) << 4 | wire);
    if (!near) write_varint(w, lath_zigzag((int64_t)id));
}

static void write_struct(writer *w, const lath_thrift_struct *layout, const uint8_t *value);

static void write_item(writer *w, const lath_thrift_member *member, const void *item) {
    switch (member->type) {
    case LATH_THRIFT_BOOL: write_byte(w, *(const bool *)item ? WIRE_TRUE : WIRE_FALSE); break;
    case LATH_THRIFT_I8: write_byte(w, (uint8_t) * (const int32_t *)item); break;
    case LATH_THRIFT_I16:
    case LATH_THRIFT_I32: write_varint(w, lath_zigzag(*(const int32_t *)item)); break;
    case LATH_THRIFT_I64: write_varint(w, lath_zigzag(*(const int64_t *)item)); break;
    case LATH_THRIFT_BINARY: {
        const lath_bytes *bytes = item;
        write_varint(w, bytes->size);
        write_bytes(w, bytes->data, bytes->size);
        break;
    }
    default: write_struct(w, layout_of(member), item);
    }
}

static const uint8_t *pointer_at(const uint8_t *place) {
    const uint8_t *pointer;
    memcpy((void *)&pointer, place, sizeof pointer);
    return pointer;
}

static void write_field(writer *w, const lath_thrift_member *member, size_t previous_id, size_t id,
                        const uint8_t *parent) {
    const uint8_t *value = parent + member->offset;
    if (member->is_list) {
        size_t count = *(const size_t *)(parent + member->companion);
        write_field_header(w, previous_id, id, WIRE_LIST);
        write_byte(w, LATH_MIN(count, LONG_LIST) << 4 | wire_of[member->type]);
        if (count >= LONG_LIST) write_varint(w, count);
        for (size_t i = 0; i < count; i++) write_item(w, member, pointer_at(value) + i * item_size(member));
    } else if (member->type == LATH_THRIFT_BOOL) {
        write_field_header(w, previous_id, id, *value ? WIRE_TRUE : WIRE_FALSE);
    } else {
        write_field_header(w, previous_id, id, wire_of[member->type]);
        write_item(w, member, value);
    }
}

static bool is_present(const lath_thrift_member *member, const uint8_t *parent) {
    if (member->presence == LATH_THRIFT_FLAGGED) return parent[member->companion];
    if (member->presence == LATH_THRIFT_NULLABLE) return pointer_at(parent + member->offset);
    return member->type != LATH_THRIFT_SKIPPED;
}

static void write_union_member(writer *w, const lath_thrift_struct *layout, const uint8_t *value) {
    size_t id = lath_load32(value);
    if (id < layout->member_count && layout->members[id].type != LATH_THRIFT_SKIPPED) {
        write_field(w, &layout->members[id], 0, id, value);
    } else {
        write_field_header(w, 0, id, WIRE_STRUCT);
        write_byte(w, WIRE_STOP);
    }
}

static void write_struct(writer *w, const lath_thrift_struct *layout, const uint8_t *value) {
    if (layout->is_union) write_union_member(w, layout, value);
    for (size_t id = 1, previous_id = 0; !layout->is_union && id < layout->member_count; id++) {
        if (!is_present(&layout->members[id], value)) continue;
        write_field(w, &layout->members[id], previous_id, id, value);
        previous_id = id;
    }
    write_byte(w, WIRE_STOP);
}

lath_status lath_thrift_write(const lath_thrift_struct *layout, const void *value, lath_buffer *out,
                              lath_error *err) {
    writer w = {out, LATH_OK, err};
    write_struct(&w, layout, value);
    return w.status;
}
