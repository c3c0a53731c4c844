#include "column/stock.h"

static lath_buffer *blocks_of(const lath_stock *stock) { return (lath_buffer *)stock->blocks.data; }
static size_t block_count(const lath_stock *stock) { return stock->blocks.size / sizeof(lath_buffer); }

void *lath_stock_alloc(lath_stock *stock, size_t size, lath_error *err) {
    enum { BLOCK_BYTES = 256 << 10 };
    size = (size + 63) / 64 * 64 + LATH_PADDING;
    for (;; stock->current++) {
        if (stock->current == block_count(stock) &&
            lath_buffer_append(&stock->blocks, &(lath_buffer){0}, sizeof(lath_buffer), err) != LATH_OK)
            return NULL;
        lath_buffer *block = blocks_of(stock) + stock->current;
        if (!block->size && lath_buffer_reserve(block, LATH_MAX(size, BLOCK_BYTES), err) != LATH_OK)
            return NULL;
        if (size > block->capacity - block->size) continue;
        block->size += size;
        return block->data + block->size - size;
    }
}

void lath_stock_clear(lath_stock *stock) {
    for (size_t i = 0; i < block_count(stock); i++) blocks_of(stock)[i].size = 0;
    stock->current = 0;
}

void lath_stock_free(lath_stock *stock) {
    for (size_t i = 0; i < block_count(stock); i++) lath_buffer_free(blocks_of(stock) + i);
    lath_buffer_free(&stock->blocks);
    stock->current = 0;
}
