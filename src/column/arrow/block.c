#include "column/arrow/block.h"

#include "base/budget.h"

enum {
    LARGEST_GUESS = 64 << 20,
    CACHE_LINE = 64,
    SLABS_PER_BUDGET = 64, /* the unused end of each worker's slab is charged too */
};

typedef struct lath_slab {
    lath_holders holders;
    lath_buffer memory;
} lath_slab;

static void release_slab(lath_slab *slab) {
    if (!slab || !lath_let_go(&slab->holders)) return;
    lath_buffer_free(&slab->memory);
    lath_free(slab);
}

void lath_block_release(lath_block *block) {
    if (!block || !lath_let_go(&block->holders)) return;
    for (size_t i = 0; i < LATH_COUNT_OF(block->slabs); i++) release_slab(block->slabs[i]);
    lath_block_list_clear(&block->parts);
    lath_free(block);
}

void lath_block_list_push(lath_block_list *list, lath_block *block) {
    block->next = NULL;
    *(list->first ? &list->last->next : &list->first) = block;
    list->last = block;
}

lath_block *lath_block_list_pop(lath_block_list *list) {
    lath_block *block = list->first;
    if (block) list->first = block->next;
    return block;
}

void lath_block_list_clear(lath_block_list *list) {
    while (list->first) lath_block_release(lath_block_list_pop(list));
}

void lath_block_maker_free(lath_block_maker *maker) {
    lath_builder_free(&maker->rows);
    release_slab(maker->slab);
    release_slab(maker->lender);
}

/* Hands out consecutive parts of some room. Without one, it only adds up their sizes. */
typedef struct cutter {
    uint8_t *room;
    size_t used;
} cutter;

static uint8_t *cut(cutter *c, size_t size) {
    uint8_t *part = c->room ? c->room + c->used : NULL;
    c->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE + LATH_PADDING;
    return part;
}

/* Gives the cutter as much room as it has added up. The caller holds `*slab`. */
static lath_status find_room(lath_block_maker *maker, cutter *c, lath_slab **slab, lath_error *err) {
    size_t size = c->used;
    if (!size) return LATH_OK;
    if (!maker->slab || size > maker->slab->memory.capacity - maker->slab->memory.size) {
        release_slab(maker->slab);
        if (!(maker->slab = lath_alloc(1, sizeof *maker->slab))) return lath_fail_memory(err);
        size_t usual = LATH_MIN(4 * maker->bytes_made, maker->slab_bytes);
        usual = LATH_MIN(usual, lath_budget_left() / SLABS_PER_BUDGET);
        LATH_TRY(lath_buffer_reserve(&maker->slab->memory, LATH_MAX(size, usual), err));
    }
    *slab = maker->slab;
    lath_hold(&maker->slab->holders);
    *c = (cutter){.room = maker->slab->memory.data + maker->slab->memory.size};
    maker->slab->memory.size += size;
    maker->bytes_made += size;
    return LATH_OK;
}

static void lend(cutter *c, lath_buffer *buffer, size_t size) {
    uint8_t *part = cut(c, size);
    if (!part) return;
    size_t kept = buffer->size; /* at most the first offset */
    lath_buffer_free(buffer);
    memset(part, 0, kept);
    *buffer = (lath_buffer){.data = part, .size = kept, .capacity = size, .is_lent = true};
}

/* Of the rows' text in bytes, or of their lists in elements. */
static size_t contents_of(const lath_column *column) {
    const int32_t *offsets = column->values;
    if (column->form == LATH_FORM_ARROW) return column->length ? offsets[column->length] - offsets[0] : 0;
    lath_scattered_text text = lath_column_scattered(column, 0, column->length);
    return lath_texts()->measure(&text).total;
}

