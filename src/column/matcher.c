/* Each node clears the bits of the live rows that fail it, so later ones can pass over those rows. */
#include "column/matcher.h"

#include "column/leaf_tests.h"
#include "column/like.h"
#include "kernels/compare.h"
#include "kernels/figures.h"

typedef struct lath_matcher_node {
    const lath_predicate *predicate;
    struct lath_matcher_node *children;
    lath_cut_cache cuts;
    lath_like like;
    lath_buffer bits;       /* a leaf's answer for each entry of a dictionary; the rows that "any" works on */
    uint64_t dictionary_id; /* that the answers are for */
} node;

static void free_node(node *n) {
    for (size_t i = 0; n->children && i < n->predicate->child_count; i++) free_node(&n->children[i]);
    lath_free(n->children);
    lath_buffer_free(&n->cuts.ranks);
    lath_buffer_free(&n->cuts.slots);
    lath_like_free(&n->like);
    lath_buffer_free(&n->bits);
}

static lath_status init_node(node *n, const lath_predicate *predicate, lath_error *err) {
    n->predicate = predicate;
    if (predicate->kind == LATH_PREDICATE_LIKE) return lath_like_init(&n->like, predicate->pattern, err);
    n->children = lath_alloc(predicate->child_count, sizeof *n->children);
    if (!n->children) return lath_fail_memory(err);
    for (size_t i = 0; i < predicate->child_count; i++)
        LATH_TRY(init_node(&n->children[i], &predicate->children[i], err));
    return LATH_OK;
}

void lath_matcher_free(lath_matcher *m) {
    if (m->root) free_node(m->root);
    lath_free(m->root);
    lath_buffer_free(&m->live);
    lath_buffer_free(&m->truths);
    lath_buffer_free(&m->rows);
    for (size_t i = 0; i < LATH_COUNT_OF(m->scratch); i++) lath_buffer_free(&m->scratch[i]);
    m->root = NULL;
}

static bool is_empty(const uint64_t *bits, size_t words) {
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) any |= bits[i];
    return !any;
}

static void mark_all(uint64_t *bits, size_t rows) {
    for (size_t row = 0; row < rows; row += 64) bits[row / 64] = lath_low_bits(rows - row);
}

static void keep_marked(uint64_t *live, const void *marks, bool inverted, size_t words) {
    for (size_t i = 0; i < words; i++)
        live[i] &= lath_load64((const uint8_t *)marks + 8 * i) ^ (0 - (uint64_t)inverted);
}

static void keep_nulls_or_values(uint64_t *live, const lath_column *column, bool nulls, size_t words) {
    if (column->validity) keep_marked(live, column->validity, nulls, words);
    else if (nulls == !column->null_count) memset(live, 0, words * sizeof *live);
}

static lath_status test_values(node *n, const lath_column *column, const lath_trial *trial, lath_error *err) {
    if (n->predicate->kind == LATH_PREDICATE_CUTS)
        return lath_test_cuts(n->predicate, &n->cuts, column, trial, err);
    LATH_TRY_EACH_ROW(trial, lath_like_fits(&n->like, lath_column_text(column, row)))
    return LATH_OK;
}

static lath_status test_by_dictionary(node *n, const lath_column *column, const lath_trial *trial,
                                      lath_error *err) {
    size_t entries = column->dictionary->length, words = lath_words_for(entries);
    if (n->dictionary_id != column->dictionary_id) {
        LATH_TRY(lath_buffer_reserve(&n->bits, 2 * words * sizeof(uint64_t), err));
        uint64_t *answers = (uint64_t *)n->bits.data, *all = answers + words;
        mark_all(all, entries);
        LATH_TRY(
            test_values(n, column->dictionary, &(lath_trial){entries, all, answers, trial->scratch}, err));
        n->dictionary_id = column->dictionary_id;
    }
    lath_compare()->look_up((const uint64_t *)n->bits.data, entries, column->values, trial->rows, trial->out);
    return LATH_OK;
}

static const lath_column *values_of(const lath_batch *batch, lath_operand operand) {
    const lath_column *column = &batch->columns[operand.place];
    return column->form == LATH_FORM_SPELLED ? column->parsed : column;
}

static lath_status test_leaf(lath_matcher *m, node *n, const lath_batch *batch, uint64_t *live,
                             lath_error *err) {
    const lath_predicate *leaf = n->predicate;
    const lath_column *column = values_of(batch, leaf->column);
    const lath_column *other = leaf->other.type ? values_of(batch, leaf->other) : NULL;
    size_t words = lath_words_for(batch->rows);
    keep_nulls_or_values(live, column, leaf->kind == LATH_PREDICATE_NULL && !leaf->negated, words);
    if (other) keep_nulls_or_values(live, other, false, words);
    if (leaf->kind == LATH_PREDICATE_NULL || is_empty(live, words)) return LATH_OK;

    lath_trial trial = {batch->rows, live, (uint64_t *)m->truths.data, m->scratch};
    if (other) LATH_TRY(lath_test_pair(leaf, column, other, &trial, err));
    else if (column->form == LATH_FORM_DICTIONARY) LATH_TRY(test_by_dictionary(n, column, &trial, err));
    else LATH_TRY(test_values(n, column, &trial, err));
    keep_marked(live, trial.out, leaf->negated, words);
    return LATH_OK;
}

static lath_status test(lath_matcher *m, node *n, const lath_batch *batch, uint64_t *live, lath_error *err);

static lath_status test_any(lath_matcher *m, node *n, const lath_batch *batch, uint64_t *live,
                            lath_error *err) {
    size_t words = lath_words_for(batch->rows), size = words * sizeof *live;
    LATH_TRY(lath_buffer_reserve(&n->bits, 2 * size, err));
    uint64_t *failing = memcpy(n->bits.data, live, size), *tried = failing + words;
    for (size_t i = 0; i < n->predicate->child_count && !is_empty(failing, words); i++) {
        LATH_TRY(test(m, &n->children[i], batch, memcpy(tried, failing, size), err));
        keep_marked(failing, tried, true, words);
    }
    keep_marked(live, failing, true, words);
    return LATH_OK;
}

static lath_status test(lath_matcher *m, node *n, const lath_batch *batch, uint64_t *live, lath_error *err) {
    if (n->predicate->column.type) return test_leaf(m, n, batch, live, err);
    if (n->predicate->kind == LATH_PREDICATE_ANY) return test_any(m, n, batch, live, err);
    for (size_t i = 0; i < n->predicate->child_count; i++)
        LATH_TRY(test(m, &n->children[i], batch, live, err));
    return LATH_OK;
}

lath_status lath_matcher_run(lath_matcher *m, const lath_batch *batch, lath_rows *out, lath_error *err) {
    if (!m->root) {
        m->root = lath_alloc(1, sizeof *m->root);
        LATH_TRY(m->root ? init_node(m->root, m->predicate, err) : lath_fail_memory(err));
    }
    size_t words = lath_words_for(batch->rows);
    LATH_TRY(lath_buffer_reserve(&m->live, words * sizeof(uint64_t), err));
    LATH_TRY(lath_buffer_reserve(&m->truths, words * sizeof(uint64_t), err));
    LATH_TRY(lath_buffer_reserve(&m->rows, (batch->rows + 64) * sizeof(uint32_t), err));
    uint64_t *live = (uint64_t *)m->live.data;
    uint32_t *list = (uint32_t *)m->rows.data;
    mark_all(live, batch->rows);
    LATH_TRY(test(m, m->root, batch, live, err));
    *out = (lath_rows){list, lath_figures()->list_bits(m->live.data, batch->rows, list)};
    return LATH_OK;
}
