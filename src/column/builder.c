#include "column/builder.h"

#include "kernels/bitmap.h"
#include "kernels/rearrange.h"

static lath_status make_buffers(lath_builder *builder, const lath_field *field, lath_error *err) {
    *builder = (lath_builder){.field = field, .members.parent = field};
    LATH_TRY(lath_buffer_reserve(&builder->values, sizeof(int32_t), err));
    if (lath_type_is_text(&field->type)) LATH_TRY(lath_buffer_reserve(&builder->bytes, 0, err));
    if (lath_type_has_offsets(&field->type))
        LATH_TRY(lath_buffer_append(&builder->values, &(int32_t){0}, sizeof(int32_t), err));
    if (!field->child_count) return LATH_OK;

    builder->child_views = lath_alloc(field->child_count, sizeof *builder->child_views);
    builder->children = lath_alloc(field->child_count, sizeof *builder->children);
    if (!builder->children || !builder->child_views) return lath_fail_memory(err);
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(lath_builder_init(&builder->children[i], &field->children[i], err));
    return LATH_OK;
}

lath_status lath_builder_init(lath_builder *builder, const lath_field *field, lath_error *err) {
    lath_status status = make_buffers(builder, field, err);
    if (status != LATH_OK) lath_builder_free(builder);
    return status;
}

void lath_builder_free(lath_builder *builder) {
    if (builder->children)
        for (size_t i = 0; i < builder->field->child_count; i++) lath_builder_free(&builder->children[i]);
    lath_free(builder->children);
    lath_free(builder->child_views);
    lath_arena_free(&builder->member_index);
    lath_buffer_free(&builder->validity);
    lath_buffer_free(&builder->values);
    lath_buffer_free(&builder->bytes);
    *builder = (lath_builder){0};
}

void lath_builder_clear(lath_builder *builder) {
    builder->length = builder->null_count = builder->validity.size = builder->bytes.size = 0;
    builder->values.size = lath_type_has_offsets(&builder->field->type) ? sizeof(int32_t) : 0;
    for (size_t i = 0; i < builder->field->child_count; i++) lath_builder_clear(&builder->children[i]);
}

static lath_status resize_bitmap(lath_buffer *bitmap, size_t bits, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(bitmap, lath_bitmap_bytes(bits) - bitmap->size, err));
    bitmap->size = lath_bitmap_bytes(bits);
    return LATH_OK;
}

/* Makes room for the validity of `count` more rows. Rows before the first null have had no bits. */
static lath_status extend_validity(lath_builder *builder, size_t count, lath_error *err) {
    LATH_TRY(resize_bitmap(&builder->validity, builder->length + count, err));
    if (!builder->null_count)
        lath_bitmap()->append_repeated(builder->validity.data, 0, true, builder->length);
    return LATH_OK;
}

/* Each of the next three ends an append: it records validity and counts the rows. */
static lath_status add_valid_rows(lath_builder *builder, size_t count, lath_error *err) {
    if (builder->null_count) {
        LATH_TRY(extend_validity(builder, count, err));
        lath_bitmap()->append_repeated(builder->validity.data, builder->length, true, count);
    }
    builder->length += count;
    return LATH_OK;
}

static lath_status add_flagged_rows(lath_builder *builder, const bool *valid, size_t count, lath_error *err) {
    if (!valid || (!builder->null_count && !memchr(valid, false, count)))
        return add_valid_rows(builder, count, err);
    LATH_TRY(extend_validity(builder, count, err));
    builder->null_count +=
        count - lath_bitmap_append_bools(builder->validity.data, builder->length, valid, count);
    builder->length += count;
    return LATH_OK;
}

static lath_status add_rows_of(lath_builder *builder, const lath_column *column, size_t first, size_t count,
                               lath_error *err) {
    size_t nulls = count;
    if (builder->field->type.id != LATH_TYPE_NULL) {
        nulls = column->null_count ? count - lath_bitmap()->count_ones(column->validity, first, count) : 0;
        if (!nulls) return add_valid_rows(builder, count, err);
        LATH_TRY(extend_validity(builder, count, err));
        lath_bitmap()->append_bits(builder->validity.data, builder->length, column->validity, first, count);
    }
    builder->null_count += nulls;
    builder->length += count;
    return LATH_OK;
}

