#include "pipeline/meta_cells.h"

#include "base/utf8.h"
#include "kernels/compare.h"
#include <math.h>

#define FIELD(label, kind)                                                                                   \
    { .name = (label), .type = {.id = LATH_TYPE_##kind}, .nullable = true }

const lath_field lath_meta_fields[] = {
    [LATH_META_ROW_GROUP] = FIELD("row_group", INT64),
    [LATH_META_COLUMN] = FIELD("column", STRING),
    [LATH_META_PHYSICAL] = FIELD("physical", STRING),
    [LATH_META_LOGICAL] = FIELD("logical", STRING),
    [LATH_META_ENCODINGS] = FIELD("encodings", STRING),
    [LATH_META_CODEC] = FIELD("codec", STRING),
    [LATH_META_VALUES] = FIELD("values", INT64),
    [LATH_META_NULLS] = FIELD("nulls", INT64),
    [LATH_META_BYTES] = FIELD("bytes", INT64),
    [LATH_META_UNCOMPRESSED] = FIELD("uncompressed", INT64),
    [LATH_META_PERCENT] = FIELD("percent", FLOAT64),
    [LATH_META_MIN] = FIELD("min", STRING),
    [LATH_META_MAX] = FIELD("max", STRING),
    [LATH_META_SHORTENED] = FIELD("shortened", BOOL),
    [LATH_META_COLUMN_INDEX] = FIELD("column_index", BOOL),
    [LATH_META_OFFSET_INDEX] = FIELD("offset_index", BOOL),
    [LATH_META_BLOOM_FILTER] = FIELD("bloom_filter", BOOL),
    [LATH_META_BRIEF_PHYSICAL] = FIELD("physical", STRING),
    [LATH_META_BRIEF_ENCODINGS] = FIELD("encodings", STRING),
    [LATH_META_MARKED_MIN] = FIELD("min", STRING),
    [LATH_META_MARKED_MAX] = FIELD("max", STRING),
    [LATH_META_INDEXES] = FIELD("indexes", STRING),
    [LATH_META_BAR] = FIELD("share", STRING),
};

static lath_status append(lath_buffer *out, const char *text, lath_error *err) {
    return lath_buffer_append(out, text, strlen(text), err);
}

static lath_status append_word(lath_buffer *out, const char *word, lath_error *err) {
    if (out->size) LATH_TRY(append(out, " ", err));
    return append(out, word, err);
}

lath_status lath_meta_append_text(lath_buffer *out, lath_bytes text, lath_error *err) {
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        uint32_t code_point = 0;
        char escape[LATH_MAX_ESCAPE];
        if ((size = lath_utf8_decode(text.data + at, text.size - at, &code_point))) {
            LATH_TRY(lath_buffer_append(out, text.data + at, size, err));
        } else {
            size = lath_utf8_printable(text.data + at, text.size - at, escape);
            LATH_TRY(append(out, escape, err));
        }
    }
    return LATH_OK;
}

static lath_status append_path(lath_buffer *out, const lath_pq_leaf *leaf, lath_error *err) {
    for (size_t i = 0; i < leaf->path_count; i++) {
        if (i) LATH_TRY(append(out, ".", err));
        LATH_TRY(lath_meta_append_text(out, leaf->path[i], err));
    }
    return LATH_OK;
}

static const char *codec_name(int32_t codec) { return lath_codec_name((lath_codec)codec); }

static const char *brief_encoding_name(int32_t encoding) {
    switch (encoding) {
    case LATH_PQ_PLAIN: return "plain";
    case LATH_PQ_RLE: return "rle";
    case LATH_PQ_BIT_PACKED: return "packed";
    case LATH_PQ_PLAIN_DICTIONARY:
    case LATH_PQ_RLE_DICTIONARY: return "dictionary";
    case LATH_PQ_DELTA_BINARY_PACKED: return "delta";
    case LATH_PQ_DELTA_LENGTH_BYTE_ARRAY: return "delta_length";
    case LATH_PQ_DELTA_BYTE_ARRAY: return "delta_prefix";
    case LATH_PQ_BYTE_STREAM_SPLIT: return "split";
    default: return lath_pq_encoding_name(encoding);
    }
}

static lath_status append_names(lath_buffer *out, uint32_t bits, const char *(*name_of)(int32_t),
                                lath_error *err) {
    for (; bits; bits &= bits - 1) LATH_TRY(append_word(out, name_of(__builtin_ctz(bits)), err));
    return LATH_OK;
}

static lath_status append_formatted(lath_meta_scratch *scratch, lath_builder *value, lath_error *err) {
    lath_column column = lath_builder_view(value);
    lath_span spans[1 + LATH_PADDING / sizeof(lath_span)];
    const uint8_t *borrowed = NULL;
    lath_formatter_clear(&scratch->formatter);
    LATH_TRY(lath_format_bare(&scratch->formatter, (lath_slice){value->field, &column, 0, 1}, spans,
                              &borrowed, err));
    const uint8_t *text = borrowed ? borrowed : scratch->formatter.text.data;
    return lath_buffer_append(&scratch->text, text + spans->start, spans->end - spans->start, err);
}

static lath_status build_value(lath_builder *builder, const lath_scalar *value, lath_error *err) {
    const lath_type *type = &builder->field->type;
    if (lath_type_is_text(type))
        return lath_builder_append_text(builder, value->text.data, value->text.size, err);
    double real = lath_type_is_float(type) ? lath_float_of_rank((int64_t)value->number.low) : 0;
    float single = (float)real;
    const void *bytes = type->id == LATH_TYPE_FIXED_BINARY ? (const void *)value->text.data : &value->number;
    if (lath_type_is_float(type)) bytes = type->id == LATH_TYPE_FLOAT64 ? (const void *)&real : &single;
    return lath_builder_append_values(builder, bytes, NULL, 1, err);
}

/* As cat would print the value. */
static lath_status append_bound(lath_meta_scratch *scratch, const lath_pq_leaf *leaf,
                                const lath_scalar *value, lath_error *err) {
    lath_field field = *leaf->node->field;
    if (field.type.id == LATH_TYPE_STRING) return lath_meta_append_text(&scratch->text, value->text, err);
    if (field.type.id == LATH_TYPE_FLOAT16) field.type.id = LATH_TYPE_FLOAT32;
    if (field.type.id == LATH_TYPE_FIXED_BINARY && value->text.size != leaf->width)
        field = (lath_field){.name = "", .type = {.id = LATH_TYPE_BINARY}};
    lath_builder builder = {0};
    lath_status status = lath_builder_init(&builder, &field, err);
    if (status == LATH_OK) status = build_value(&builder, value, err);
    if (status == LATH_OK) status = append_formatted(scratch, &builder, err);
    lath_builder_free(&builder);
    return status;
}

/* Short enough that a table never cuts it. The largest column fills it. */
static lath_status append_bar(lath_buffer *out, const lath_meta_row *row, lath_error *err) {
    enum { CELLS = 14 };
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int left = (int)ceil(8.0 * CELLS * (double)row->about.stored_bytes / row->most_bytes);
    for (; left > 0; left -= 8) LATH_TRY(append(out, eighths[LATH_MIN(left, 8)], err));
    return LATH_OK;
}

static lath_status append_indexes(lath_buffer *out, const lath_pq_description *about, lath_error *err) {
    if (about->has_offset_index) LATH_TRY(append(out, about->has_column_index ? "page" : "offset", err));
    return about->has_bloom_filter ? append_word(out, "bloom", err) : LATH_OK;
}

static lath_status append_brief_physical(lath_buffer *out, const lath_pq_leaf *leaf, lath_error *err) {
    lath_excerpt name = lath_pq_physical_text(leaf);
    const char *width = strchr(name.text, '(');
    if (width) LATH_TRY(append(out, "FIXED", err));
    return append(out, width ? width : name.text, err);
}

static lath_status append_words(lath_buffer *out, lath_meta_cell cell, const lath_meta_row *row,
                                lath_error *err) {
    const lath_pq_description *about = &row->about;
    switch (cell) {
    case LATH_META_COLUMN: return append_path(out, row->leaf, err);
    case LATH_META_PHYSICAL: return append(out, lath_pq_physical_text(row->leaf).text, err);
    case LATH_META_BRIEF_PHYSICAL: return append_brief_physical(out, row->leaf, err);
    case LATH_META_LOGICAL: return append(out, lath_pq_logical_text(row->leaf).text, err);
    case LATH_META_ENCODINGS: return append_names(out, about->encodings, lath_pq_encoding_name, err);
    case LATH_META_BRIEF_ENCODINGS: return append_names(out, about->encodings, brief_encoding_name, err);
    case LATH_META_CODEC: return append_names(out, about->codecs, codec_name, err);
    case LATH_META_INDEXES: return append_indexes(out, about, err);
    default: return append_bar(out, row, err);
    }
}

static lath_status put_bound(lath_report *report, const lath_pq_leaf *leaf, const lath_pq_bound *bound,
                             bool is_marked, lath_meta_scratch *scratch, lath_error *err) {
    lath_buffer *text = &scratch->text;
    if (!bound->is_known) return lath_report_text(report, NULL, err);
    if (is_marked && bound->is_loose) LATH_TRY(append(text, "~", err));
    LATH_TRY(append_bound(scratch, leaf, &bound->value, err));
    if (!text->size) return lath_report_text(report, is_marked ? "(empty)" : "", err);
    return lath_report_bytes(report, text->data, text->size, err);
}

lath_status lath_meta_put_cell(lath_report *report, lath_meta_cell cell, const lath_meta_row *row,
                               lath_meta_scratch *scratch, lath_error *err) {
    const lath_pq_description *about = &row->about;
    const lath_pq_bound *min = &about->min, *max = &about->max;
    bool is_shortened = (min->is_known && min->is_loose) || (max->is_known && max->is_loose);
    double percent = round(1000 * (double)about->stored_bytes / row->total_bytes) / 10;
    scratch->text.size = 0;
    switch (cell) {
    case LATH_META_ROW_GROUP: return lath_report_number(report, (int64_t)row->row_group, err);
    case LATH_META_VALUES: return lath_report_number(report, about->values, err);
    case LATH_META_NULLS: return lath_report_value(report, about->nulls < 0 ? NULL : &about->nulls, err);
    case LATH_META_BYTES: return lath_report_number(report, about->stored_bytes, err);
    case LATH_META_UNCOMPRESSED: return lath_report_number(report, about->unpacked_bytes, err);
    case LATH_META_PERCENT: return lath_report_value(report, &percent, err);
    case LATH_META_SHORTENED: return lath_report_value(report, &is_shortened, err);
    case LATH_META_COLUMN_INDEX: return lath_report_value(report, &about->has_column_index, err);
    case LATH_META_OFFSET_INDEX: return lath_report_value(report, &about->has_offset_index, err);
    case LATH_META_BLOOM_FILTER: return lath_report_value(report, &about->has_bloom_filter, err);
    case LATH_META_MIN:
    case LATH_META_MARKED_MIN: return put_bound(report, row->leaf, min, cell != LATH_META_MIN, scratch, err);
    case LATH_META_MAX:
    case LATH_META_MARKED_MAX: return put_bound(report, row->leaf, max, cell != LATH_META_MAX, scratch, err);
    default: LATH_TRY(append_words(&scratch->text, cell, row, err));
    }
    return lath_report_bytes(report, scratch->text.size ? scratch->text.data : NULL, scratch->text.size, err);
}
