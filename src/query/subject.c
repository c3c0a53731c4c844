#include "query/subject.h"

#include "column/names.h"
#include "query/scratch.h"

static size_t count_within(const lath_field *field) {
    if (field->type.id != LATH_TYPE_STRUCT) return lath_type_is_nested(&field->type);
    size_t count = field->child_count;
    for (size_t i = 0; i < field->child_count; i++) count += count_within(&field->children[i]);
    return count;
}

/* Lists the members of a struct from `*next` on. */
static lath_status list_members(const lath_field *whole, const lath_subject *parent, lath_arena *arena,
                                lath_subject **next, lath_error *err) {
    for (size_t place = 0; place < whole->child_count; place++) {
        lath_subject *member = (*next)++;
        lath_field *field = &member->field;
        *member = (lath_subject){whole->children[place], parent, place};
        if (parent && !(field->name = lath_join_names(arena, whole->name, ".", field->name)))
            return lath_fail_memory(err);
        if (field->type.id == LATH_TYPE_STRUCT) {
            LATH_TRY(list_members(field, member, arena, next, err));
        } else if (lath_type_is_nested(&field->type)) {
            const char *name = lath_join_names(arena, "length(", field->name, ")");
            if (!name) return lath_fail_memory(err);
            *(*next)++ =
                (lath_subject){.field = {.name = name, .type.id = LATH_TYPE_INT64}, .parent = member};
        }
    }
    return LATH_OK;
}

lath_status lath_subjects_list(const lath_field *schema, lath_arena *arena, lath_subject **out, size_t *count,
                               lath_error *err) {
    *count = count_within(schema);
    lath_subject *next = *out = lath_arena_alloc(arena, *count, sizeof **out);
    return next ? list_members(schema, NULL, arena, &next, err) : lath_fail_memory(err);
}

static lath_status take_lengths(lath_buffer *room, lath_column *lists, lath_error *err) {
    int64_t *lengths = lath_scratch_array(room, lists->length, sizeof *lengths, err);
    if (!lengths) return LATH_NO_MEMORY;
    const int32_t *offsets = lists->values;
    for (size_t row = 0; row < lists->length; row++) lengths[row] = offsets[row + 1] - offsets[row];
    lists->values = lengths;
    return LATH_OK;
}

/* The parent's validity may already lie in `room`, which then does not move. */
static lath_status inherit_nulls(const lath_column *parent, lath_buffer *room, lath_column *member,
                                 lath_error *err) {
    if (!parent->null_count || member->null_count == member->length) return LATH_OK;
    uint64_t *words = lath_scratch_array(room, parent->length / 64 + 1, sizeof *words, err);
    if (!words) return LATH_NO_MEMORY;
    size_t valid = 0;
    for (size_t first = 0; first < parent->length; first += 64) {
        uint64_t bits = lath_load64(parent->validity + first / 8) & lath_low_bits(parent->length - first);
        if (member->null_count) bits &= lath_load64(member->validity + first / 8);
        words[first / 64] = bits;
        valid += (size_t)__builtin_popcountll(bits);
    }
    member->validity = room->data;
    member->null_count = parent->length - valid;
    return LATH_OK;
}

lath_status lath_subject_read(const lath_subject *subject, const lath_batch *batch,
                              lath_subject_scratch *scratch, lath_column *out, lath_error *err) {
    if (!subject->parent) {
        *out = batch->columns[subject->place];
        return LATH_OK;
    }
    LATH_TRY(lath_subject_read(subject->parent, batch, scratch, out, err));
    if (subject->parent->field.type.id != LATH_TYPE_STRUCT) return take_lengths(&scratch->lengths, out, err);
    lath_column parent = *out;
    *out = lath_column_head(&parent.children[subject->place], parent.length);
    return inherit_nulls(&parent, &scratch->validity, out, err);
}
