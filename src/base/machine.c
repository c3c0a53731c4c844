#include "base/machine.h"

#include "base/ascii.h"
#include "base/bits.h"
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* Leaves the text empty if the file cannot be read. */
static void read_text(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    if (file >= 0) close(file);
    text[LATH_MAX(size, 0)] = '\0';
}

/* The least limit from a group up to the root, which in a container may be all that can be seen of them.
 * `mark` stands before the group's path in `groups`. Without a limit, a file is missing or says "max". */
static uint64_t group_limit(const char *groups, const char *mark, const char *root, const char *name) {
    const char *group = strstr(groups, mark);
    group = group ? group + strlen(mark) : "";
    uint64_t least = UINT64_MAX;
    for (size_t end = strcspn(group, "\n") + 1; end--;) {
        if (end && group[end] != '/' && group[end] != '\n') continue;
        char path[PATH_MAX], text[32];
        (void)snprintf(path, sizeof path, "%s/%.*s/%s", root, (int)end, group, name);
        read_text(path, text, sizeof text);
        uint64_t limit = 0;
        if (lath_ascii_take_count(&(const char *){text}, &limit)) least = LATH_MIN(least, limit);
    }
    return least;
}

uint64_t lath_machine_memory(void) {
    static _Atomic uint64_t known;
    if (known) return known;
    char groups[PATH_MAX];
    read_text("/proc/self/cgroup", groups, sizeof groups);
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit = strstr(groups, ":memory:/")
                         ? group_limit(groups, ":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes")
                         : group_limit(groups, "0::/", "/sys/fs/cgroup", "memory.max");
    known = LATH_MIN(machine, limit);
    return known;
}
