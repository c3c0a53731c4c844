#include "parquet/read/values.h"

#include "kernels/rearrange.h"

lath_status lath_pq_values_aim(lath_pq_values *v, lath_pq_decoder *decoder, lath_pq_conversion *conversion,
                               unsigned forms, lath_error *err) {
    const lath_field *field = decoder->leaf->node->field;
    bool is_bool = field->type.id == LATH_TYPE_BOOL;
    *v = (lath_pq_values){decoder,
                          conversion,
                          .width = is_bool ? 1 : lath_type_width(&field->type),
                          .converts = lath_pq_needs_conversion(decoder->leaf),
                          .forms = is_bool ? 0 : forms,
                          .fixed = v->fixed,
                          .indices = v->indices,
                          .text = v->text};
    lath_pq_values_clear(v);
    if (!lath_type_is_text(&field->type)) return LATH_OK;
    if (!v->text.field) return lath_builder_init(&v->text, field, err);
    v->text.field = field; /* all text has one layout */
    return LATH_OK;
}

bool lath_pq_values_lie_in_page(const lath_pq_values *v) {
    return v->width && !v->converts && v->decoder->leaf->physical != LATH_PQ_BOOLEAN;
}

void lath_pq_values_free(lath_pq_values *v) {
    lath_buffer_free(&v->fixed);
    lath_buffer_free(&v->indices);
    lath_builder_free(&v->text);
}

void lath_pq_values_clear(lath_pq_values *v) {
    v->count = v->lent.length = v->fixed.size = v->indices.size = 0;
    if (v->text.field) lath_builder_clear(&v->text);
}

/* Gives the place of `size` more bytes. */
static lath_status extend(lath_pq_values *v, lath_buffer *buffer, size_t size, uint8_t **place,
                          lath_error *err) {
    LATH_TRY(lath_pq_check_room(v->decoder->space, buffer->size + size, err));
    LATH_TRY(lath_buffer_reserve(buffer, size, err));
    *place = buffer->data + buffer->size;
    buffer->size += size;
    return LATH_OK;
}

static size_t text_size(const lath_column *text) {
    const uint32_t *bounds = text->values;
    if (text->form == LATH_FORM_ARROW) return bounds[text->length];
    if (text->form == LATH_FORM_SPANS) return bounds[2 * text->length - 1]; /* with the lengths between */
    lath_scattered_text scattered = lath_column_scattered(text, 0, text->length);
    return lath_texts()->measure(&scattered).total;
}

/* Copies what is lent to the end of what is owned. */
static lath_status settle(lath_pq_values *v, lath_error *err) {
    lath_column lent = v->lent;
    if (!lent.length) return LATH_OK;
    v->lent.length = v->indices.size = 0;
    if (!v->width) {
        LATH_TRY(lath_pq_check_room(v->decoder->space, v->text.bytes.size + text_size(&lent), err));
        return lath_builder_append_column(&v->text, &lent, 0, lent.length, err);
    }
    uint8_t *out;
    LATH_TRY(extend(v, &v->fixed, lent.length * v->width, &out, err));
    if (lent.form == LATH_FORM_ARROW) memcpy(out, lent.values, lent.length * v->width);
    else
        lath_rearrange()->gather(lent.dictionary->values, lent.dictionary->length, v->width, lent.values,
                                 lent.length, out);
    return LATH_OK;
}

lath_status lath_pq_values_leave_page(lath_pq_values *v, lath_error *err) {
    return v->lent.form == LATH_FORM_DICTIONARY ? LATH_OK : settle(v, err);
}

static lath_status add_indices(lath_pq_values *v, size_t count, const lath_column *dictionary,
                               lath_error *err) {
    lath_hybrid_decoder *runs = &v->decoder->runs;
    uint8_t *out;
    if (v->width && !(v->forms & LATH_FORM_DICTIONARY)) {
        LATH_TRY(extend(v, &v->fixed, count * v->width, &out, err));
        return lath_pq_fault(
            lath_hybrid()->look_up(runs, count, dictionary->length, dictionary->values, v->width, out), err);
    }
    LATH_TRY(extend(v, &v->indices, count * sizeof(uint32_t), &out, err));
    v->lent = (lath_column){LATH_FORM_DICTIONARY, v->lent.length + count, .values = v->indices.data,
                            .dictionary = dictionary, .dictionary_id = dictionary->dictionary_id};
    return lath_pq_fault(lath_hybrid()->read_indices(runs, count, dictionary->length, (uint32_t *)out), err);
}

