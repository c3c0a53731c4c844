#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local uint64_t bytes_read;

uint64_t lath_file_take_bytes_read(void) {
    uint64_t count = bytes_read;
    bytes_read = 0;
    return count;
}

void lath_file_count_bytes_read(size_t count) { bytes_read += count; }

lath_status lath_fail_system(lath_error *err, const char *action) {
    int code = errno;
    lath_error_set(err, "cannot %s: %s", action, strerror(code));
    err->code = code;
    return code == EPIPE ? LATH_CLOSED_PIPE : LATH_IO;
}

lath_status lath_blame(const char *name, lath_status status, lath_error *err) {
    if (status == LATH_OK) return LATH_OK;
    lath_error_prefix(err, "%s: ", name);
    lath_error_locate(err, name, 0, NULL);
    return status;
}

/* Another process may have left an inherited pipe or terminal non-blocking. */
static bool can_retry(int fd, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
}

lath_status lath_file_read(int fd, void *out, size_t size, size_t *got, lath_error *err) {
    for (*got = 0; *got < size;) {
        ssize_t count = read(fd, (char *)out + *got, size - *got);
        if (count == 0) break;
        if (count > 0) *got += (size_t)count;
        else if (!can_retry(fd, POLLIN)) return lath_fail_system(err, "read");
    }
    bytes_read += *got;
    return LATH_OK;
}

lath_status lath_file_read_at(int fd, uint64_t offset, void *out, size_t size, lath_error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(fd, (char *)out + done, size - done, (off_t)(offset + done));
        if (count == 0) return lath_fail(err, LATH_IO, "the file shrank while it was being read");
        if (count > 0) done += (size_t)count;
        else if (errno != EINTR) return lath_fail_system(err, "read");
    }
    bytes_read += size;
    return LATH_OK;
}

lath_status lath_file_write(int fd, const void *bytes, size_t size, lath_error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count >= 0) done += (size_t)count;
        else if (!can_retry(fd, POLLOUT)) return lath_fail_system(err, "write");
    }
    return LATH_OK;
}

lath_status lath_file_write_at(int fd, uint64_t offset, const void *bytes, size_t size, lath_error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0) done += (size_t)count;
        else if (errno != EINTR) return lath_fail_system(err, "write");
    }
    return LATH_OK;
}

lath_status lath_file_open_temporary(int *fd, lath_error *err) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) folder = P_tmpdir;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/.lath-XXXXXX", folder); /* mkostemp refuses a cut pattern */
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return lath_fail(err, LATH_IO,
                         "cannot make a temporary file in %s: %s\n  set TMPDIR to another folder",
                         lath_excerpt_of(folder).text, strerror(errno));
    unlink(path);
    return LATH_OK;
}
