/* Preloaded into a program under test. It counts calls of the C library, and interferes with one of them.
 *
 *   FAULT_CALLS       the names of the calls that count, each between spaces
 *   FAULT_AT          the number of the call, from 1
 *   FAULT_ERRNO       makes that call fail; with FAULT_LASTS, all later ones too
 *   FAULT_SIGNAL      is sent to the process itself, just before that call
 *   FAULT_STUTTERS    makes reads and writes, by turns, interrupted and short
 *   FAULT_NO_TMPFILE  imitates a file system that lacks O_TMPFILE
 *   FAULT_LOG         a file that gets the name of each counted call, and at exit what was not given back */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <snappy-c.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

enum { MOST_DESCRIPTORS = 256 };

static struct {
    const char *calls;
    long at, code, signal, lasts, stutters, no_tmpfile;
    int log;
} plan;

static atomic_long counted, blocks, mapped_bytes, threads;
static long descriptors_at_start;
static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_spared;

#define REAL(name)                                                                                           \
    __extension__({                                                                                          \
        static void *_Atomic next;                                                                           \
        if (!next) next = dlsym(RTLD_NEXT, #name);                                                           \
        (__typeof__(&(name)))(void *)next;                                                                   \
    })

static void put_in_log(const char *text) { syscall(SYS_write, plan.log, text, strlen(text)); }

/* `name` is between spaces. Sets errno if the call is to fail. */
static bool strikes(const char *name) {
    if (!plan.calls || is_spared || !strstr(plan.calls, name)) return false;
    put_in_log(name);
    long number = ++counted;
    /* Sent to the process, a stop would let this thread run on until another had taken it. */
    if (number == plan.at && plan.signal == SIGSTOP) (void)raise(SIGSTOP);
    else if (number == plan.at && plan.signal) kill(getpid(), (int)plan.signal);
    if (!plan.code || number < plan.at || (number > plan.at && !plan.lasts)) return false;
    errno = (int)plan.code;
    return true;
}

#define STRIKES(name) strikes(" " #name " ")

/* Memory */

static void (*real_free(void))(void *) { return REAL(free); }

static void *count_block(void *block) {
    real_free(); /* looked up now, since dlsym() may call free() */
    blocks += block != NULL;
    return block;
}

void *malloc(size_t size) { return STRIKES(malloc) ? NULL : count_block(REAL(malloc)(size)); }

void *calloc(size_t count, size_t size) {
    return STRIKES(calloc) ? NULL : count_block(REAL(calloc)(count, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return STRIKES(aligned_alloc) ? NULL : count_block(REAL(aligned_alloc)(alignment, size));
}

void *realloc(void *old, size_t size) {
    if (STRIKES(realloc)) return NULL;
    void *block = REAL(realloc)(old, size);
    return old ? block : count_block(block);
}

void free(void *block) {
    blocks -= block != NULL;
    real_free()(block);
}

void *mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
    void *map = STRIKES(mmap) ? MAP_FAILED : REAL(mmap)(at, size, protection, flags, fd, offset);
    if (map != MAP_FAILED) mapped_bytes += (long)size;
    return map;
}

void *mremap(void *old, size_t old_size, size_t size, int flags, ...) {
    void *map = STRIKES(mremap) ? MAP_FAILED : REAL(mremap)(old, old_size, size, flags);
    if (map != MAP_FAILED) mapped_bytes += (long)(size - old_size);
    return map;
}

int munmap(void *map, size_t size) {
    mapped_bytes -= (long)size;
    return REAL(munmap)(map, size);
}

/* Allocations inside these are spared. glibc takes a failure there for an unknown locale or encoding,
 * Snappy throws an exception that C cannot catch, and a sanitizer that starts a thread aborts. */

#define SPARED(call)                                                                                         \
    __extension__({                                                                                          \
        is_spared = true;                                                                                    \
        __auto_type result = call;                                                                           \
        is_spared = false;                                                                                   \
        result;                                                                                              \
    })

locale_t newlocale(int parts, const char *name, locale_t base) {
    return STRIKES(newlocale) ? (locale_t)0 : SPARED(REAL(newlocale)(parts, name, base));
}

iconv_t iconv_open(const char *to, const char *from) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): its value for a failure
    return STRIKES(iconv_open) ? (iconv_t)-1 : SPARED(REAL(iconv_open)(to, from));
}

snappy_status snappy_compress(const char *bytes, size_t size, char *out, size_t *room) {
    return SPARED(REAL(snappy_compress)(bytes, size, out, room));
}

int pthread_getattr_np(pthread_t thread, pthread_attr_t *out) {
    return SPARED(REAL(pthread_getattr_np)(thread, out));
}

/* Threads */

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context) {
    int code = STRIKES(pthread_create) ? errno : REAL(pthread_create)(thread, attributes, run, context);
    threads += !code;
    return code;
}

