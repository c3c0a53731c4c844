#include "pipeline/tasks/drafts.h"

#include "base/file.h"
#include "pipeline/partition/entries.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool join(char *out, const char *folder, const char *name) {
    if (snprintf(out, PATH_MAX, "%s/%s", folder, name) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

static lath_status fail_system(const char *path, const char *action, lath_error *err) {
    return lath_blame(lath_excerpt_of(path).text, lath_fail_system(err, action), err);
}

lath_status lath_drafts_open(lath_drafts *drafts, const lath_job *job, lath_error *err) {
    LATH_TRY(lath_folder_open(job, &drafts->folder, err));
    LATH_TRY(lath_folder_start(drafts->folder, err));
    char beside[PATH_MAX], path[PATH_MAX];
    if (!join(path, lath_folder_draft(drafts->folder), "..") || !realpath(path, beside) ||
        !join(path, beside, "tasks") || mkdir(path, S_IRWXU) != 0)
        return fail_system(job->output, "create", err);
    memcpy(drafts->path, path, sizeof path);
    return LATH_OK;
}

lath_status lath_draft_start(const char *path, lath_job *job, lath_arena *arena, lath_draft *out,
                             lath_error *err) {
    char own[PATH_MAX], file[PATH_MAX];
    if (!join(own, path, "XXXXXX") || !mkdtemp(own) || !join(file, own, "rows"))
        return fail_system(path, "create", err);
    memcpy(out->name, own + strlen(path) + 1, sizeof out->name);
    const char *output = job->partition_by ? own : file;
    job->output = lath_arena_text(arena, output, strlen(output));
    job->format = LATH_FORMAT_PARQUET;
    job->is_draft = true;
    return job->output ? LATH_OK : lath_fail_memory(err);
}

typedef struct move {
    int to;
    const char *file_name;
    bool has_entries;
} move;

static bool move_files(int from_parent, const char *name, int to, const char *file_name);

/* A draft is one file, or key=value folders that have one each. */
static bool move_entry(void *context, int from, const char *name) {
    move *m = context;
    m->has_entries = true;
    if (!strchr(name, '=')) return renameat(from, name, m->to, m->file_name) == 0;
    if (mkdirat(m->to, name, ACCESSPERMS) != 0 && errno != EEXIST) return false;
    int below = openat(m->to, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (below < 0) return false;
    bool is_moved = move_files(from, name, below, m->file_name);
    close(below);
    return is_moved;
}

static bool move_files(int from_parent, const char *name, int to, const char *file_name) {
    move m = {to, file_name, false};
    if (!lath_entries_visit(from_parent, name, move_entry, &m)) return false;
    errno = ENOENT;
    return m.has_entries;
}

lath_status lath_drafts_publish(lath_drafts *drafts, const lath_draft *chosen, size_t count,
                                lath_error *err) {
    int to = open(lath_folder_draft(drafts->folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    lath_status status = to < 0 ? fail_system(drafts->path, "open", err) : LATH_OK;
    for (size_t i = 0; i < count && status == LATH_OK; i++) {
        char path[PATH_MAX], file_name[NAME_MAX];
        (void)snprintf(file_name, sizeof file_name, LATH_PART_PREFIX "%06zu" LATH_FILE_SUFFIX, i);
        if (!join(path, drafts->path, chosen[i].name) || !move_files(AT_FDCWD, path, to, file_name))
            status = fail_system(path, "move", err);
    }
    if (to >= 0) close(to);
    LATH_TRY(status);
    return lath_folder_publish(drafts->folder, err);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

/* Tasks may still be running. Once the folder has another name, they can add nothing to it. */
void lath_drafts_close(lath_drafts *drafts) {
    enum { OPEN_FOLDERS = 16 };
    char ended[PATH_MAX];
    if (drafts->path[0] && snprintf(ended, sizeof ended, "%s-ended", drafts->path) < PATH_MAX &&
        rename(drafts->path, ended) == 0)
        nftw(ended, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    lath_folder_close(drafts->folder);
}
