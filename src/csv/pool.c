#include "csv/pool.h"

#include "csv/sample.h"
#include "csv/schema.h"

static const uint32_t marks = LATH_SEEN_DECIMAL_POINT | LATH_SEEN_DECIMAL_COMMA | LATH_SEEN_OPEN_POINT |
                              LATH_SEEN_OPEN_COMMA | LATH_SEEN_GROUPS | LATH_SEEN_CODE_GROUPS |
                              LATH_SEEN_ADDRESS;

void lath_csv_gather(lath_csv_column *column, size_t *decider, const lath_csv_column *found, size_t file) {
    if (!column->rules.delimiter) {
        *column = (lath_csv_column){.rules = found->rules};
        column->rules.file_marks = 0;
    }
    if (column->is_final) return;
    if (!column->rules.order_hint) column->rules.order_hint = found->rules.order_hint;
    bool is_first = column->evidence.reading.type.id == LATH_TYPE_NULL;
    bool had_values = column->evidence.reading.verdict != LATH_NO_VALUES;
    bool changed = lath_csv_merge(&column->evidence, &found->evidence, 0, &column->rules);
    if (is_first || !had_values || (changed && found->evidence.witness.exists)) *decider = file;
}

const lath_csv_family *lath_csv_pool_family(const lath_csv_pool *pool, uint8_t delimiter) {
    for (size_t i = 0; i < pool->family_count; i++)
        if (pool->families[i].delimiter == delimiter) return &pool->families[i];
    return NULL;
}

static const lath_csv_family *add_family(lath_csv_pool *pool, uint8_t delimiter) {
    if (!pool->families) pool->families = lath_arena_alloc(&pool->arena, UINT8_MAX, sizeof *pool->families);
    lath_csv_family family = {delimiter,
                              lath_arena_alloc(&pool->arena, pool->column_count, sizeof *family.columns),
                              lath_arena_alloc(&pool->arena, pool->column_count, sizeof *family.files)};
    if (!pool->families || !family.columns || !family.files) return NULL;
    pool->families[pool->family_count] = family;
    return &pool->families[pool->family_count++];
}

lath_status lath_csv_pool_add(lath_csv_pool *pool, size_t column, const lath_csv_column *found, size_t file,
                              lath_error *err) {
    const lath_csv_family *family = lath_csv_pool_family(pool, found->rules.delimiter);
    if (!family) family = add_family(pool, found->rules.delimiter);
    if (!family) return lath_fail_memory(err);
    lath_csv_gather(&family->columns[column], &family->files[column], found, file);
    return LATH_OK;
}

static void learn(const lath_csv_family *family, const lath_csv_family *other, size_t column) {
    lath_csv_column found = other->columns[column];
    if (!family->columns[column].rules.delimiter || !found.rules.delimiter) return;
    found.evidence.seen &= ~marks;
    lath_csv_gather(&family->columns[column], &family->files[column], &found, other->files[column]);
}

void lath_csv_pool_share(lath_csv_pool *pool) {
    for (size_t i = 0; i < pool->family_count; i++) {
        const lath_csv_family *family = &pool->families[i];
        for (size_t other = 0; other < pool->family_count; other++)
            for (size_t column = 0; other != i && column < pool->column_count; column++)
                learn(family, &pool->families[other], column);
        lath_csv_share_decimal_mark(
            &(lath_csv_table){.layout.columns = pool->column_count, .columns = family->columns});
    }
}

void lath_csv_pool_conclude(lath_csv_pool *pool, size_t column) {
    for (size_t i = 0; i < pool->family_count; i++) lath_csv_make_final(&pool->families[i].columns[column]);
}
