/* System calls on files, retried until they are whole. Messages hold the cause; callers add the name. */
#ifndef LATH_BASE_FILE_H
#define LATH_BASE_FILE_H

#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The failure of the last system call, as "cannot `action`: reason". */
lath_status lath_fail_system(lath_error *err, const char *action);

/* Puts `name` in front of the message of a failure, and returns `status`. */
lath_status lath_blame(const char *name, lath_status status, lath_error *err);

/* `name` is already safe to print. */
lath_status lath_fail_changed(const char *name, lath_error *err);

/* A number that changes when the file is written to. It is the same on all machines that share the file. */
uint64_t lath_file_stamp(const struct stat *file);

/* Reads `size` bytes from the current position, or fewer at the end. The thread's lookout may end a wait. */
lath_status lath_file_read(int fd, void *out, size_t size, size_t *got, lath_error *err);

/* Reads bytes that the file is known to have held. */
lath_status lath_file_read_at(int fd, uint64_t offset, void *out, size_t size, lath_error *err);

/* How many bytes this thread has read since it last asked. */
uint64_t lath_file_take_bytes_read(void);
void lath_file_count_bytes_read(size_t count); /* that came from no file */

lath_status lath_file_write(int fd, const void *bytes, size_t size, lath_error *err);
lath_status lath_file_write_at(int fd, uint64_t offset, const void *bytes, size_t size, lath_error *err);

/* A file with no name, which only this user could ever open; or -1, with errno set. */
int lath_file_open_unnamed(const char *folder);

/* The same in $TMPDIR. */
lath_status lath_file_open_temporary(int *fd, lath_error *err);

#endif
