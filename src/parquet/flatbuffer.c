/* A table starts with its distance from its vtable. That holds its own size, the table's, and then the
 * offset of each member within the table, all as 16-bit numbers. */
#include "parquet/flatbuffer.h"

#include "kernels/narrow.h"

enum { VTABLE_HEAD = 2 };

/* Reading */

static bool holds(lath_flat_reader *reader, size_t place, size_t size) {
    reader->is_broken |= place > reader->bytes.size || size > reader->bytes.size - place;
    return !reader->is_broken;
}

static int64_t load(lath_flat_reader *reader, size_t place, size_t size) {
    return holds(reader, place, size) ? lath_load_signed(reader->bytes.data + place, size) : 0;
}

size_t lath_flat_follow(lath_flat_reader *reader, size_t place) {
    size_t target = place + (uint32_t)load(reader, place, LATH_FLAT_REFERENCE);
    return holds(reader, target, sizeof(uint32_t)) ? target : 0;
}

static size_t find_member(lath_flat_reader *reader, size_t table, size_t slot) {
    if (!table) return 0;
    size_t vtable = table - (size_t)load(reader, table, 4), entry = 2 * (VTABLE_HEAD + slot);
    if (entry >= (uint16_t)load(reader, vtable, 2)) return 0;
    size_t offset = (uint16_t)load(reader, vtable + entry, 2);
    return offset ? table + offset : 0;
}

int32_t lath_flat_number(lath_flat_reader *reader, size_t table, size_t slot, size_t size,
                         int32_t if_absent) {
    size_t place = find_member(reader, table, slot);
    return place ? (int32_t)load(reader, place, size) : if_absent;
}

size_t lath_flat_table(lath_flat_reader *reader, size_t table, size_t slot) {
    size_t place = find_member(reader, table, slot);
    return place ? lath_flat_follow(reader, place) : 0;
}

static size_t find_items(lath_flat_reader *reader, size_t table, size_t slot, size_t item_size,
                         size_t *count) {
    size_t place = lath_flat_table(reader, table, slot), first = place + sizeof(uint32_t);
    *count = place ? (uint32_t)load(reader, place, sizeof(uint32_t)) : 0;
    if (place && holds(reader, first, *count * item_size)) return first;
    return *count = 0;
}

lath_bytes lath_flat_string(lath_flat_reader *reader, size_t table, size_t slot) {
    size_t size, first = find_items(reader, table, slot, 1, &size);
    return (lath_bytes){reader->bytes.data + first, size};
}

size_t lath_flat_vector(lath_flat_reader *reader, size_t table, size_t slot, size_t *count) {
    return find_items(reader, table, slot, LATH_FLAT_REFERENCE, count);
}

/* Writing */

static size_t add_zeros(lath_flat_writer *writer, size_t size, size_t alignment) {
    lath_buffer *bytes = &writer->bytes;
    size_t padding = (0 - bytes->size) % alignment, place = bytes->size + padding;
    if (writer->status == LATH_OK && place + size > INT32_MAX)
        writer->status = lath_fail(writer->err, LATH_UNSUPPORTED, "the schema and its metadata pass 2 GiB");
    if (writer->status == LATH_OK) writer->status = lath_buffer_reserve(bytes, padding + size, writer->err);
    if (writer->status != LATH_OK) return 0;
    memset(bytes->data + bytes->size, 0, padding + size);
    bytes->size = place + size;
    return place;
}

static void store(lath_flat_writer *writer, size_t place, const void *value, size_t size) {
    if (writer->status == LATH_OK && size) memcpy(writer->bytes.data + place, value, size);
}

/* Every object starts with a 32-bit number. */
static size_t add_object(lath_flat_writer *writer, size_t from, size_t head, size_t size) {
    size_t place = add_zeros(writer, sizeof(uint32_t) + size, sizeof(uint32_t));
    store(writer, from, &(uint32_t){(uint32_t)(place - from)}, LATH_FLAT_REFERENCE);
    store(writer, place, &(uint32_t){(uint32_t)head}, sizeof(uint32_t));
    return place;
}

lath_flat_writer lath_flat_start(lath_error *err) {
    lath_flat_writer writer = {.err = err};
    add_zeros(&writer, LATH_FLAT_REFERENCE, 1);
    return writer;
}

void lath_flat_add_table(lath_flat_writer *writer, size_t from, lath_flat_member *members, size_t count) {
    uint16_t entries[VTABLE_HEAD + LATH_FLAT_MAX_SLOTS] = {(uint16_t)(2 * (VTABLE_HEAD + count))};
    size_t vtable = add_zeros(writer, entries[0], sizeof *entries);
    size_t table = add_zeros(writer, 0, sizeof(uint32_t));
    add_object(writer, from, table - vtable, 0);
    for (size_t i = 0; i < count; i++) {
        if (!members[i].size) continue;
        members[i].place = add_zeros(writer, members[i].size, members[i].size);
        store(writer, members[i].place, &members[i].value, members[i].size);
        entries[VTABLE_HEAD + i] = (uint16_t)(members[i].place - table);
    }
    entries[1] = (uint16_t)(writer->bytes.size - table);
    store(writer, vtable, entries, entries[0]);
}

void lath_flat_add_string(lath_flat_writer *writer, size_t from, lath_bytes text) {
    size_t place = add_object(writer, from, text.size, text.size + 1);
    store(writer, place + sizeof(uint32_t), text.data, text.size);
}

size_t lath_flat_add_vector(lath_flat_writer *writer, size_t from, size_t count) {
    return add_object(writer, from, count, count * LATH_FLAT_REFERENCE) + sizeof(uint32_t);
}
