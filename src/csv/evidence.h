/* From what a column's cells show to the way it is read. Evidence merges across pieces. */
#ifndef LATH_CSV_EVIDENCE_H
#define LATH_CSV_EVIDENCE_H

#include "csv/value.h"

typedef enum lath_csv_verdict {
    LATH_NO_VALUES,
    LATH_ALL_FIT,
    LATH_IN_DOUBT, /* a later value may settle it; until then the reading is a guess */
    LATH_MISFIT,   /* no later value can give the column a type */
} lath_csv_verdict;

typedef struct lath_csv_reading {
    lath_csv_verdict verdict;
    lath_type type;
    lath_csv_spelling spelling;
    const char *problem; /* of a doubt or a misfit: what to say after the cell, with the remedy */
} lath_csv_reading;

/* Whether both turn the same text into the same values. */
bool lath_csv_same_reading(const lath_csv_reading *a, const lath_csv_reading *b);

/* The cell that last changed a reading. */
typedef struct lath_csv_witness {
    bool exists;
    uint64_t line;
    const char *problem;
    uint8_t size;
    uint8_t text[63];
} lath_csv_witness;

typedef struct lath_csv_evidence {
    uint32_t seen;
    uint32_t whole_digits, places;    /* the most in any number without an exponent */
    uint64_t typed_cells, text_cells; /* estimates */
    uint64_t amount_cells;            /* the marked amounts among those of text */
    uint32_t word_ones, word_zeros;   /* the bits that are 1, and 0, in the hash of any other text */
    bool is_settled_text;             /* it is text, and so plainly that not every cell need be examined */
    lath_csv_reading reading;
    lath_csv_witness witness;
} lath_csv_evidence;

extern const char lath_csv_short_year_problem[];

/* Brings `reading` up to date. Returns whether it, or its problem, changed. */
bool lath_csv_judge(lath_csv_evidence *evidence, const lath_csv_rules *rules);

/* Adds a cell and judges. If this returns true, the caller names the witness. */
bool lath_csv_add_value(lath_csv_evidence *evidence, const lath_csv_value *value,
                        const lath_csv_rules *rules);
void lath_csv_set_witness(lath_csv_evidence *evidence, lath_bytes text, uint64_t line);

/* Adds the evidence of a later range, whose lines count from `first_line`, and judges. */
bool lath_csv_merge(lath_csv_evidence *evidence, const lath_csv_evidence *later, uint64_t first_line,
                    const lath_csv_rules *rules);

/* $12.50, 9.50 EUR, 12 %, (31.5) and 31.5- */
bool lath_csv_is_marked_amount(lath_bytes text);

/* Counts a cell that stands for `weight` of them. */
void lath_csv_tally(lath_csv_evidence *evidence, const lath_csv_value *value, uint64_t weight);

static inline void lath_csv_clear_tally(lath_csv_evidence *e) {
    e->typed_cells = e->text_cells = e->amount_cells = 0;
    e->word_ones = e->word_zeros = 0;
}

/* Whether all text but amounts is one word, such as "-" or "None". */
static inline bool lath_csv_has_one_filler(const lath_csv_evidence *e) {
    return !(e->word_ones & e->word_zeros);
}

/* Whether the witness is already that of the present problem. */
static inline bool lath_csv_has_witness(const lath_csv_evidence *e) {
    return e->witness.exists && e->witness.problem && e->witness.problem == e->reading.problem;
}

static inline bool lath_csv_is_mostly_typed(const lath_csv_evidence *evidence) {
    return evidence->typed_cells > evidence->text_cells;
}

/* The decimal mark that this column's own values settle, or 0. */
char lath_csv_settled_mark(const lath_csv_evidence *evidence);

#endif
