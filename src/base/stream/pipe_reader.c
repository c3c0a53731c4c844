/* Keeps a pipe's bytes as they came, so a compressed stream is also kept compressed. */
#include "base/file.h"
#include "base/stream/reader.h"
#include <fcntl.h>
#include <unistd.h>

enum {
    MEMORY_BYTES = 8 << 20, /* more than any format reads to learn its schema */
    PIPE_CAPACITY = 1 << 20 /* the most that Linux grants by default */
};

typedef struct pipe_reader {
    lath_reader base;
    int fd;
    bool ended, read_once, lost_bytes;
    lath_buffer memory; /* the kept bytes, until there are too many */
    int spool;          /* the kept bytes from then on, else -1 */
    uint64_t kept, position;
} pipe_reader;

static lath_status spool(pipe_reader *pipe, const uint8_t *bytes, size_t size, lath_error *err) {
    return lath_blame("its copy in $TMPDIR", lath_file_write(pipe->spool, bytes, size, err), err);
}

static lath_status keep(pipe_reader *pipe, const uint8_t *bytes, size_t size, lath_error *err) {
    if (pipe->spool < 0 && pipe->kept + size > MEMORY_BYTES) {
        LATH_TRY(lath_file_open_temporary(&pipe->spool, err));
        LATH_TRY(spool(pipe, pipe->memory.data, pipe->memory.size, err));
        lath_buffer_free(&pipe->memory);
    }
    LATH_TRY(pipe->spool < 0 ? lath_buffer_append(&pipe->memory, bytes, size, err)
                             : spool(pipe, bytes, size, err));
    pipe->kept += size;
    pipe->position = pipe->kept;
    return LATH_OK;
}

static lath_status replay(pipe_reader *pipe, uint8_t *out, size_t size, lath_error *err) {
    if (pipe->spool >= 0) LATH_TRY(lath_file_read_at(pipe->spool, pipe->position, out, size, err));
    else if (size) memcpy(out, pipe->memory.data + pipe->position, size);
    pipe->position += size;
    return LATH_OK;
}

static lath_status read_pipe(lath_reader *base, uint8_t *out, size_t size, size_t *got, lath_error *err) {
    pipe_reader *pipe = (pipe_reader *)base;
    size_t old = (size_t)LATH_MIN(size, pipe->kept - pipe->position), fresh = 0;
    *got = 0;
    LATH_TRY(replay(pipe, out, old, err));
    if (old < size && !pipe->ended) {
        LATH_TRY(lath_file_read(pipe->fd, out + old, size - old, &fresh, err));
        if (pipe->read_once) pipe->lost_bytes |= fresh > 0;
        else LATH_TRY(keep(pipe, out + old, fresh, err));
        pipe->ended = old + fresh < size; /* a terminal would wait for more if asked again */
    }
    *got = old + fresh;
    return LATH_OK;
}

static void rewind_pipe(lath_reader *base) { ((pipe_reader *)base)->position = 0; }

static void close_pipe(lath_reader *base) {
    pipe_reader *pipe = (pipe_reader *)base;
    if (pipe->spool >= 0) close(pipe->spool);
    lath_buffer_free(&pipe->memory);
    lath_free(pipe);
}

lath_status lath_pipe_reader_open(int fd, lath_reader **out, lath_error *err) {
    pipe_reader *pipe = lath_alloc(1, sizeof *pipe);
    if (!pipe) return lath_fail_memory(err);
    *pipe = (pipe_reader){.base = {read_pipe, rewind_pipe, close_pipe}, .fd = fd, .spool = -1};
    fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY); /* lets the writer run ahead; a refusal only costs time */
    *out = &pipe->base;
    return LATH_OK;
}

int lath_pipe_reader_take_copy(lath_reader *reader, uint64_t *size) {
    pipe_reader *pipe = (pipe_reader *)reader;
    if (!pipe->ended || pipe->lost_bytes) return -1;
    int copy = pipe->spool;
    pipe->spool = -1;
    *size = pipe->kept;
    return copy;
}

void lath_pipe_reader_read_once(lath_reader *reader) { ((pipe_reader *)reader)->read_once = true; }
bool lath_pipe_reader_can_rewind(const lath_reader *reader) {
    return !((const pipe_reader *)reader)->lost_bytes;
}
