#include "base/file.h"

#include "base/lookout.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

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

lath_status lath_fail_changed(const char *name, lath_error *err) {
    lath_error_set(err, "changed while it was being read\n  if it is still being written, read a copy");
    return lath_blame(name, LATH_IO, err);
}

uint64_t lath_file_stamp(const struct stat *file) {
    const int64_t facts[] = {file->st_size, file->st_mtim.tv_sec, file->st_mtim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

/* Another process may have left an inherited pipe or terminal non-blocking. */
static bool can_retry(int fd, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
}

lath_status lath_file_read(int fd, void *out, size_t size, size_t *got, lath_error *err) {
    for (*got = 0; *got < size;) {
        LATH_TRY(lath_await_bytes(fd, err));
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

int lath_file_open_unnamed(const char *folder) {
    int fd = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd >= 0) return fd;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/.lath-XXXXXX", folder); /* mkostemp refuses a cut pattern */
    fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) unlink(path);
    return fd;
}

lath_status lath_file_open_temporary(int *fd, lath_error *err) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) folder = P_tmpdir;
    *fd = lath_file_open_unnamed(folder);
    if (*fd >= 0) return LATH_OK;
    return lath_fail(err, LATH_IO, "cannot make a temporary file in %s: %s\n  set TMPDIR to another folder",
                     lath_excerpt_of(folder).text, strerror(errno));
}
