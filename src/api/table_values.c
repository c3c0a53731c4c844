/* A table's values as plain arrays. */
#include "api/table.h"
#include "column/scalar.h"
#include "column/select.h"
#include "column/type_name.h"
#include "kernels/narrow.h"
#include "pipeline/job.h"

/* Some rows of one block. */
typedef struct stretch {
    const lath_type *type;
    const lath_column *column;
    size_t first, count;
} stretch;

/* One kind of plain array. */
typedef struct getter {
    const char *name;
    size_t width;                           /* of an item */
    bool (*accepts)(const lath_type *type); /* NULL for any type of that width */
    /* False if a value does not fit. What it makes of a null does not matter. */
    bool (*copy)(stretch from, void *out);
} getter;

static const uint8_t *values_of(stretch from) {
    return (const uint8_t *)from.column->values + from.first * lath_type_width(from.type);
}

static bool copy_values(stretch from, void *out) {
    memcpy(out, values_of(from), from.count * lath_type_width(from.type));
    return true;
}

static bool holds_integers(const lath_type *type) {
    return (type->id >= LATH_TYPE_INT8 && type->id <= LATH_TYPE_UINT64) ||
           (type->id >= LATH_TYPE_DATE && type->id <= LATH_TYPE_DURATION);
}

static bool copy_integers(stretch from, void *out) {
    size_t width = lath_type_width(from.type);
    if (width == sizeof(int64_t)) copy_values(from, out);
    else
        lath_narrow()->resize(values_of(from), width, !lath_type_is_unsigned(from.type), from.count, out,
                              sizeof(int64_t));
    for (size_t i = 0; from.type->id == LATH_TYPE_UINT64 && i < from.count; i++)
        if (((int64_t *)out)[i] < 0 && lath_column_is_valid(from.column, from.first + i)) return false;
    return true;
}

static bool holds_doubles(const lath_type *type) {
    return type->id >= LATH_TYPE_INT8 && type->id <= LATH_TYPE_FLOAT64 && type->id != LATH_TYPE_FLOAT16;
}

static bool copy_doubles(stretch from, void *out) {
    if (from.type->id == LATH_TYPE_FLOAT64) return copy_values(from, out);
    double *doubles = out;
    size_t width = lath_type_width(from.type);
    for (size_t i = 0; i < from.count; i++) {
        if (from.type->id == LATH_TYPE_FLOAT32) {
            doubles[i] = ((const float *)from.column->values)[from.first + i];
            continue;
        }
        lath_i128 integer = (lath_i128)lath_scalar_load(from.type, values_of(from) + i * width).number.low;
        doubles[i] = (double)integer;
        if ((lath_i128)doubles[i] != integer && lath_column_is_valid(from.column, from.first + i))
            return false;
    }
    return true;
}

static bool holds_bools(const lath_type *type) { return type->id == LATH_TYPE_BOOL; }

static bool copy_bools(stretch from, void *out) {
    for (size_t i = 0; i < from.count; i++)
        ((bool *)out)[i] = lath_bit_get(from.column->values, from.first + i);
    return true;
}

static bool copy_text(stretch from, void *out) {
    for (size_t i = 0; i < from.count; i++) {
        lath_bytes text = lath_column_text(from.column, from.first + i);
        ((lath_text *)out)[i] = (lath_text){(const char *)text.data, text.size};
    }
    return true;
}

static lath_status get_stretch(const getter *g, stretch from, uint8_t *out, bool *valid, lath_error *err) {
    if (from.type->id != LATH_TYPE_NULL && !g->copy(from, out))
        return lath_fail(err, LATH_CORRUPT, "a value does not fit %s exactly", g->name);
    if (valid) memset(valid, true, from.count);
    for (size_t i = 0; from.column->null_count && i < from.count; i++) {
        if (lath_column_is_valid(from.column, from.first + i)) continue;
        if (!valid) return lath_fail(err, LATH_USAGE, "it has a null\n  pass an array for `valid`");
        valid[i] = false;
        memset(out + i * g->width, 0, g->width);
    }
    return LATH_OK;
}

static const lath_table_part *find_part(const lath_table *table, size_t row) {
    const lath_table_part *part = LATH_ITEMS(table->parts, lath_table_part);
    for (size_t count = LATH_ITEM_COUNT(table->parts, lath_table_part); count > 1; count -= count / 2)
        if (part[count / 2].first_row <= row) part += count / 2;
    return part;
}

static lath_status get_rows(const getter *g, const lath_table *table, size_t index, size_t first,
                            size_t count, uint8_t *out, bool *valid, lath_error *err) {
    const lath_type *type = &table->schema.children[index].type;
    bool is_accepted = g->accepts ? g->accepts(type) : g->width && g->width == lath_type_width(type);
    if (!is_accepted && type->id != LATH_TYPE_NULL)
        return lath_fail(err, LATH_USAGE, "%s cannot be had as %s", lath_type_name(type).text, g->name);
    if (first > table->rows || count > table->rows - first)
        return lath_fail(err, LATH_USAGE, "it has only %zu rows", table->rows);
    const lath_table_part *part = find_part(table, first);
    for (size_t done = 0; done < count; part++) {
        stretch from = {type, &part->block->table.children[index], .first = first + done - part->first_row};
        from.count = LATH_MIN(count - done, from.column->length - from.first);
        LATH_TRY(get_stretch(g, from, out + done * g->width, valid ? valid + done : NULL, err));
        done += from.count;
    }
    return LATH_OK;
}

static lath_status get(const getter *g, const lath_table *table, const char *column, size_t first,
                       size_t count, void *out, bool *valid, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    size_t index = 0;
    LATH_TRY(lath_schema_find(&table->schema, column, &index, err));
    return lath_blame_column(table->schema.children[index].name,
                             get_rows(g, table, index, first, count, out, valid, err), err);
}

lath_status lath_table_get_int64(const lath_table *table, const char *column, size_t first, size_t count,
                                 int64_t *out, bool *valid, lath_error *err) {
    static const getter g = {"int64", sizeof *out, holds_integers, copy_integers};
    return get(&g, table, column, first, count, out, valid, err);
}

lath_status lath_table_get_double(const lath_table *table, const char *column, size_t first, size_t count,
                                  double *out, bool *valid, lath_error *err) {
    static const getter g = {"double", sizeof *out, holds_doubles, copy_doubles};
    return get(&g, table, column, first, count, out, valid, err);
}

lath_status lath_table_get_bool(const lath_table *table, const char *column, size_t first, size_t count,
                                bool *out, bool *valid, lath_error *err) {
    static const getter g = {"bool", sizeof *out, holds_bools, copy_bools};
    return get(&g, table, column, first, count, out, valid, err);
}

lath_status lath_table_get_text(const lath_table *table, const char *column, size_t first, size_t count,
                                lath_text *out, bool *valid, lath_error *err) {
    static const getter g = {"text", sizeof *out, lath_type_is_text, copy_text};
    return get(&g, table, column, first, count, out, valid, err);
}

lath_status lath_table_get_values(const lath_table *table, const char *column, size_t first, size_t count,
                                  void *out, size_t width, bool *valid, lath_error *err) {
    const getter g = {"values of that width", width, NULL, copy_values};
    return get(&g, table, column, first, count, out, valid, err);
}
