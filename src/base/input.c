#include "base/input.h"

#include "base/file.h"
#include "base/stream/window.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct lath_input {
    lath_excerpt name;
    lath_supply supply;   /* a descriptor here is its own */
    uint64_t start, size; /* of a regular file; standard input may have been read up to `start` */
    int64_t stored_size;  /* -1 unless it can be opened again */
    uint64_t stamp;       /* of a regular file, as it was opened; else 0 */
    lath_buffer held;     /* all of a small file */
    /* Of a stream; else NULL. */
    lath_window *window;
    lath_reader *chain;
    lath_reader *pipe; /* the start of the chain, if that is a pipe */
};

static lath_status open_bytes(lath_input *input, lath_error *err) {
    struct stat file;
    if (fstat(input->supply.fd, &file) != 0) return lath_fail_system(err, "open");
    if (S_ISDIR(file.st_mode)) return lath_fail(err, LATH_UNSUPPORTED, "is a folder, not a file");
    if (!input->stored_size) input->stored_size = S_ISREG(file.st_mode) ? file.st_size : -1;
    off_t start = S_ISREG(file.st_mode) ? lseek(input->supply.fd, 0, SEEK_CUR) : -1;
    /* Files under /proc claim to be empty, so an empty file is read as a pipe would be. */
    if (start < 0 || start >= file.st_size) {
        LATH_TRY(lath_pipe_reader_open(input->supply.fd, &input->pipe, err));
        input->chain = input->pipe;
        return LATH_OK;
    }
    input->stamp = lath_file_stamp(&file);
    input->start = (uint64_t)start;
    input->size = (uint64_t)(file.st_size - start);
    return lath_file_reader_open(input->supply, input->start, input->size, &input->chain, err);
}

static lath_status undo_compression(lath_reader **chain, lath_error *err) {
    uint8_t first[4] = {0};
    size_t got = 0;
    LATH_TRY((*chain)->read(*chain, first, sizeof first, &got, err));
    (*chain)->rewind(*chain);
    uint32_t magic = lath_load32(first);
    bool skippable_zstd_frame = (magic & 0xfffffff0) == 0x184d2a50; /* pzstd starts with one */
    if ((magic & 0xffff) == 0x8b1f) return lath_chain_gzip(chain, err);
    if (magic == 0xfd2fb528 || skippable_zstd_frame) return lath_chain_zstd(chain, err);
    return LATH_OK;
}

static void close_stream(lath_input *input) {
    lath_window_close(input->window);
    if (input->chain) input->chain->close(input->chain);
    input->window = NULL;
    input->chain = input->pipe = NULL;
}

/* Its many short reads would each cost more than copying it does. */
static lath_status hold_if_small(lath_input *input, lath_error *err) {
    enum { SMALL = 64 << 10 };
    if (input->size > SMALL) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(&input->held, input->size, err));
    return lath_supply_read(&input->supply, input->start, input->held.data, input->size, err);
}

static lath_status open_supply(lath_input *input, const char *path, const lath_supply *supply,
                               lath_error *err) {
    bool standard = !supply && strcmp(path, "-") == 0;
    input->name = lath_excerpt_of(standard ? "standard input" : path);
    if (supply && supply->fd < 0) {
        input->supply = *supply;
        input->size = supply->size;
        input->stored_size = (int64_t)supply->size;
        return lath_file_reader_open(*supply, 0, supply->size, &input->chain, err);
    }
    int given = supply ? supply->fd : standard ? STDIN_FILENO : -1;
    input->supply.fd = given >= 0 ? fcntl(given, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->supply.fd < 0) return lath_fail_system(err, "open");
    if (given >= 0) input->stored_size = -1;
    return open_bytes(input, err);
}

static lath_status open_input(lath_input *input, const char *path, const lath_supply *supply,
                              const char *encoding, lath_error *err) {
    LATH_TRY(open_supply(input, path, supply, err));
    const lath_reader *undecoded = input->chain;
    LATH_TRY(undo_compression(&input->chain, err));
    if (encoding) LATH_TRY(lath_chain_iconv(&input->chain, encoding, err));
    if (input->pipe || input->chain != undecoded) return lath_window_open(input->chain, &input->window, err);
    close_stream(input);
    return hold_if_small(input, err);
}

lath_status lath_input_open(const char *path, const char *encoding, lath_input **out, lath_error *err) {
    return lath_input_open_supply(path, NULL, encoding, out, err);
}

