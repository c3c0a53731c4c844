#include "pipeline/tasks/message.h"

#include "base/file.h"
#include "base/path.h"
#include "query/tally.h"
#include <sys/stat.h>
#include <xxhash.h>

/* Some state goes as it lies in memory, so its layout is part of the build, as is the byte order. */
static uint64_t mark_of(lath_message_kind kind) {
    const uint64_t layout[] = {kind,
                               sizeof(lath_task_head),
                               sizeof(lath_result_head),
                               sizeof(lath_csv_evidence),
                               sizeof(lath_csv_tail),
                               sizeof(lath_tally_state),
                               sizeof(lath_error),
                               sizeof(lath_job)};
    return XXH3_64bits_withSeed(layout, sizeof layout, XXH3_64bits(LATH_VERSION, sizeof LATH_VERSION));
}

void lath_message_start(lath_wire_out *out, lath_message_kind kind) {
    *out = (lath_wire_out){.bytes = out->bytes};
    out->bytes.size = 0;
    lath_wire_put_number(out, mark_of(kind));
}

lath_status lath_message_seal(lath_wire_out *out, uint64_t *checksum, lath_error *err) {
    LATH_TRY(lath_wire_written(out, err));
    *checksum = XXH3_64bits(out->bytes.data, out->bytes.size);
    lath_wire_put_number(out, *checksum);
    return lath_wire_written(out, err);
}

lath_status lath_message_open(const void *bytes, size_t size, lath_message_kind kind, lath_buffer *copy,
                              lath_wire_in *out, uint64_t *checksum, lath_error *err) {
    *out = (lath_wire_in){.failed = size < 2 * sizeof *checksum};
    LATH_TRY(lath_wire_read(out, err));
    size -= sizeof *checksum;
    *checksum = lath_load64((const uint8_t *)bytes + size);
    lath_wire_require(out, *checksum == XXH3_64bits(bytes, size));
    LATH_TRY(lath_wire_read(out, err));
    copy->size = 0;
    LATH_TRY(lath_buffer_append(copy, bytes, size, err));
    *out = lath_wire_view(copy);
    if (lath_wire_get_number(out, UINT64_MAX) == mark_of(kind)) return LATH_OK;
    return lath_fail(
        err, LATH_UNSUPPORTED,
        "these bytes are not a %s of this build of lath, %s\n  install the same on every machine",
        kind == LATH_MESSAGE_TASK ? "task" : "result", LATH_VERSION);
}

void lath_job_save(const lath_job *job, lath_wire_out *out) {
    lath_wire_put_number(out, job->command);
    for (size_t i = 0; i < lath_job_input_count(job); i++)
        lath_wire_put_text(out, lath_job_input(job, i).path);
    lath_wire_put_text(out, NULL);
    lath_wire_put_block(out, job->settings.bytes.data, job->settings.bytes.size);
}

lath_status lath_job_load(lath_wire_in *in, lath_job **out, lath_error *err) {
    lath_command command = (lath_command)lath_wire_get_number(in, LATH_COMMAND_AGG);
    lath_wire_require(in, command == LATH_COMMAND_CONVERT || command == LATH_COMMAND_AGG);
    LATH_TRY(lath_job_new(command, out, err));
    for (const char *path; (path = lath_wire_get_text(in));) LATH_TRY(lath_job_add_input(*out, path, err));
    lath_wire_in settings = lath_wire_get_block(in);
    for (const char *name; settings.at < settings.size && (name = lath_wire_get_text(&settings));)
        LATH_TRY(lath_job_set(*out, name, lath_wire_get_text(&settings), err));
    return lath_wire_read(&settings, err);
}

static lath_status stamp(const char *path, uint64_t *out, lath_error *err) {
    struct stat file = {0};
    if (!lath_path_is_standard(path) && stat(path, &file) != 0)
        return lath_blame(lath_excerpt_of(path).text, lath_fail_system(err, "open"), err);
    if (!S_ISREG(file.st_mode))
        return lath_fail(err, LATH_USAGE, "%s: only regular files can be read by several machines",
                         lath_excerpt_of(path).text);
    *out = XXH3_64bits_withSeed(path, strlen(path), lath_file_stamp(&file));
    return LATH_OK;
}

/* NULL past the last. */
static const char *path_at(const lath_job *job, const lath_listing *listing, size_t index) {
    if (index < lath_listing_count(listing)) return lath_listing_file(listing, index).path;
    return index == lath_listing_count(listing) ? job->schema_file : NULL;
}

lath_status lath_stamps_take(const lath_job *job, const lath_listing *listing, lath_buffer *stamps,
                             lath_error *err) {
    const char *path;
    for (size_t i = 0; (path = path_at(job, listing, i)); i++) {
        uint64_t own = 0;
        LATH_TRY(stamp(path, &own, err));
        LATH_TRY(lath_buffer_append(stamps, &own, sizeof own, err));
    }
    return LATH_OK;
}

lath_status lath_stamps_check(const lath_job *job, const lath_listing *listing, lath_wire_in stamps,
                              lath_error *err) {
    if (stamps.size != (lath_listing_count(listing) + (job->schema_file != NULL)) * sizeof(uint64_t))
        return lath_fail(err, LATH_IO, "the inputs' folders changed while they were being read");
    const char *path;
    for (size_t i = 0; (path = path_at(job, listing, i)); i++) {
        uint64_t own = 0;
        LATH_TRY(stamp(path, &own, err));
        if (own != lath_wire_get_number(&stamps, UINT64_MAX))
            return lath_fail_changed(lath_excerpt_of(path).text, err);
    }
    return LATH_OK;
}
