/* The draft lies in a private hidden folder beside its target. Publishing exchanges the two in one step,
 * and what is then in the private folder is removed. */
#include "pipeline/partition/folder.h"

#include "base/file.h"
#include "base/memory.h"
#include "pipeline/partition/entries.h"
#include "pipeline/partition/lineage.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char file_name[] = "data" LATH_FILE_SUFFIX;

struct lath_folder {
    lath_excerpt name;
    char target[PATH_MAX];
    char private_folder[PATH_MAX]; /* empty until it exists */
    char draft[PATH_MAX];
    const lath_job *job;
};

static bool concatenate(char *out, const char *head, size_t head_size, const char *tail) {
    if (snprintf(out, PATH_MAX, "%.*s%s", (int)head_size, head, tail) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool name_sibling(const lath_folder *folder, const char *name, char *out) {
    const char *slash = strrchr(folder->target, '/');
    return concatenate(out, folder->target, slash ? (size_t)(slash + 1 - folder->target) : 0, name);
}

static lath_status fail_system(const lath_folder *folder, const char *action, lath_error *err) {
    return lath_blame(folder->name.text, lath_fail_system(err, action), err);
}

/* A partition's one file, or one of those that tasks wrote. */
static bool is_own_name(const char *name) {
    if (strncmp(name, LATH_PART_PREFIX, strlen(LATH_PART_PREFIX)) != 0) return strcmp(name, file_name) == 0;
    name += strlen(LATH_PART_PREFIX);
    return strcmp(name + strspn(name, "0123456789"), LATH_FILE_SUFFIX) == 0;
}

/* A look through a tree of partitions, which may also take it away. */
typedef struct sweeper {
    bool removes, saw_file;
    lath_excerpt other; /* the name of anything else, at which it stops */
} sweeper;

static bool sweep(sweeper *s, int parent, const char *name);

static bool sweep_entry(void *context, int parent, const char *name) {
    sweeper *s = context;
    struct stat file;
    if (fstatat(parent, name, &file, AT_SYMLINK_NOFOLLOW) != 0) return false;
    if (S_ISDIR(file.st_mode) && strchr(name, '=')) return sweep(s, parent, name);
    s->saw_file = true;
    if (S_ISREG(file.st_mode) && is_own_name(name)) return !s->removes || unlinkat(parent, name, 0) == 0;
    s->other = lath_excerpt_of(name);
    return false;
}

/* A failure sets errno. Links are never followed. */
static bool sweep(sweeper *s, int parent, const char *name) {
    if (!lath_entries_visit(parent, name, sweep_entry, s)) return false;
    if (s->removes) unlinkat(parent, name, AT_REMOVEDIR);
    return true;
}

/* Other tools add to a folder, so one who writes February where January lies does not expect to lose it. */
static lath_status check_same_inputs(const lath_folder *folder, lath_error *err) {
    if (folder->job->replaces || lath_lineage_continues(folder->target, folder->job)) return LATH_OK;
    return lath_fail(err, LATH_USAGE,
                     "%s: holds rows that may come from other inputs or filters, and would be lost\n"
                     "  name a new folder, or pass --replace",
                     folder->name.text);
}

static lath_status check_target(const lath_folder *folder, struct stat *old, lath_error *err) {
    *old = (struct stat){0};
    if (lstat(folder->target, old) != 0) return errno == ENOENT ? LATH_OK : fail_system(folder, "open", err);
    if (!S_ISDIR(old->st_mode))
        return lath_fail(err, LATH_USAGE, "%s: is a file, but the output is a folder", folder->name.text);
    sweeper look = {0};
    if (sweep(&look, AT_FDCWD, folder->target))
        return look.saw_file ? check_same_inputs(folder, err) : LATH_OK;
    if (!look.other.text[0]) return fail_system(folder, "list", err);
    return lath_fail(err, LATH_USAGE,
                     "%s: holds \"%s\", which lath did not write there\n  name a new or empty folder",
                     folder->name.text, look.other.text);
}

lath_status lath_folder_open(const lath_job *job, lath_folder **out, lath_error *err) {
    lath_folder *folder = *out = lath_alloc(1, sizeof *folder);
    if (!folder) return lath_fail_memory(err);
    folder->job = job;
    const char *path = job->output;
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/') size--;
    folder->name = lath_excerpt_bytes(path, size);
    if (!realpath(path, folder->target) && !concatenate(folder->target, path, size, ""))
        return fail_system(folder, "open", err);
    struct stat old;
    return check_target(folder, &old, err);
}

lath_status lath_folder_open_scratch(const lath_folder *folder, int *fd, lath_error *err) {
    char path[PATH_MAX];
    *fd = name_sibling(folder, ".", path) ? lath_file_open_unnamed(path) : -1;
    return *fd >= 0 ? LATH_OK : fail_system(folder, "create", err);
}

lath_status lath_folder_start(lath_folder *folder, lath_error *err) {
    char path[PATH_MAX];
    if (!name_sibling(folder, ".lath-XXXXXX", path) || !mkdtemp(path))
        return fail_system(folder, "create", err);
    memcpy(folder->private_folder, path, sizeof path);
    if (concatenate(folder->draft, path, strlen(path), "/draft/") && mkdir(folder->draft, ACCESSPERMS) == 0)
        return LATH_OK;
    return fail_system(folder, "create", err);
}

const char *lath_folder_draft(const lath_folder *folder) { return folder->draft; }

/* The last folder must be new: a file system that ignores case could take two values for one. */
static bool make_folders(char *path, size_t first) {
    if (!path[first] || mkdir(path, ACCESSPERMS) == 0) return true;
    if (errno != ENOENT) return false;
    for (char *slash = path + first; (slash = strchr(slash, '/'))[1]; *slash++ = '/') {
        *slash = '\0';
        if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST) return false;
    }
    return mkdir(path, ACCESSPERMS) == 0;
}

lath_status lath_folder_add(const lath_folder *folder, const char *partition, lath_output **out,
                            lath_error *err) {
    char path[PATH_MAX], file[PATH_MAX];
    size_t draft_size = strlen(folder->draft);
    if (concatenate(path, folder->draft, draft_size, partition) && make_folders(path, draft_size) &&
        concatenate(file, path, strlen(path), file_name))
        return lath_output_open(file, out, err);
    lath_status status = lath_fail_system(err, "create");
    lath_error_prefix(err, "%s/%s: ", folder->name.text, lath_excerpt_of(partition).text);
    return status;
}

/* Without the sync, a power cut could leave neither the old files nor the new. */
static bool exchange(const lath_folder *folder) {
    int fd = open(folder->draft, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return false;
    bool is_synced = syncfs(fd) == 0;
    close(fd);
    return is_synced && renameat2(AT_FDCWD, folder->draft, AT_FDCWD, folder->target, RENAME_EXCHANGE) == 0;
}

/* Whether an old entry, if it is a partition, is in the draft with all below it. `fresh` is its parent's path
 * there, with room for PATH_MAX bytes. If not, errno is ENOENT and `fresh` is the one that is missing. */
static bool is_kept(void *fresh, int parent, const char *name) {
    if (!strchr(name, '=')) return true;
    size_t size = strlen(fresh);
    char *end = (char *)fresh + size;
    snprintf(end, PATH_MAX - size, "/%s", name);
    if (access(fresh, F_OK) != 0 || !lath_entries_visit(parent, name, is_kept, fresh)) return false;
    *end = '\0';
    return true;
}

/* An input of the same name may by now hold February instead of January. */
static lath_status check_nothing_is_dropped(const lath_folder *folder, lath_error *err) {
    char fresh[PATH_MAX];
    memcpy(fresh, folder->draft, sizeof fresh);
    if (lath_entries_visit(AT_FDCWD, folder->target, is_kept, fresh)) return LATH_OK;
    if (errno != ENOENT) return fail_system(folder, "list", err);
    return lath_fail(err, LATH_USAGE,
                     "%s%s would be lost, since the new rows have no such partition\n"
                     "  name a new folder, or pass --replace",
                     folder->name.text, lath_excerpt_of(fresh + strlen(folder->draft)).text);
}

lath_status lath_folder_publish(lath_folder *folder, lath_error *err) {
    struct stat old;
    LATH_TRY(check_target(folder, &old, err));
    lath_lineage_record(folder->draft, folder->job);
    if (old.st_mode) {
        if (!folder->job->replaces) LATH_TRY(check_nothing_is_dropped(folder, err));
        /* If the group cannot be kept, the new one must not gain the old one's rights. */
        bool keeps_group = chown(folder->draft, (uid_t)-1, old.st_gid) == 0;
        chmod(folder->draft, old.st_mode & (keeps_group ? ALLPERMS : S_IRWXU));
    }
    if (rename(folder->draft, folder->target) == 0) return LATH_OK;
    if ((errno == ENOTEMPTY || errno == EEXIST) && exchange(folder)) return LATH_OK;
    return fail_system(folder, "replace", err);
}

void lath_folder_close(lath_folder *folder) {
    if (folder && folder->private_folder[0]) {
        sweep(&(sweeper){.removes = true}, AT_FDCWD, folder->draft);
        rmdir(folder->private_folder);
    }
    lath_free(folder);
}
