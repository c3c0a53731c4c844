/* What the command's tests cannot arrange: this program's own openat(), write() and fsync() stand in front
 * of the C library's. */
#undef _FORTIFY_SOURCE
#include "base/output.h"
#include "support/test.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool lacks_unnamed_files, writes_badly;
static size_t syncs;
static lath_error err;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int openat(int folder, const char *path, int flags, ...) {
    if (lacks_unnamed_files && (flags & O_TMPFILE) == O_TMPFILE) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return (int)syscall(SYS_openat, folder, path, flags, 0600);
}

ssize_t write(int fd, const void *bytes, size_t size) {
    static bool interrupts;
    if (writes_badly && (interrupts = !interrupts)) {
        errno = EINTR;
        return -1;
    }
    return syscall(SYS_write, fd, bytes, writes_badly ? LATH_MIN(size, 2) : size);
}

int fsync(int fd) {
    syncs++;
    return (int)syscall(SYS_fsync, fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static size_t files_in_folder(void) {
    DIR *folder = opendir(".");
    CHECK(folder, "cannot list the folder");
    size_t entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    return entries - 2;
}

static void expect_only_target(const char *content) {
    char found[32] = {0};
    int fd = open("target", O_RDONLY);
    CHECK(fd >= 0, "no target");
    assert_int_equal(read(fd, found, sizeof found - 1), strlen(content));
    close(fd);
    assert_string_equal(found, content);
    assert_int_equal(files_in_folder(), 1);
}

static void write_target(const char *content, bool publish) {
    lath_output *output = NULL;
    CHECK(lath_output_open("target", &output, &err) == LATH_OK, "%s", err.message);
    assert_int_equal(lath_output_write(output, "a longer first attempt", 22, &err), LATH_OK);
    assert_true(lath_output_can_restart(output));
    assert_int_equal(lath_output_restart(output, &err), LATH_OK);
    assert_int_equal(lath_output_write(output, content, strlen(content), &err), LATH_OK);
    if (publish) assert_int_equal(lath_output_publish(output, &err), LATH_OK);
    lath_output_close(output);
}

static void check_life_of_a_target(void) {
    syncs = 0;
    write_target("dropped", false);
    assert_int_equal(files_in_folder(), 0);
    write_target("first", true);
    expect_only_target("first");
    write_target("dropped", false);
    expect_only_target("first");
    assert_int_equal(syncs, 0);
    write_target("second", true);
    expect_only_target("second");
    assert_int_equal(syncs, 1);
    assert_int_equal(unlink("target"), 0);
}

TEST(publishes_whole_files_and_syncs_only_replacements) { check_life_of_a_target(); }

TEST(works_without_unnamed_files) {
    lacks_unnamed_files = true;
    check_life_of_a_target();
    lacks_unnamed_files = false;
}

TEST(finishes_short_and_interrupted_writes) {
    writes_badly = true;
    check_life_of_a_target();
    writes_badly = false;
}

int main(void) {
    char folder[] = P_tmpdir "/lath-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(publishes_whole_files_and_syncs_only_replacements),
        cmocka_unit_test(works_without_unnamed_files),
        cmocka_unit_test(finishes_short_and_interrupted_writes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir(folder) != 0 || failures;
}
