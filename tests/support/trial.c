#include "support/trial.h"

#include "pipeline/job.h"
#include "support/digest.h"
#include <sys/mman.h>
#include <unistd.h>

void trial_set(trial *t, const char *name, const char *value) {
    REQUIRE(t->option_count < MAX_TRIAL_OPTIONS, "no room for --%s", name);
    t->options[t->option_count].name = name;
    t->options[t->option_count++].value = value;
}

trial trial_with(trial t, lath_command command, const char *name, const char *value) {
    t.command = command;
    if (name) trial_set(&t, name, value);
    return t;
}

memory_file memory_file_open(lath_bytes contents) {
    memory_file file = {.fd = memfd_create("trial", MFD_CLOEXEC)};
    REQUIRE(file.fd >= 0, "cannot make a file in memory");
    REQUIRE(!contents.size || write(file.fd, contents.data, contents.size) == (ssize_t)contents.size,
            "cannot fill a file in memory");
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

void memory_file_close(const memory_file *file) { close(file->fd); }

static void require_printable(void *context, const char *message) {
    (void)context;
    REQUIRE(*message && is_utf8(lath_bytes_of(message)), "an unreadable message: %s", message);
    for (const char *at = message; *at; at++)
        REQUIRE(((uint8_t)*at >= ' ' && *at != 0x7F) || *at == '\n', "a control character in: %s", message);
}

/* Ends jobs whose rows no outlet counts. */
static bool has_pieces_left(void *pieces, const lath_progress *progress) {
    (void)progress;
    return ++*(size_t *)pieces < MAX_TRIAL_VALUES / 10;
}

static void set_test_size(const char *variable, size_t size) {
    char text[24];
    (void)snprintf(text, sizeof text, "%zu", size);
    setenv(variable, text, true);
}

/* The caller frees `*job`, after a failure too. */
static lath_status make_job(const trial *t, lath_job **job, lath_error *err) {
    static size_t pieces;
    set_test_size("LATH_TEST_SLICE_BYTES", t->slice_bytes);
    set_test_size("LATH_TEST_PIECE_BYTES", t->piece_bytes);
    set_test_size("LATH_TEST_SAMPLE_BYTES", t->sample_bytes);
    LATH_TRY(lath_job_new(t->command, job, err));
    pieces = 0;
    lath_job_on_progress(*job, has_pieces_left, &pieces);
    lath_job_on_note(*job, require_printable, NULL);
    if (t->command != LATH_COMMAND_META) {
        LATH_TRY(lath_job_set(*job, "threads", "1", err));
        LATH_TRY(lath_job_set(*job, "memory", "64M", err));
    }
    for (size_t i = 0; i < t->option_count; i++)
        LATH_TRY(lath_job_set(*job, t->options[i].name, t->options[i].value, err));
    if (t->table) return lath_job_add_table(*job, t->table, err);
    return lath_job_add_memory(*job, "input", t->input.data, t->input.size, err);
}

typedef struct reader {
    lath_outlet outlet;
    lath_arena arena;
    lath_field schema;
    size_t values;
    outcome outcome;
} reader;

static lath_status begin_rows(lath_outlet *outlet, const lath_field *schema, lath_error *err) {
    reader *r = (reader *)outlet;
    r->values = 0;
    r->outcome = (outcome){.columns = schema->child_count, .types = digest_columns(schema)};
    return lath_field_copy(schema, &r->arena, &r->schema, err);
}

static void digest_rows(reader *r, const lath_column *table) {
    require_sound_column(&r->schema, table);
    for (size_t row = 0; row < table->length; row++) {
        uint64_t digest = digest_value(0, &r->schema, table, row);
        r->outcome.values = digest_bytes(r->outcome.values, &digest, sizeof digest);
        r->outcome.unordered += digest;
    }
    r->outcome.rows += table->length;
}

static lath_status take_rows(lath_outlet *outlet, lath_block *block, lath_error *err) {
    reader *r = (reader *)outlet;
    r->values += count_values(&r->schema, &block->table);
    if (r->values <= MAX_TRIAL_VALUES) digest_rows(r, &block->table);
    lath_block_release(block);
    return r->values <= MAX_TRIAL_VALUES ? LATH_OK : lath_fail(err, LATH_CANCELLED, "too many values");
}

static outcome failure(lath_status status, const lath_error *err) {
    require_printable(NULL, err->message);
    return (outcome){.status = status, .error = *err};
}

outcome trial_read(trial t) {
    reader r = {.outlet = {begin_rows, take_rows, .is_irrevocable = t.in_batches}};
    lath_job *job = NULL;
    lath_error err;
    lath_status status = make_job(&t, &job, &err);
    if (status == LATH_OK) status = lath_job_run_into(job, &r.outlet, &err);
    lath_job_free(job);
    lath_arena_free(&r.arena);
    return status == LATH_OK ? r.outcome : failure(status, &err);
}

lath_table *trial_table(trial t) {
    lath_job *job = NULL;
    lath_table *table = NULL;
    lath_error err;
    if (make_job(&t, &job, &err) == LATH_OK) lath_job_read(job, &table, &err);
    lath_job_free(job);
    return table;
}

static outcome read_back(const memory_file *file, lath_buffer *out) {
    off_t size = lseek(file->fd, 0, SEEK_END);
    lath_error err;
    REQUIRE(lath_buffer_reserve(out, (size_t)size, &err) == LATH_OK, "%s", err.message);
    REQUIRE(pread(file->fd, out->data, (size_t)size, 0) == size, "cannot read a file in memory");
    out->size = (size_t)size;
    return (outcome){.values = digest_bytes(0, out->data, out->size)};
}

outcome trial_write(trial t, const char *format, lath_buffer *out) {
    memory_file file = memory_file_open((lath_bytes){0});
    trial_set(&t, "format", format);
    trial_set(&t, "output", file.path);
    lath_job *job = NULL;
    lath_error err;
    lath_status status = make_job(&t, &job, &err);
    if (status == LATH_OK) status = lath_job_run(job, &err);
    lath_job_free(job);
    out->size = 0;
    outcome written = status == LATH_OK ? read_back(&file, out) : failure(status, &err);
    memory_file_close(&file);
    return written;
}

void require_same_table(const outcome *a, const outcome *b, const char *difference) {
    if (outcome_is_too_large(a) || outcome_is_too_large(b)) return;
    REQUIRE(!a->status == !b->status, "%s: \"%s\" against \"%s\"", difference, a->error.message,
            b->error.message);
    REQUIRE(a->rows == b->rows, "%s: %zu rows against %zu", difference, a->rows, b->rows);
    REQUIRE(a->types == b->types, "%s: other names or types", difference);
    REQUIRE(a->values == b->values, "%s: other values", difference);
}

void require_same_outcome(const outcome *a, const outcome *b, const char *difference) {
    if (outcome_is_too_large(a) || outcome_is_too_large(b)) return;
    REQUIRE(a->status == b->status && !strcmp(a->error.message, b->error.message), "%s:\n%s\nagainst\n%s",
            difference, a->error.message, b->error.message);
    require_same_table(a, b, difference);
}
