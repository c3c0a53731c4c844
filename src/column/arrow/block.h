/* Rows that own their memory, to be given to callers: what Arrow calls a record batch. */
#ifndef LATH_COLUMN_ARROW_BLOCK_H
#define LATH_COLUMN_ARROW_BLOCK_H

#include "base/holders.h"
#include "column/builder.h"

/* All zero is an empty list. It holds its blocks. */
typedef struct lath_block_list {
    struct lath_block *first, *last;
} lath_block_list;

/* It never changes once it is sealed. */
typedef struct lath_block {
    lath_holders holders;
    lath_column table;          /* in Arrow's layout: a struct of all columns, or one column of a part */
    struct lath_slab *slabs[2]; /* the room that was set aside for it, and that for what did not fit */
    lath_block_list parts;      /* or else the blocks that hold its columns */
    struct lath_block *next;    /* for whoever has it in a list */
    lath_column descendants[];
} lath_block;

/* Accepts NULL. */
void lath_block_release(lath_block *block);

/* A block of the rows of a struct builder. */
lath_status lath_block_copy(const lath_builder *rows, lath_block **out, lath_error *err);

void lath_block_list_push(lath_block_list *list, lath_block *block);
lath_block *lath_block_list_pop(lath_block_list *list); /* NULL if it is empty */
void lath_block_list_clear(lath_block_list *list);

/* Makes one block after another; all zero but for `slab_bytes` is ready. Blocks are cut from slabs of huge
 * pages, and where the number of rows can be guessed they are built in place, so that a value is written to
 * memory once. */
typedef struct lath_block_maker {
    lath_builder rows; /* of the next block */
    struct lath_slab *slab, *lender;
    size_t bytes_made;
    size_t slab_bytes; /* that slabs grow to, unless one block needs more */
} lath_block_maker;

void lath_block_maker_free(lath_block_maker *maker);

/* Starts a block of `field`, with room set aside for `rows` rows like those of `sample`. `rows` may be 0. */
lath_status lath_block_maker_start(lath_block_maker *maker, const lath_field *field,
                                   const lath_column *sample, size_t rows, lath_error *err);

/* Whether any column has more than `limit` bytes of text or elements. */
bool lath_block_maker_exceeds(const lath_block_maker *maker, size_t limit);

/* Moves the rows to a new block at the end of `list`. */
lath_status lath_block_maker_seal(lath_block_maker *maker, lath_block_list *list, lath_error *err);

#endif