lath_status lath_builder_append_values(lath_builder *builder, const void *values, const bool *valid,
                                       size_t count, lath_error *err) {
    const lath_type *type = &builder->field->type;
    if (type->id == LATH_TYPE_BOOL) {
        LATH_TRY(resize_bitmap(&builder->values, builder->length + count, err));
        lath_bitmap_append_bools(builder->values.data, builder->length, values, count);
    } else LATH_TRY(lath_buffer_append(&builder->values, values, count * lath_type_width(type), err));
    return add_flagged_rows(builder, valid, count, err);
}

static lath_status check_offset(const lath_builder *builder, size_t offset, lath_error *err) {
    if (offset <= INT32_MAX) return LATH_OK;
    return lath_fail(err, LATH_UNSUPPORTED, "column \"%s\" has over 2^31 bytes or elements in one batch",
                     lath_excerpt_of(builder->field->name).text);
}

/* Returns the place of `count` more offsets. The one before it is the present end. */
static lath_status extend_offsets(lath_builder *builder, size_t count, int32_t **offsets, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&builder->values, count * sizeof **offsets, err));
    *offsets = (int32_t *)(builder->values.data + builder->values.size);
    builder->values.size += count * sizeof **offsets;
    return LATH_OK;
}

lath_status lath_builder_append_text(lath_builder *builder, const void *bytes, size_t size, lath_error *err) {
    int32_t *offset;
    bool valid = bytes != NULL;
    if (valid) {
        LATH_TRY(check_offset(builder, builder->bytes.size + size, err));
        LATH_TRY(lath_buffer_append(&builder->bytes, bytes, size, err));
    }
    LATH_TRY(extend_offsets(builder, 1, &offset, err));
    *offset = (int32_t)builder->bytes.size;
    return add_flagged_rows(builder, &valid, 1, err);
}

static lath_status end_range(lath_builder *builder, lath_error *err) {
    size_t end = builder->children ? builder->children->length : builder->bytes.size;
    LATH_TRY(check_offset(builder, end, err));
    return lath_buffer_append(&builder->values, &(int32_t){(int32_t)end}, sizeof(int32_t), err);
}

lath_status lath_builder_end_nested(lath_builder *builder, lath_error *err) {
    if (lath_type_has_offsets(&builder->field->type)) LATH_TRY(end_range(builder, err));
    return add_valid_rows(builder, 1, err);
}

lath_status lath_builder_append_null(lath_builder *builder, lath_error *err) {
    const lath_type *type = &builder->field->type;
    const bool no = false;
    size_t width = lath_type_width(type);
    if (type->id == LATH_TYPE_NULL) return add_rows_of(builder, &(lath_column){0}, 0, 1, err);
    if (type->id == LATH_TYPE_BOOL) return lath_builder_append_values(builder, &no, &no, 1, err);
    if (lath_type_has_offsets(type)) LATH_TRY(end_range(builder, err));
    for (size_t i = 0; type->id == LATH_TYPE_STRUCT && i < builder->field->child_count; i++)
        LATH_TRY(lath_builder_append_null(&builder->children[i], err));
    LATH_TRY(lath_buffer_reserve(&builder->values, width, err));
    memset(builder->values.data + builder->values.size, 0, width);
    builder->values.size += width;
    return add_flagged_rows(builder, &no, 1, err);
}

/* Exact, unless a short dictionary gives a bound that fits the room at hand, which saves a pass. */
static lath_text_sizes bound_text(const lath_column *column, const lath_scattered_text *text, size_t room) {
    if (text->indices && column->dictionary->length < text->count) {
        size_t longest = lath_texts()->longest(text->bounds, column->dictionary->length);
        if (longest * text->count <= room) return (lath_text_sizes){longest * text->count, longest};
    }
    return lath_texts()->measure(text);
}

static lath_status append_scattered_text(lath_builder *builder, const lath_column *column, size_t first,
                                         size_t count, lath_error *err) {
    lath_buffer *bytes = &builder->bytes;
    lath_scattered_text text = lath_column_scattered(column, first, count);
    lath_text_sizes sizes = bound_text(column, &text, LATH_MIN(bytes->capacity, INT32_MAX) - bytes->size);
    LATH_TRY(check_offset(builder, bytes->size + sizes.total, err));
    LATH_TRY(lath_buffer_reserve(bytes, sizes.total, err));
    int32_t *offsets;
    LATH_TRY(extend_offsets(builder, count, &offsets, err));
    bytes->size = lath_texts()->join(&text, sizes.longest, bytes->data, bytes->size, (uint32_t *)offsets);
    return LATH_OK;
}

