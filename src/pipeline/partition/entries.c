#include "pipeline/partition/entries.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool visit_each(DIR *entries, int folder, lath_entry_visitor *visit, void *context) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry) return !errno;
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(context, folder, name)) return false;
    }
}

bool lath_entries_visit(int parent, const char *name, lath_entry_visitor *visit, void *context) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) return false;
    DIR *entries = fdopendir(folder);
    bool is_done = entries && visit_each(entries, folder, visit, context);
    int cause = errno;
    if (entries) closedir(entries);
    else close(folder);
    errno = cause;
    return is_done;
}
