/* What a path given for an output really names. */
#ifndef LATH_BASE_PATH_H
#define LATH_BASE_PATH_H

#include "base/error.h"
#include <limits.h>
#include <stdbool.h>

/* The folder entry at the end of any symbolic links. It need not exist. */
typedef struct lath_entry {
    char folder[PATH_MAX];
    char name[NAME_MAX + 1];
    bool is_descriptor; /* the path names an open file, as /dev/stdout does; the rest is then unset */
} lath_entry;

/* Sets errno when it fails. */
bool lath_path_follow(const char *path, lath_entry *entry);

/* NULL and "-" stand for a standard stream. */
bool lath_path_is_standard(const char *path);

/* Whether writing to `output` would change `input`, or what is written to `other_output`. */
bool lath_output_is_input(const char *output, const char *input);
bool lath_outputs_collide(const char *output, const char *other_output);

#endif
