/* Making errors and notes. Inside the library `err` is never NULL. */
#ifndef LATH_BASE_ERROR_H
#define LATH_BASE_ERROR_H

#include <lath/error.h>
#include <stddef.h>

#define LATH_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define LATH_TRY(call)                                                                                       \
    do {                                                                                                     \
        lath_status tried_status = (call);                                                                   \
        if (tried_status != LATH_OK) return tried_status;                                                    \
    } while (0)

/* The error then has no place. */
void lath_error_set(lath_error *err, const char *format, ...) LATH_PRINTF(2);

/* Says that memory ran out, or that the thread's budget did; so it is defined in budget.c. */
void lath_error_set_memory(lath_error *err);

/* Puts the place of a fault in front of its message. */
void lath_error_prefix(lath_error *err, const char *format, ...) LATH_PRINTF(2);

/* Records the parts of the place that are not NULL or 0. The names are already safe to print. */
void lath_error_locate(lath_error *err, const char *file, uint64_t line, const char *column);

/* Names a column as the place of a failure, and returns `status`. */
lath_status lath_blame_column(const char *name, lath_status status, lath_error *err);

/* Macros, so that compilers and analysers see the status that a failure returns. */
#define lath_fail(err, status, ...) (lath_error_set(err, __VA_ARGS__), (status))
#define lath_fail_memory(err) (lath_error_set_memory(err), LATH_NO_MEMORY)

/* Users' text made safe for a message: control characters and invalid UTF-8 escaped, the middle of
 * a long text left out. Use as `lath_excerpt_of(name).text` among the arguments of one call. */
typedef struct lath_excerpt {
    char text[200];
} lath_excerpt;

lath_excerpt lath_excerpt_bytes(const void *bytes, size_t size);
lath_excerpt lath_excerpt_of(const char *text);

/* Where one-line remarks about the input go. A NULL callback drops them. */
typedef struct lath_notes {
    void (*callback)(void *context, const char *note);
    void *context;
} lath_notes;

void lath_note(const lath_notes *notes, const char *format, ...) LATH_PRINTF(2);

#endif
