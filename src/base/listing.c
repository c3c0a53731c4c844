#include "base/listing.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct identity {
    dev_t device;
    ino_t inode;
} identity;

typedef struct search {
    lath_listing *listing;
    char root[PATH_MAX]; /* with its links resolved */
    size_t root_size, first_file, first_folder;
} search;

void lath_listing_free(lath_listing *listing) {
    lath_buffer_free(&listing->files);
    lath_buffer_free(&listing->folders);
    lath_arena_free(&listing->arena);
}

static bool has_folder(const lath_listing *listing, size_t first, const struct stat *folder) {
    const identity *known = (const identity *)listing->folders.data;
    for (size_t i = first; i < listing->folders.size / sizeof *known; i++)
        if (known[i].inode == folder->st_ino && known[i].device == folder->st_dev) return true;
    return false;
}

/* As in Spark, a key may start with an underscore. The name ends at a slash. */
static bool is_hidden(const char *name) {
    return *name == '.' || (*name == '_' && name[strcspn(name, "=/")] != '=');
}

/* Steps `*size` back over one of the extensions. */
static bool take_extension(const char *name, size_t *size, const char *const *extensions) {
    for (; *extensions; extensions++) {
        size_t length = strlen(*extensions);
        const char *end = name + *size - LATH_MIN(length, *size);
        if (length > *size || !lath_ascii_take(&end, *extensions)) continue;
        *size -= length;
        return true;
    }
    return false;
}

static bool is_companion(const char *name) {
    static const char *const extensions[] = {".crc", ".md", ".md5", ".sha256", NULL};
    size_t size = strlen(name);
    if (take_extension(name, &size, extensions)) return true;
    return (lath_ascii_take(&name, "readme") || lath_ascii_take(&name, "license")) &&
           (!*name || lath_ascii_same(name, ".txt"));
}

/* Sets `*stem` to the size of the name without its extensions. Hive's own files have none. */
static bool is_named_as_table(const char *name, size_t *stem) {
    static const char *const codecs[] = {".gz", ".zst", NULL};
    static const char *const formats[] = {".csv", ".tsv",     ".tab",  ".psv", ".txt", ".dat",
                                          ".tbl", ".parquet", ".parq", ".pq",  NULL};
    *stem = strlen(name);
    take_extension(name, stem, codecs);
    return take_extension(name, stem, formats) || !memchr(name, '.', *stem);
}

/* Converting or compressing a file in its folder leaves its rows there twice. Names come in order, so the
 * first of such a pair is among the last files that start alike. */
static lath_status refuse_copy(const search *s, const char *path, size_t stem, lath_error *err) {
    size_t folder = (size_t)(strrchr(path, '/') + 1 - path), other_stem;
    for (size_t i = lath_listing_count(s->listing); i-- > s->first_file;) {
        const char *other = lath_listing_file(s->listing, i).path;
        if (strncmp(other, path, folder + stem) != 0) break;
        if (!strchr(other + folder, '/') && is_named_as_table(other + folder, &other_stem) &&
            other_stem == stem)
            return lath_fail(err, LATH_UNSUPPORTED,
                             "%s: may be a copy of %s, whose rows would then count twice\n"
                             "  name the files to read, as in FOLDER/*.csv",
                             lath_excerpt_of(path).text, lath_excerpt_of(other + folder).text);
    }
    return LATH_OK;
}

/* What follows `folder` in `path`, or NULL if it does not lie there. Both are resolved. */
static const char *below(const char *path, const char *folder) {
    size_t size = folder[1] ? strlen(folder) : 0;
    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/') ? path + size : NULL;
}

/* Whether a link leads above the root, or to what the search finds under its own name. */
static bool is_alias(const search *s, const char *target) {
    if (below(s->root, target)) return true;
    const char *rest = below(target, s->root);
    if (!rest) return false;
    for (; rest; rest = strchr(rest + 1, '/'))
        if (is_hidden(rest + 1)) return false;
    return true;
}

static lath_status fail_at(const char *path, const char *action, lath_error *err) {
    lath_status status = lath_fail_system(err, action);
    return lath_blame(lath_excerpt_of(path).text, status, err);
}

static lath_status add_folder(search *s, const char *path, const struct stat *folder, lath_error *err);

