/* A job on one thread and in memory, reduced to figures that can be compared with another's. */
#ifndef LATH_TESTS_SUPPORT_TRIAL_H
#define LATH_TESTS_SUPPORT_TRIAL_H

#include "column/type.h"
#include <lath/lath.h>
#include <stdio.h>
#include <stdlib.h>

/* An assertion that needs no test runner. */
#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (condition) break;                                                                                \
        (void)fprintf(stderr, __VA_ARGS__);                                                                  \
        (void)fprintf(stderr, "\n%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                      \
        abort();                                                                                             \
    } while (0)

enum { MAX_TRIAL_OPTIONS = 24 };

/* All that it points to is borrowed. */
typedef struct trial {
    lath_command command;
    lath_bytes input;
    const lath_table *table;                       /* in place of `input` */
    size_t slice_bytes, piece_bytes, sample_bytes; /* 0 for the usual ones */
    bool in_batches;                               /* Parquet is then never read a column at a time */
    size_t option_count;
    struct {
        const char *name, *value;
    } options[MAX_TRIAL_OPTIONS];
} trial;

/* `value` is NULL for a flag. */
void trial_set(trial *t, const char *name, const char *value);

/* The same input and options under another command, with one more option unless `name` is NULL. */
trial trial_with(trial t, lath_command command, const char *name, const char *value);

/* A few bytes can stand for billions of values, so a trial gives up after so many. */
enum { MAX_TRIAL_VALUES = 100000 };

/* It owns no memory. Digests do not depend on how the rows were cut into batches. */
typedef struct outcome {
    lath_status status;
    lath_error error;
    size_t rows, columns;
    uint64_t types;     /* a digest of the columns' names and types */
    uint64_t values;    /* of the rows in order, or of the bytes that were written */
    uint64_t unordered; /* of the rows in any order; that of two tables together is the sum of theirs */
} outcome;

/* Also aborts if a batch breaks Arrow's rules, or a message is unfit for a terminal. */
outcome trial_read(trial t);

/* NULL if the job fails. */
lath_table *trial_table(trial t);

/* Replaces the contents of `out`, which the caller frees. */
outcome trial_write(trial t, const char *format, lath_buffer *out);

static inline bool outcome_is_too_large(const outcome *o) {
    return o->status == LATH_CANCELLED || o->status == LATH_NO_MEMORY;
}

/* Both fail, or both give the same table. One that is too large agrees with any. */
void require_same_table(const outcome *a, const outcome *b, const char *difference);

/* And if they fail, then with the same message. */
void require_same_outcome(const outcome *a, const outcome *b, const char *difference);

/* A file in memory, for options that take a path. */
typedef struct memory_file {
    int fd;
    char path[32];
} memory_file;

memory_file memory_file_open(lath_bytes contents);
void memory_file_close(const memory_file *file);

static inline lath_bytes bytes_in(const lath_buffer *buffer) {
    return (lath_bytes){buffer->data, buffer->size};
}

#endif
