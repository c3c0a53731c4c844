/* A regular file is written as a draft in its target's folder, and renamed over the target when whole.
 * The draft has no name until then, so not even a kill leaves anything behind. On a file system without
 * O_TMPFILE it has a hidden name from the start. */
#include "base/output.h"

#include "base/compressor.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/utf8.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

struct lath_output {
    lath_excerpt name;
    int fd;
    int folder; /* -1 when bytes go straight to the target */
    bool escapes;
    bool allocates_ahead;
    lath_entry target;
    char draft_name[32];                                            /* empty while the draft has none */
    lath_compressor compressor;                                     /* if it has a codec */
    lath_status (*before_printing)(void *context, lath_error *err); /* until it has run */
    void *context;
};

static lath_status open_directly(lath_output *output, const char *path, lath_error *err) {
    /* Opening /dev/stdout anew would truncate a file that the shell opened for appending. */
    bool standard = lath_path_is_standard(path) || lath_outputs_collide(path, NULL);
    output->fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)
                          : open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    return output->fd < 0 ? lath_fail_system(err, "open") : LATH_OK;
}

static bool pick_draft_name(lath_output *output) {
    uint64_t random = 0;
    if (getentropy(&random, sizeof random) != 0) return false;
    (void)snprintf(output->draft_name, sizeof output->draft_name, ".lath-%016" PRIx64, random);
    return true;
}

/* ext4 takes a write a third faster into blocks that it has allocated beforehand. Other file systems may
 * lose by it: Btrfs does not compress such a file. */
