/* A program that uses the library in each of its ways, in the locale of its environment.
 *
 *     caller FROM THROUGH COMMAND INPUT OUTPUT [OPTION[=VALUE]]...
 *
 * FROM is path, descriptor, memory, reader, tasks or builder, and THROUGH is file, table or stream.
 * It ends as the command would: with a message and status 1 after a failure. */
#include <errno.h>
#include <fcntl.h>
#include <lath/tasks.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INPUT_BYTES = 1 << 20, MOST_TASKS = 64, TASK_BYTES = 3000 };

static lath_error err;
static char input_bytes[MOST_INPUT_BYTES];
static int input_fd = -1;
static struct {
    void *bytes;
    size_t size;
} results[MOST_TASKS];
static lath_error task_error;

static bool is(const char *word, const char *name) { return strcmp(word, name) == 0; }

static lath_status fail_to_load(const char *path) {
    (void)snprintf(err.message, sizeof err.message, "%s: %s", path, strerror(errno));
    return LATH_IO;
}

static int read_at(void *context, uint64_t offset, void *out, size_t size) {
    (void)context;
    for (ssize_t count; size; size -= (size_t)count, offset += (size_t)count, out = (char *)out + count) {
        count = pread(input_fd, out, size, (off_t)offset);
        if (count < 0 && errno == EINTR) count = 0;
        else if (count <= 0) return count ? errno : EIO;
    }
    return 0;
}

static bool submit(void *context, size_t index, const void *task, size_t size) {
    (void)context;
    if (index >= MOST_TASKS) abort();
    lath_task_result_free(results[index].bytes);
    return lath_task_run(task, size, &results[index].bytes, &results[index].size, &task_error) == LATH_OK;
}

static bool collect(void *context, size_t index, const void **result, size_t *size) {
    (void)context;
    *result = results[index].bytes;
    *size = results[index].size;
    return true;
}

static lath_status add_built_table(lath_job *job) {
    lath_table_builder *builder = lath_table_builder_new();
    lath_table_builder_add_int64(builder, "id", (int64_t[]){1, 2}, (bool[]){true, false}, 2);
    lath_table_builder_add_double(builder, "price", (double[]){0.5, 1e300}, NULL, 2);
    lath_table_builder_add_bool(builder, "paid", (bool[]){true, false}, NULL, 2);
    lath_table_builder_add_values(builder, "at", "timestamp[us,UTC]", (int64_t[]){0, 1}, NULL, 2);
    lath_table_builder_add_strings(builder, "city", (const char *[]){"Oslo", NULL}, NULL, 2);
    lath_table *table = NULL;
    lath_status status = lath_table_builder_finish(builder, &table, &err);
    if (!status) status = lath_job_add_table(job, table, &err);
    lath_table_free(table);
    return status;
}

static lath_status add_input(lath_job *job, const char *from, const char *path) {
    if (is(from, "builder")) return add_built_table(job);
    if (is(from, "tasks")) lath_job_spread(job, &(lath_scheduler){NULL, 2, TASK_BYTES, submit, collect});
    if (is(from, "tasks") || is(from, "path")) return lath_job_add_input(job, path, &err);
    input_fd = open(path, O_RDONLY);
    if (input_fd < 0) return fail_to_load(path);
    if (is(from, "descriptor")) return lath_job_add_descriptor(job, path, input_fd, &err);
    size_t size = (size_t)lseek(input_fd, 0, SEEK_END);
    if (is(from, "reader")) return lath_job_add_reader(job, path, size, read_at, NULL, &err);
    errno = size > sizeof input_bytes ? EFBIG : read_at(NULL, 0, input_bytes, size);
    return errno ? fail_to_load(path) : lath_job_add_memory(job, path, input_bytes, size, &err);
}

static lath_status set_option(lath_job *job, char *option) {
    char *value = strchr(option, '=');
    if (value) *value++ = '\0';
    return lath_job_set(job, option, value, &err);
}

static void print_note(void *context, const char *note) {
    (void)context;
    (void)fprintf(stderr, "lath: note: %s\n", note);
}

static lath_status write_stream(struct ArrowArrayStream *stream, const char *output) {
    lath_job *job = NULL;
    lath_status status = lath_job_new(LATH_COMMAND_CONVERT, &job, &err);
    if (status) stream->release(stream);
    else status = lath_job_add_stream(job, "the stream", stream, &err);
    if (!status) status = lath_job_set(job, "output", output, &err);
    if (!status) status = lath_job_run(job, &err);
    lath_job_free(job);
    return status;
}

static lath_status export_table(const lath_job *job, struct ArrowArrayStream *out) {
    lath_table *table = NULL;
    lath_status status = lath_job_read(job, &table, &err);
    if (!status) status = lath_table_export(table, out, &err);
    lath_table_free(table);
    return status;
}

static lath_status run_job(lath_job *job, const char *through, const char *output) {
    if (is(through, "file")) {
        lath_status status = lath_job_set(job, "output", output, &err);
        return status ? status : lath_job_run(job, &err);
    }
    struct ArrowArrayStream stream;
    lath_status status =
        is(through, "table") ? export_table(job, &stream) : lath_job_scan(job, &stream, &err);
    return status ? status : write_stream(&stream, output);
}

int main(int argc, char **argv) {
    if (argc < 6 || !setlocale(LC_ALL, "")) return 2;
    lath_command command;
    lath_job *job = NULL;
    lath_status status = lath_command_find(argv[3], &command, &err);
    if (!status) status = lath_job_new(command, &job, &err);
    if (!status) lath_job_on_note(job, print_note, NULL);
    if (!status) status = add_input(job, argv[1], argv[4]);
    for (int i = 6; i < argc && !status; i++) status = set_option(job, argv[i]);
    if (!status) status = run_job(job, argv[2], argv[5]);
    lath_job_free(job);
    for (size_t i = 0; i < MOST_TASKS; i++) lath_task_result_free(results[i].bytes);
    if (input_fd >= 0) close(input_fd);
    if (status)
        (void)fprintf(stderr, "lath: %s\n", status == LATH_CANCELLED ? task_error.message : err.message);
    return status != LATH_OK;
}