/* Text, lists and maps in Arrow's layout: what the rows hold is one range. */
static lath_status append_ranges(lath_builder *builder, const lath_column *column, size_t first, size_t count,
                                 lath_error *err) {
    const int32_t *from = (const int32_t *)column->values + first;
    size_t start = (size_t)from[0], size = (size_t)(from[count] - from[0]);
    int32_t *offsets;
    LATH_TRY(extend_offsets(builder, count, &offsets, err));
    LATH_TRY(check_offset(builder, (size_t)offsets[-1] + size, err));
    int32_t shift = offsets[-1] - from[0];
    for (size_t i = 0; i < count; i++) offsets[i] = from[i + 1] + shift;
    if (builder->children)
        return lath_builder_append_column(builder->children, column->children, start, size, err);
    return size ? lath_buffer_append(&builder->bytes, column->bytes + start, size, err) : LATH_OK;
}

static lath_status append_bits(lath_builder *builder, const lath_column *column, size_t first, size_t count,
                               lath_error *err) {
    LATH_TRY(resize_bitmap(&builder->values, builder->length + count, err));
    if (column->form == LATH_FORM_ARROW) {
        lath_bitmap()->append_bits(builder->values.data, builder->length, column->values, first, count);
        return LATH_OK;
    }
    const uint32_t *rows = (const uint32_t *)column->values + first;
    for (size_t i = 0; i < count; i++) {
        bool value = lath_bit_get(column->dictionary->values, rows[i]);
        lath_bitmap_append_bools(builder->values.data, builder->length + i, &value, 1);
    }
    return LATH_OK;
}

static lath_status append_fixed(lath_builder *builder, const lath_column *column, size_t first, size_t count,
                                lath_error *err) {
    size_t width = lath_type_width(&builder->field->type);
    if (!width) return LATH_OK;
    if (column->form == LATH_FORM_ARROW)
        return lath_buffer_append(&builder->values, (const uint8_t *)column->values + first * width,
                                  count * width, err);
    LATH_TRY(lath_buffer_reserve(&builder->values, count * width, err));
    uint8_t *out = builder->values.data + builder->values.size;
    const uint32_t *rows = (const uint32_t *)column->values + first;
    lath_rearrange()->gather(column->dictionary->values, column->dictionary->length, width, rows, count, out);
    builder->values.size += count * width;
    return LATH_OK;
}

static lath_status append_contents(lath_builder *builder, const lath_column *column, size_t first,
                                   size_t count, lath_error *err) {
    const lath_type *type = &builder->field->type;
    if (lath_type_has_offsets(type) && column->form == LATH_FORM_ARROW)
        return append_ranges(builder, column, first, count, err);
    if (lath_type_is_text(type)) return append_scattered_text(builder, column, first, count, err);
    if (type->id == LATH_TYPE_BOOL) return append_bits(builder, column, first, count, err);
    for (size_t i = 0; i < builder->field->child_count; i++)
        LATH_TRY(lath_builder_append_column(&builder->children[i], &column->children[i], first, count, err));
    return append_fixed(builder, column, first, count, err);
}

lath_status lath_builder_append_column(lath_builder *builder, const lath_column *column, size_t first,
                                       size_t count, lath_error *err) {
    if (!count) return LATH_OK;
    LATH_TRY(append_contents(builder, column, first, count, err));
    return add_rows_of(builder, column, first, count, err);
}

size_t lath_builder_find_member(lath_builder *builder, const char *name, size_t guess) {
    builder->members.arena = &builder->member_index; /* the builder may have moved */
    return lath_find_exact(&builder->members, name, guess);
}

lath_column lath_builder_view(lath_builder *builder) {
    for (size_t i = 0; i < builder->field->child_count; i++)
        builder->child_views[i] = lath_builder_view(&builder->children[i]);
    return (lath_column){
        .length = builder->length,
        .null_count = builder->null_count,
        .validity = builder->null_count ? builder->validity.data : NULL,
        .values = builder->values.data,
        .bytes = builder->bytes.data,
        .children = builder->child_views,
    };
}