static bool gains_by_allocating_ahead(int folder) {
    struct statfs system;
    return fstatfs(folder, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
}

static lath_status open_draft(lath_output *output, mode_t mode, lath_error *err) {
    output->folder = open(output->target.folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (output->folder < 0) return lath_fail_system(err, "create");
    output->allocates_ahead = gains_by_allocating_ahead(output->folder);
    /* Only /proc can give an unnamed file a name. */
    if (access("/proc/self/fd", X_OK) == 0)
        output->fd = openat(output->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (output->fd < 0 && pick_draft_name(output))
        output->fd =
            openat(output->folder, output->draft_name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    return output->fd < 0 ? lath_fail_system(err, "create") : LATH_OK;
}

/* With an access list, a mode's group bits are only the most that the list grants. Without one, a file must
 * not get that of its folder. */
static bool copy_access_list(const char *path, int fd) {
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    ssize_t size = getxattr(path, name, list, sizeof list);
    if (size >= 0) return fsetxattr(fd, name, list, (size_t)size, 0) == 0;
    return errno == ENOTSUP || (errno == ENODATA && (fremovexattr(fd, name) == 0 || errno == ENODATA));
}

static lath_status open_replacement(lath_output *output, const char *path, const struct stat *old,
                                    lath_error *err) {
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) return lath_fail_system(err, "replace");
    LATH_TRY(open_draft(output, S_IRUSR | S_IWUSR, err));
    mode_t mode = old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    bool keeps_group =
        fchown(output->fd, old->st_uid, old->st_gid) == 0 || fchown(output->fd, (uid_t)-1, old->st_gid) == 0;
    /* If the group or the list cannot be kept, nobody must gain the rights that they gave. */
    if (!keeps_group || !copy_access_list(path, output->fd)) mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    fchmod(output->fd, mode); /* file systems without permissions refuse */
    return LATH_OK;
}

static lath_status open_output(lath_output *output, const char *path, lath_error *err) {
    if (lath_path_is_standard(path)) return open_directly(output, path, err);
    if (!lath_path_follow(path, &output->target)) return lath_fail_system(err, "open");
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT) return lath_fail_system(err, "open");
    if (output->target.is_descriptor || (exists && !S_ISREG(old.st_mode)))
        return open_directly(output, path, err);
    return exists ? open_replacement(output, path, &old, err) : open_draft(output, DEFFILEMODE, err);
}

lath_status lath_output_open(const char *path, lath_output **out, lath_error *err) {
    *out = NULL;
    lath_output *output = lath_alloc(1, sizeof *output);
    if (!output) return lath_fail_memory(err);
    output->name = lath_excerpt_of(lath_path_is_standard(path) ? "standard output" : path);
    output->fd = output->folder = -1;
    lath_status status = lath_blame(output->name.text, open_output(output, path, err), err);
    if (status == LATH_OK) *out = output;
    else lath_output_close(output);
    return status;
}

void lath_output_compress(lath_output *output, lath_codec codec) {
    output->compressor = (lath_compressor){.codec = codec, .fd = output->fd};
}

lath_codec lath_output_codec(const lath_output *output) { return output->compressor.codec; }

void lath_output_guard_terminal(lath_output *output) { output->escapes = isatty(output->fd); }

void lath_output_before_printing(lath_output *output, lath_status (*callback)(void *context, lath_error *err),
                                 void *context) {
    struct stat file;
    if (fstat(output->fd, &file) == 0 && S_ISREG(file.st_mode)) return;
    output->before_printing = callback;
    output->context = context;
}

/* If this fails, the write will say why. */
static void allocate_ahead(const lath_output *output, size_t size) {
    enum { LEAST_BYTES = 128 << 10 };
    if (size >= LEAST_BYTES && output->allocates_ahead)
        fallocate(output->fd, 0, lseek(output->fd, 0, SEEK_CUR), (off_t)size);
}

static lath_status start_printing(lath_output *output, lath_error *err) {
    if (output->before_printing) LATH_TRY(output->before_printing(output->context, err));
    output->before_printing = NULL;
    return LATH_OK;
}

/* Tabs and the ends of lines belong to the format. */
static lath_status write_escaped(int fd, const uint8_t *text, size_t size, lath_error *err) {
    char shown[4096];
    size_t used = 0;
    for (size_t at = 0; at < size;) {
        bool starts_line_end = text[at] == '\r' && at + 1 < size && text[at + 1] == '\n';
        if (text[at] == '\t' || text[at] == '\n' || starts_line_end) {
            shown[used++] = (char)text[at++];
        } else {
            at += lath_utf8_printable(text + at, size - at, shown + used);
            used += strlen(shown + used);
        }
        if (at < size && used + LATH_MAX_ESCAPE <= sizeof shown) continue;
        LATH_TRY(lath_file_write(fd, shown, used, err));
        used = 0;
    }
    return LATH_OK;
}

lath_status lath_output_write(lath_output *output, const void *bytes, size_t size, lath_error *err) {
    LATH_TRY(start_printing(output, err));
    if (output->compressor.codec)
        return lath_blame(output->name.text, lath_compressor_write(&output->compressor, bytes, size, err),
                          err);
    if (output->escapes)
        return lath_blame(output->name.text, write_escaped(output->fd, bytes, size, err), err);
    allocate_ahead(output, size);
    return lath_blame(output->name.text, lath_file_write(output->fd, bytes, size, err), err);
}

lath_status lath_output_write_frames(lath_output *output, const void *frames, size_t size, lath_error *err) {
    LATH_TRY(start_printing(output, err));
    return lath_blame(output->name.text, lath_compressor_write_frames(&output->compressor, frames, size, err),
                      err);
}

size_t lath_output_terminal_width(const lath_output *output) {
    struct winsize window;
    if (ioctl(output->fd, TIOCGWINSZ, &window) != 0) return 0;
    return window.ws_col ? window.ws_col : 80;
}

bool lath_output_can_restart(const lath_output *output) { return output->folder >= 0; }

lath_status lath_output_restart(lath_output *output, lath_error *err) {
    lath_compressor_restart(&output->compressor);
    if (ftruncate(output->fd, 0) == 0 && lseek(output->fd, 0, SEEK_SET) == 0) return LATH_OK;
    return lath_blame(output->name.text, lath_fail_system(err, "truncate"), err);
}

static bool link_draft(const lath_output *output, const char *name) {
    char draft[32];
    (void)snprintf(draft, sizeof draft, "/proc/self/fd/%d", output->fd);
    return linkat(AT_FDCWD, draft, output->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

static lath_status publish_draft(lath_output *output, lath_error *err) {
    const char *target = output->target.name;
    bool unnamed = !output->draft_name[0];
    if (unnamed && link_draft(output, target)) return LATH_OK;
    /* Without the sync, a power cut could leave neither the old file nor the new. */
    if (faccessat(output->folder, target, F_OK, 0) == 0 && fsync(output->fd) != 0)
        return lath_fail_system(err, "write");
    if (unnamed && !(pick_draft_name(output) && link_draft(output, output->draft_name)))
        return lath_fail_system(err, "create");
    int closed = close(output->fd); /* NFS reports a full disk only now */
    output->fd = -1;
    if (closed != 0) return lath_fail_system(err, "write");
    if (renameat(output->folder, output->draft_name, output->folder, target) != 0)
        return lath_fail_system(err, "replace");
    output->draft_name[0] = '\0';
    return LATH_OK;
}

lath_status lath_output_publish(lath_output *output, lath_error *err) {
    if (output->compressor.codec)
        LATH_TRY(lath_blame(output->name.text, lath_compressor_finish(&output->compressor, err), err));
    return output->folder < 0 ? LATH_OK : lath_blame(output->name.text, publish_draft(output, err), err);
}

void lath_output_close(lath_output *output) {
    if (!output) return;
    lath_compressor_free(&output->compressor);
    if (output->fd >= 0) close(output->fd);
    if (output->draft_name[0]) unlinkat(output->folder, output->draft_name, 0);
    if (output->folder >= 0) close(output->folder);
    lath_free(output);
}