static void lend_buffers(cutter *c, lath_builder *builder, const lath_column *sample, size_t rows) {
    const lath_type *type = &builder->field->type;
    size_t inner = rows;
    if (sample->validity) lend(c, &builder->validity, lath_bitmap_bytes(rows));
    if (lath_type_has_offsets(type)) {
        lend(c, &builder->values, (rows + 1) * sizeof(int32_t));
        double mean = (double)contents_of(sample) / (double)LATH_MAX(sample->length, 1);
        inner = (size_t)LATH_MIN(mean * (double)rows * 1.04, LARGEST_GUESS);
        if (lath_type_is_text(type)) lend(c, &builder->bytes, inner);
    } else {
        lend(c, &builder->values,
             type->id == LATH_TYPE_BOOL ? lath_bitmap_bytes(rows) : rows * lath_type_width(type));
    }
    for (size_t i = 0; i < builder->field->child_count; i++)
        lend_buffers(c, &builder->children[i], &sample->children[i], inner);
}

lath_status lath_block_maker_start(lath_block_maker *maker, const lath_field *field,
                                   const lath_column *sample, size_t rows, lath_error *err) {
    lath_builder_free(&maker->rows);
    release_slab(maker->lender); /* after a failure */
    maker->lender = NULL;
    LATH_TRY(lath_builder_init(&maker->rows, field, err));
    if (!rows) return LATH_OK;
    cutter c = {0};
    lend_buffers(&c, &maker->rows, sample, rows);
    if (c.used > LARGEST_GUESS) return LATH_OK; /* more likely an odd sample than the truth */
    LATH_TRY(find_room(maker, &c, &maker->lender, err));
    lend_buffers(&c, &maker->rows, sample, rows);
    return LATH_OK;
}

static bool exceeds(const lath_builder *builder, size_t limit) {
    for (size_t i = 0; i < builder->field->child_count; i++)
        if (exceeds(&builder->children[i], limit)) return true;
    return LATH_MAX(builder->bytes.size, builder->length) > limit;
}

bool lath_block_maker_exceeds(const lath_block_maker *maker, size_t limit) {
    return exceeds(&maker->rows, limit);
}

/* Where the buffer's bytes lie for good. */
static const uint8_t *settle(cutter *c, const lath_buffer *buffer) {
    if (buffer->is_lent) return buffer->data;
    uint8_t *part = cut(c, buffer->size);
    if (part && buffer->size) memcpy(part, buffer->data, buffer->size);
    return part;
}

static void settle_column(cutter *c, const lath_builder *builder, lath_column *out, lath_column **spare) {
    lath_column *children = *spare;
    *spare += builder->field->child_count;
    *out = (lath_column){.length = builder->length, .null_count = builder->null_count, .children = children};
    if (builder->validity.size) out->validity = settle(c, &builder->validity);
    out->values = settle(c, &builder->values);
    if (lath_type_is_text(&builder->field->type)) out->bytes = settle(c, &builder->bytes);
    for (size_t i = 0; i < builder->field->child_count; i++)
        settle_column(c, &builder->children[i], &children[i], spare);
}

static lath_status make_block(lath_block_maker *maker, const lath_builder *rows, lath_block **out,
                              lath_error *err) {
    lath_block *block =
        lath_alloc(1, sizeof *block + (lath_field_count(rows->field) - 1) * sizeof(lath_column));
    if (!block) return lath_fail_memory(err);
    cutter c = {0};
    settle_column(&c, rows, &block->table, &(lath_column *){block->descendants});
    lath_status status = find_room(maker, &c, &block->slabs[1], err);
    if (status != LATH_OK) {
        lath_free(block);
        return status;
    }
    settle_column(&c, rows, &block->table, &(lath_column *){block->descendants});
    block->slabs[0] = maker->lender;
    maker->lender = NULL;
    *out = block;
    return LATH_OK;
}

lath_status lath_block_copy(const lath_builder *rows, lath_block **out, lath_error *err) {
    lath_block_maker maker = {0};
    lath_status status = make_block(&maker, rows, out, err);
    lath_block_maker_free(&maker);
    return status;
}

lath_status lath_block_maker_seal(lath_block_maker *maker, lath_block_list *list, lath_error *err) {
    lath_block *block = NULL;
    LATH_TRY(make_block(maker, &maker->rows, &block, err));
    lath_block_list_push(list, block);
    lath_builder_free(&maker->rows);
    return LATH_OK;
}