static lath_status add_entry(search *s, const char *path, const struct dirent *entry, lath_error *err) {
    struct stat file = {.st_mode = S_IFREG};
    if (entry->d_type != DT_REG && lstat(path, &file) != 0) return fail_at(path, "open", err);
    if (S_ISLNK(file.st_mode)) {
        char target[PATH_MAX];
        if (!realpath(path, target) || stat(target, &file) != 0) return fail_at(path, "follow the link", err);
        if (is_alias(s, target) || (S_ISDIR(file.st_mode) && has_folder(s->listing, s->first_folder, &file)))
            return LATH_OK;
    }
    if (S_ISDIR(file.st_mode)) return add_folder(s, path, &file, err);
    if (is_companion(entry->d_name)) return LATH_OK;
    size_t stem;
    if (!S_ISREG(file.st_mode) || !is_named_as_table(entry->d_name, &stem))
        return lath_fail(err, LATH_UNSUPPORTED,
                         "%s: is in an input folder, but does not look like CSV or Parquet\n"
                         "  name the files to read, as in FOLDER/*.csv",
                         lath_excerpt_of(path).text);
    LATH_TRY(refuse_copy(s, path, stem, err));
    return lath_buffer_append(&s->listing->files, &(lath_listed){path, s->root_size, NULL},
                              sizeof(lath_listed), err);
}

/* The kind of table that keeps a log of this name, which says which of its files count. */
static const char *logged_table(const char *name) {
    if (strcmp(name, "_delta_log") == 0) return "Delta";
    return strcmp(name, ".hoodie") == 0 ? "Hudi" : NULL;
}

static lath_status consider(search *s, const char *folder, const struct dirent *entry, lath_error *err) {
    if (logged_table(entry->d_name))
        return lath_fail(err, LATH_UNSUPPORTED, "%s: is a %s table, whose files also hold deleted rows",
                         lath_excerpt_of(folder).text, logged_table(entry->d_name));
    if (is_hidden(entry->d_name)) return LATH_OK;
    size_t folder_size = strlen(folder), size = folder_size + strlen(entry->d_name) + 2;
    char *path = lath_arena_alloc(&s->listing->arena, size, 1);
    if (!path) return lath_fail_memory(err);
    (void)snprintf(path, size, "%s%s%s", folder, folder[folder_size - 1] == '/' ? "" : "/", entry->d_name);
    return add_entry(s, path, entry, err);
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static lath_status add_folder(search *s, const char *path, const struct stat *folder, lath_error *err) {
    identity own = {folder->st_dev, folder->st_ino};
    LATH_TRY(lath_buffer_append(&s->listing->folders, &own, sizeof own, err));
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, compare_names);
    if (count < 0) return fail_at(path, "list", err);
    lath_status status = LATH_OK;
    for (int i = 0; i < count; i++) {
        if (status == LATH_OK) status = consider(s, path, entries[i], err);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

lath_status lath_listing_add(lath_listing *listing, lath_listed given, lath_error *err) {
    const char *path = given.path;
    struct stat folder;
    if (given.supply || lath_path_is_standard(path) || stat(path, &folder) != 0 || !S_ISDIR(folder.st_mode))
        return lath_buffer_append(&listing->files, &given, sizeof given, err);
    search s = {.listing = listing,
                .root_size = strlen(path),
                .first_file = lath_listing_count(listing),
                .first_folder = listing->folders.size / sizeof(identity)};
    if (!realpath(path, s.root)) return fail_at(path, "open", err);
    LATH_TRY(add_folder(&s, path, &folder, err));
    if (lath_listing_count(listing) > s.first_file) return LATH_OK;
    return lath_fail(err, LATH_IO, "%s: the folder has no files to read", lath_excerpt_of(path).text);
}

static bool has_file_below(const lath_listing *listing, const char *folder) {
    char root[PATH_MAX], path[PATH_MAX];
    if (!realpath(folder, root)) return false;
    for (size_t i = 0; i < lath_listing_count(listing); i++)
        if (!lath_listing_file(listing, i).supply && realpath(lath_listing_file(listing, i).path, path) &&
            below(path, root))
            return true;
    return false;
}

static bool is_output(lath_listed input, const char *output, const struct stat *written) {
    struct stat file;
    if (!input.supply) return lath_output_is_input(output, input.path);
    return input.supply->fd >= 0 && fstat(input.supply->fd, &file) == 0 && file.st_dev == written->st_dev &&
           file.st_ino == written->st_ino;
}

bool lath_listing_covers(const lath_listing *listing, const char *output) {
    bool is_standard = lath_path_is_standard(output);
    struct stat file;
    if ((is_standard ? fstat(STDOUT_FILENO, &file) : stat(output, &file)) == 0) {
        if (S_ISDIR(file.st_mode) && (has_folder(listing, 0, &file) || has_file_below(listing, output)))
            return true;
        for (size_t i = 0; S_ISREG(file.st_mode) && i < lath_listing_count(listing); i++)
            if (is_output(lath_listing_file(listing, i), output, &file)) return true;
    }
    char path[PATH_MAX];
    int size = is_standard ? 0 : snprintf(path, sizeof path, "%s", output);
    while (size > 1 && size < PATH_MAX && path[size - 1] == '/') path[--size] = '\0';
    lath_entry entry;
    return !is_standard && lath_path_follow(path, &entry) && !entry.is_descriptor && !is_hidden(entry.name) &&
           stat(entry.folder, &file) == 0 && has_folder(listing, 0, &file);
}
