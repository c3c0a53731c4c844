#include "base/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* as in Linux */

static bool join(char *out, size_t capacity, const char *head, size_t head_size, const char *tail) {
    if ((size_t)snprintf(out, capacity, "%.*s%s", (int)head_size, head, tail) < capacity) return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool split(const char *path, lath_entry *entry) {
    const char *slash = strrchr(path, '/');
    size_t folder_size = slash ? (size_t)(slash - path) + 1 : 0;
    return join(entry->folder, sizeof entry->folder, path, folder_size, slash ? "" : "./") &&
           join(entry->name, sizeof entry->name, "", 0, path + folder_size);
}

bool lath_path_follow(const char *path, lath_entry *entry) {
    char current[PATH_MAX], link[PATH_MAX];
    if (!join(current, sizeof current, "", 0, path)) return false;
    for (int links = 0; links <= MAX_LINKS; links++) {
        entry->is_descriptor = strncmp(current, "/proc/", 6) == 0 || strncmp(current, "/dev/fd/", 8) == 0;
        if (entry->is_descriptor) return true;
        if (!split(current, entry)) return false;
        ssize_t size = readlink(current, link, sizeof link - 1);
        if (size < 0) return true;
        link[size] = '\0';
        size_t folder_size = link[0] == '/' ? 0 : strlen(entry->folder);
        if (!join(current, sizeof current, entry->folder, folder_size, link)) return false;
    }
    errno = ELOOP;
    return false;
}

bool lath_path_is_standard(const char *path) { return !path || strcmp(path, "-") == 0; }

static bool identify(const char *path, int standard_fd, struct stat *file) {
    return (lath_path_is_standard(path) ? fstat(standard_fd, file) : stat(path, file)) == 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool lath_output_is_input(const char *output, const char *input) {
    struct stat written, read;
    return identify(output, STDOUT_FILENO, &written) && identify(input, STDIN_FILENO, &read) &&
           same_file(&written, &read) && S_ISREG(read.st_mode);
}

bool lath_outputs_collide(const char *output, const char *other_output) {
    struct stat a, b;
    if (identify(output, STDOUT_FILENO, &a) && identify(other_output, STDOUT_FILENO, &b))
        return same_file(&a, &b) && !S_ISCHR(a.st_mode);
    if (lath_path_is_standard(output) || lath_path_is_standard(other_output)) return false;
    lath_entry one, other;
    return lath_path_follow(output, &one) && !one.is_descriptor && lath_path_follow(other_output, &other) &&
           !other.is_descriptor && strcmp(one.name, other.name) == 0 && stat(one.folder, &a) == 0 &&
           stat(other.folder, &b) == 0 && same_file(&a, &b);
}