int pthread_join(pthread_t thread, void **result) {
    threads--;
    return REAL(pthread_join)(thread, result);
}

/* Reads and writes. Standard error is spared, since the test must see the message. */

static bool is_interrupted(size_t *size) {
    static _Thread_local bool was_interrupted;
    if (!plan.stutters) return false;
    *size -= *size / 3 * 2;
    was_interrupted = !was_interrupted;
    if (was_interrupted) errno = EINTR;
    return was_interrupted;
}

#define TRANSFER(name, parameters, ...)                                                                      \
    ssize_t name parameters {                                                                                \
        bool fails = fd != STDERR_FILENO && (STRIKES(name) || is_interrupted(&size));                        \
        return fails ? -1 : REAL(name)(__VA_ARGS__);                                                         \
    }

TRANSFER(read, (int fd, void *out, size_t size), fd, out, size)
TRANSFER(pread, (int fd, void *out, size_t size, off_t at), fd, out, size, at)
TRANSFER(write, (int fd, const void *bytes, size_t size), fd, bytes, size)
TRANSFER(pwrite, (int fd, const void *bytes, size_t size, off_t at), fd, bytes, size, at)

/* Files and folders */

static int open_in(int folder, const char *path, int flags, va_list rest) {
    bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = is_unnamed || (flags & O_CREAT) ? va_arg(rest, mode_t) : 0;
    if (STRIKES(open)) return -1;
    if (!is_unnamed || !plan.no_tmpfile) return REAL(openat)(folder, path, flags, mode);
    errno = EOPNOTSUPP;
    return -1;
}

int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(folder, path, flags, rest);
    va_end(rest);
    return fd;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return fd;
}

/* Linux frees the descriptor even when it reports a failure. */
int close(int fd) {
    int result = REAL(close)(fd);
    return STRIKES(close) ? -1 : result;
}

#define CALL(type, failure, name, parameters, ...)                                                           \
    type name parameters { return STRIKES(name) ? (failure) : REAL(name)(__VA_ARGS__); }

CALL(int, -1, mkostemp, (char *pattern, int flags), pattern, flags)
CALL(char *, NULL, mkdtemp, (char *pattern), pattern)
CALL(int, -1, mkdir, (const char *path, mode_t mode), path, mode)
CALL(DIR *, NULL, fdopendir, (int fd), fd)
CALL(struct dirent *, NULL, readdir, (DIR * entries), entries)
CALL(int, -1, fstat, (int fd, struct stat *out), fd, out)
CALL(int, -1, ftruncate, (int fd, off_t size), fd, size)
CALL(int, -1, fallocate, (int fd, int mode, off_t at, off_t size), fd, mode, at, size)
CALL(int, -1, fsync, (int fd), fd)
CALL(int, -1, syncfs, (int fd), fd)
CALL(int, -1, unlink, (const char *path), path)
CALL(int, -1, unlinkat, (int folder, const char *path, int flags), folder, path, flags)
CALL(int, -1, linkat, (int in, const char *from, int out, const char *to, int flags), in, from, out, to,
     flags)
CALL(int, -1, rename, (const char *from, const char *to), from, to)
CALL(int, -1, renameat, (int in, const char *from, int out, const char *to), in, from, out, to)
CALL(int, -1, renameat2, (int in, const char *from, int out, const char *to, unsigned flags), in, from, out,
     to, flags)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* Start and end */

static long count_descriptors(void) {
    long count = 0;
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++) count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    const char *log = getenv("FAULT_LOG");
    plan.log = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, S_IRUSR | S_IWUSR) : -1;
    plan.at = setting("FAULT_AT");
    plan.code = setting("FAULT_ERRNO");
    plan.lasts = setting("FAULT_LASTS");
    plan.signal = setting("FAULT_SIGNAL");
    plan.stutters = setting("FAULT_STUTTERS");
    plan.no_tmpfile = setting("FAULT_NO_TMPFILE");
    descriptors_at_start = count_descriptors();
    plan.calls = getenv("FAULT_CALLS");
}

/* The C and C++ libraries offer these to leak checkers, to free what they keep for themselves. */
static void free_runtime(const char *function) {
    void (*release)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, function);
    if (release) release();
}

__attribute__((destructor)) static void report(void) {
    plan.calls = NULL;
    /* A sanitizer has memory of its own, so only the plain build counts it. */
    bool is_sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != NULL;
    if (!is_sanitized) {
        free_runtime("_ZN9__gnu_cxx9__freeresEv");
        free_runtime("__libc_freeres");
    }
    char line[128];
    (void)snprintf(line, sizeof line, "\nblocks=%ld mapped_bytes=%ld descriptors=%ld threads=%ld",
                   is_sanitized ? 0 : (long)blocks, is_sanitized ? 0 : (long)mapped_bytes,
                   count_descriptors() - descriptors_at_start, (long)threads);
    put_in_log(line);
}
