/* How every lath call reports failure. */
#ifndef LATH_ERROR_H
#define LATH_ERROR_H

#include <stdint.h>

#define LATH_API __attribute__((visibility("default")))

typedef enum lath_status {
    LATH_OK = 0,
    LATH_USAGE,       /* an option or column name is wrong */
    LATH_CORRUPT,     /* the input is malformed, or a value does not fit its type */
    LATH_UNSUPPORTED, /* the input is valid, but beyond a feature or a limit of lath */
    LATH_IO,
    LATH_CLOSED_PIPE, /* the reader of the output has gone */
    LATH_NO_MEMORY,
    LATH_CANCELLED, /* by the progress callback */
} lath_status;

/* Filled only when a call fails. The message is UTF-8 and safe to print on a terminal:
 * the fault on the first line, and sometimes a remedy on an indented second one. */
typedef struct lath_error {
    char message[1024];
    /* The place of the fault, spelled as in the message. Each is empty, or 0, if it has none. */
    char file[200], column[200];
    uint64_t line; /* from 1 */
    int code;      /* the errno of a failed call on a file, else 0 */
} lath_error;

#endif