lath_status lath_input_open_supply(const char *path, const lath_supply *supply, const char *encoding,
                                   lath_input **out, lath_error *err) {
    *out = NULL;
    lath_input *input = lath_alloc(1, sizeof *input);
    if (!input) return lath_fail_memory(err);
    lath_status status = lath_blame(input->name.text, open_input(input, path, supply, encoding, err), err);
    if (status == LATH_OK) *out = input;
    else lath_input_close(input);
    return status;
}

void lath_input_close(lath_input *input) {
    if (!input) return;
    close_stream(input);
    if (input->supply.fd >= 0) close(input->supply.fd);
    lath_buffer_free(&input->held);
    lath_free(input);
}

const char *lath_input_name(const lath_input *input) { return input->name.text; }

bool lath_input_size(const lath_input *input, uint64_t *size) {
    if (!input->window) *size = input->size;
    return !input->window;
}

bool lath_input_stored_size(const lath_input *input, uint64_t *size) {
    *size = (uint64_t)input->stored_size;
    return input->stored_size >= 0;
}

uint64_t lath_input_stamp(const lath_input *input) { return input->stamp; }

lath_status lath_input_confirm(const lath_input *input, lath_status status, lath_error *err) {
    if (!input || !input->stamp || (status != LATH_OK && status != LATH_CORRUPT)) return status;
    struct stat file;
    if (fstat(input->supply.fd, &file) != 0)
        return lath_blame(input->name.text, lath_fail_system(err, "read"), err);
    return lath_file_stamp(&file) == input->stamp ? status : lath_fail_changed(input->name.text, err);
}

lath_status lath_input_read(lath_input *input, uint64_t offset, size_t size, void *out, size_t *got,
                            lath_error *err) {
    if (input->window)
        return lath_blame(input->name.text, lath_window_read(input->window, offset, size, out, got, err),
                          err);
    *got = offset < input->size ? (size_t)LATH_MIN(size, input->size - offset) : 0;
    if (input->held.data) {
        if (*got) memcpy(out, input->held.data + offset, *got);
        return LATH_OK;
    }
    return lath_blame(input->name.text,
                      lath_supply_read(&input->supply, input->start + offset, out, *got, err), err);
}

void lath_input_release(lath_input *input, uint64_t offset) {
    if (input->window) lath_window_release(input->window, offset);
}

static void switch_to_copy(lath_input *input, int copy, uint64_t size) {
    close_stream(input);
    if (input->supply.fd >= 0) close(input->supply.fd);
    input->supply.fd = copy;
    input->stamp = 0;
    input->start = 0;
    input->size = size;
}

lath_status lath_input_rewind(lath_input *input, lath_error *err) {
    /* All threads can read a plain pipe's copy at once, and none of it need be held. */
    uint64_t size;
    int copy =
        input->pipe && input->chain == input->pipe ? lath_pipe_reader_take_copy(input->pipe, &size) : -1;
    if (copy >= 0) switch_to_copy(input, copy, size);
    if (!input->window) return LATH_OK;
    if (input->pipe && !lath_pipe_reader_can_rewind(input->pipe) && lath_window_has_released(input->window))
        return lath_fail(err, LATH_IO, "%s: cannot read a pipe twice", input->name.text);
    lath_window_rewind(input->window);
    return LATH_OK;
}

void lath_input_read_once(lath_input *input) {
    if (input->pipe) lath_pipe_reader_read_once(input->pipe);
}

static lath_status copy_stream(lath_input *input, int fd, uint64_t *size, lath_error *err) {
    uint8_t bytes[64 << 10];
    for (size_t got = sizeof bytes; got == sizeof bytes; *size += got) {
        lath_window_release(input->window, *size);
        LATH_TRY(lath_window_read(input->window, *size, sizeof bytes, bytes, &got, err));
        LATH_TRY(lath_blame("its copy in $TMPDIR", lath_file_write(fd, bytes, got, err), err));
    }
    return LATH_OK;
}

lath_status lath_input_make_seekable(lath_input *input, lath_error *err) {
    if (!input->window) return LATH_OK;
    lath_input_read_once(input);
    int copy = -1;
    uint64_t size = 0;
    LATH_TRY(lath_blame(input->name.text, lath_file_open_temporary(&copy, err), err));
    lath_status status = lath_blame(input->name.text, copy_stream(input, copy, &size, err), err);
    status = lath_input_confirm(input, status, err);
    switch_to_copy(input, copy, size);
    return status;
}