static lath_status add_fixed(lath_pq_values *v, size_t count, lath_error *err) {
    lath_pq_decoder *decoder = v->decoder;
    if (!v->fixed.size && lath_pq_values_lie_in_page(v) && decoder->encoding == LATH_PQ_PLAIN) {
        v->lent = (lath_column){.length = count};
        return lath_pq_lend_fixed(decoder, count, &v->lent.values, err);
    }
    uint8_t *out;
    LATH_TRY(extend(v, &v->fixed, count * v->width, &out, err));
    if (!v->converts) return lath_pq_decode_fixed(decoder, count, out, err);

    lath_column physical = {.length = count};
    if (decoder->leaf->physical == LATH_PQ_BYTE_ARRAY) {
        LATH_TRY(lath_pq_decode_text(decoder, count, &physical, err));
    } else {
        lath_buffer *scratch = &decoder->space->physical;
        LATH_TRY(lath_pq_check_room(decoder->space, count * decoder->leaf->width, err));
        LATH_TRY(lath_pq_renew(scratch, count * decoder->leaf->width, err));
        LATH_TRY(lath_pq_decode_fixed(decoder, count, scratch->data, err));
        physical.values = scratch->data;
    }
    return lath_pq_convert(v->conversion, &physical, out, err);
}

lath_status lath_pq_values_add(lath_pq_values *v, size_t count, const lath_column *dictionary,
                               lath_error *err) {
    if (!count) return LATH_OK;
    v->count += count;
    LATH_TRY(lath_pq_decoder_start(v->decoder, err));
    if (dictionary) return add_indices(v, count, dictionary, err);
    LATH_TRY(settle(v, err));
    return v->width ? add_fixed(v, count, err) : lath_pq_decode_text(v->decoder, count, &v->lent, err);
}

/* Gives every row an item of `buffer`, which has one for each value. */
static lath_status spread(lath_pq_values *v, lath_buffer *buffer, size_t size, const uint8_t *validity,
                          size_t rows, lath_column *out, lath_error *err) {
    bool has_offsets = !v->width && out->form == LATH_FORM_ARROW;
    uint8_t *added;
    buffer->size = (v->count + has_offsets) * size;
    if (rows > v->count) {
        LATH_TRY(extend(v, buffer, (rows - v->count) * size, &added, err));
        if (has_offsets) lath_rearrange()->spread_offsets((uint32_t *)buffer->data, v->count, validity, rows);
        else lath_rearrange()->spread(buffer->data, size, v->count, validity, rows, buffer->data);
    }
    LATH_TRY(lath_buffer_reserve(buffer, 0, err)); /* even an empty column has a buffer */
    out->values = buffer->data;
    out->length = rows;
    return LATH_OK;
}

/* The values stay in their page if there are no nulls, and the levels before them leave them aligned. */
static lath_status finish_plain(lath_pq_values *v, const uint8_t *validity, size_t rows, lath_column *out,
                                lath_error *err) {
    size_t alignment = LATH_MIN(v->width & -v->width, sizeof(lath_i128));
    *out = v->lent;
    if (rows == v->count && !((uintptr_t)out->values & (alignment - 1))) return LATH_OK;
    uint8_t *place;
    LATH_TRY(extend(v, &v->fixed, rows * v->width, &place, err));
    lath_rearrange()->spread(v->lent.values, v->width, v->count, validity, rows, place);
    *out = (lath_column){.length = rows, .values = place};
    return LATH_OK;
}

lath_status lath_pq_values_finish(lath_pq_values *v, const uint8_t *validity, size_t rows, lath_column *out,
                                  lath_error *err) {
    bool all_lent = v->count && v->lent.length == v->count;
    lath_form form = v->lent.form;
    if (all_lent && form == LATH_FORM_ARROW && v->width) return finish_plain(v, validity, rows, out, err);
    if (all_lent && (form == LATH_FORM_ARROW || form & v->forms)) {
        /* Whoever takes the indices may expand them. */
        if (form == LATH_FORM_DICTIONARY && v->count * v->longest_entry > v->decoder->space->batch_limit)
            LATH_TRY(lath_pq_check_room(v->decoder->space, text_size(&v->lent), err));
        *out = v->lent;
        return spread(v, form == LATH_FORM_DICTIONARY ? &v->indices : &v->decoder->bounds,
                      form == LATH_FORM_SPANS ? sizeof(lath_span) : sizeof(uint32_t), validity, rows, out,
                      err);
    }
    LATH_TRY(settle(v, err));
    *out = (lath_column){.bytes = v->text.bytes.data};
    return v->width ? spread(v, &v->fixed, v->width, validity, rows, out, err)
                    : spread(v, &v->text.values, sizeof(uint32_t), validity, rows, out, err);
}
