#include "base/crew.h"
#include "base/file.h"
#include "base/input.h"
#include "base/memory.h"
#include "support/test.h"
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

enum { LARGE = 10 << 20, PIECE = 300001, FEED = 64 << 10 };

static uint8_t text[LARGE]; /* random, so that its compressed forms are large too */
static lath_error err;

static void append(lath_buffer *out, const void *bytes, size_t size) {
    assert_int_equal(lath_buffer_append(out, bytes, size, &err), LATH_OK);
}

/* A member whose header has every optional part. */
static void append_gzip(lath_buffer *out, const uint8_t *bytes, size_t size) {
    static const char header[] = "\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x04\0ab\0\0name\0comment";
    append(out, header, sizeof header);
    uint32_t header_crc = crc32_gzip_refl(0, (const uint8_t *)header, sizeof header);
    append(out, &header_crc, 2);
    assert_int_equal(lath_buffer_reserve(out, 2 * size + 1024, &err), LATH_OK);
    static struct isal_zstream deflate;
    isal_deflate_stateless_init(&deflate);
    deflate.gzip_flag = IGZIP_GZIP_NO_HDR;
    deflate.next_in = (uint8_t *)bytes;
    deflate.avail_in = (uint32_t)size;
    deflate.next_out = out->data + out->size;
    deflate.avail_out = (uint32_t)(2 * size + 1024);
    assert_int_equal(isal_deflate_stateless(&deflate), COMP_OK);
    out->size += deflate.total_out;
}

static void append_zstd(lath_buffer *out, const uint8_t *bytes, size_t size) {
    size_t room = ZSTD_compressBound(size);
    assert_int_equal(lath_buffer_reserve(out, room, &err), LATH_OK);
    out->size += ZSTD_compress(out->data + out->size, room, bytes, size, 1);
}

static void append_plain(lath_buffer *out, const uint8_t *bytes, size_t size) { append(out, bytes, size); }

typedef void packer(lath_buffer *out, const uint8_t *bytes, size_t size);

static int file_of(const void *bytes, size_t size) {
    int fd = memfd_create("input", 0);
    assert_int_equal(lath_file_write(fd, bytes, size, &err), LATH_OK);
    return fd;
}

static int pipe_of(const void *bytes, size_t size) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    if (fork() == 0) {
        close(ends[0]);
        _exit(lath_file_write(ends[1], bytes, size, &err));
    }
    close(ends[1]);
    return ends[0];
}

static lath_input *input_of(int fd, const char *encoding) {
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fd);
    lath_input *input = NULL;
    CHECK(lath_input_open(path, encoding, &input, &err) == LATH_OK, "%s", err.message);
    close(fd);
    return input;
}

/* Reads an input as a source does, and compares it with the start of `text`. */
typedef struct comparison {
    lath_input *input;
    size_t size;
    uint8_t buffers[8][PIECE];
} comparison;

static lath_status compare_piece(void *context, lath_turn turn, lath_error *error) {
    comparison *c = context;
    size_t offset = LATH_MIN(turn.piece * PIECE, c->size), got = 0;
    LATH_TRY(lath_input_read(c->input, turn.piece * PIECE, PIECE, c->buffers[turn.worker], &got, error));
    bool same =
        got == LATH_MIN(PIECE, c->size - offset) && !memcmp(c->buffers[turn.worker], text + offset, got);
    return same ? LATH_OK : lath_fail(error, LATH_USAGE, "other bytes at %zu", offset);
}

static lath_status release_piece(void *context, lath_turn turn, bool *last, lath_error *error) {
    (void)error;
    comparison *c = context;
    lath_input_release(c->input, (turn.piece + 1) * PIECE);
    *last = (turn.piece + 1) * PIECE > c->size;
    return LATH_OK;
}

static lath_status compare(lath_input *input, size_t size) {
    static comparison c;
    c.input = input;
    c.size = size;
    lath_crew *crew = NULL;
    LATH_TRY(lath_crew_open(LATH_COUNT_OF(c.buffers), &crew, &err));
    lath_status status =
        lath_crew_run_ordered(crew, &(lath_ordered_work){SIZE_MAX, &c, compare_piece, release_piece}, &err);
    lath_crew_close(crew);
    return status;
}

static lath_status compare_file(const void *bytes, size_t size, size_t expected_size) {
    lath_input *input = input_of(file_of(bytes, size), NULL);
    lath_status status = compare(input, expected_size);
    lath_input_close(input);
    return status;
}

TEST(reads_files_and_pipes_twice_on_many_threads) {
    packer *const packers[] = {append_plain, append_gzip, append_zstd};
    for (size_t i = 0; i < 2 * LATH_COUNT_OF(packers); i++) {
        lath_buffer packed = {0};
        packers[i / 2](&packed, text, 1000);
        packers[i / 2](&packed, text, 0);
        packers[i / 2](&packed, text + 1000, LARGE - 1000);
        lath_input *input = input_of((i % 2 ? pipe_of : file_of)(packed.data, packed.size), NULL);
        uint64_t size = 0;
        assert_int_equal(lath_input_size(input, &size), i == 0);
        CHECK(compare(input, LARGE) == LATH_OK, "case %zu: %s", i, err.message);
        assert_int_equal(lath_input_rewind(input, &err), LATH_OK);
        CHECK(compare(input, LARGE) == LATH_OK, "case %zu, again: %s", i, err.message);
        lath_input_close(input);
        lath_buffer_free(&packed);
    }
}

TEST(reads_gzip_whose_trailer_or_header_spans_two_reads) {
    for (size_t first = FEED - 90; first < FEED; first++) {
        lath_buffer packed = {0};
        append_gzip(&packed, text, first);
        append_gzip(&packed, text + first, 100);
        CHECK(compare_file(packed.data, packed.size, first + 100) == LATH_OK, "%zu: %s", first, err.message);
        lath_buffer_free(&packed);
    }
}

static void check_damage(packer *pack, const char *format) {
    lath_buffer packed = {0};
    pack(&packed, text, 40);
    size_t first_end = packed.size;
    pack(&packed, text + 40, 40);
    size_t end = packed.size;
    append(&packed, "\0garbage", 8);
    for (size_t size = 4; size <= packed.size; size++) {
        lath_status status = compare_file(packed.data, size, size == first_end ? 40 : 80);
        if (size == first_end || size == end) CHECK(status == LATH_OK, "%zu bytes: %s", size, err.message);
        else CHECK(status == LATH_CORRUPT && strstr(err.message, format), "%zu bytes: %s", size, err.message);
    }
    lath_buffer_free(&packed);
}

TEST(refuses_gzip_that_is_cut_or_followed_by_garbage) { check_damage(append_gzip, "gzip"); }
TEST(refuses_zstd_that_is_cut_or_followed_by_garbage) { check_damage(append_zstd, "zstd"); }

TEST(needs_a_temporary_file_only_to_rewind_a_large_pipe) {
    setenv("TMPDIR", "/no/such/folder", 1);
    lath_input *small = input_of(pipe_of(text, LARGE / 4), NULL);
    assert_int_equal(compare(small, LARGE / 4), LATH_OK);
    assert_int_equal(lath_input_rewind(small, &err), LATH_OK);
    assert_int_equal(compare(small, LARGE / 4), LATH_OK);
    lath_input_close(small);

    lath_input *once = input_of(pipe_of(text, LARGE), NULL);
    lath_input_read_once(once);
    assert_int_equal(compare(once, LARGE), LATH_OK);
    assert_int_equal(lath_input_rewind(once, &err), LATH_IO);
    lath_input_close(once);

    lath_input *large = input_of(pipe_of(text, LARGE), NULL);
    assert_int_equal(compare(large, LARGE), LATH_IO);
    assert_non_null(strstr(err.message, "TMPDIR"));
    lath_input_close(large);
    unsetenv("TMPDIR");
}

TEST(makes_a_stream_seekable) {
    lath_input *input = input_of(pipe_of(text, 1 << 20), NULL);
    uint64_t size = 0;
    assert_int_equal(lath_input_make_seekable(input, &err), LATH_OK);
    assert_true(lath_input_size(input, &size));
    assert_int_equal(size, 1 << 20);
    assert_int_equal(compare(input, 1 << 20), LATH_OK);
    lath_input_close(input);
}

TEST(reports_a_file_that_shrinks) {
    int fd = file_of(text, 100000);
    lath_input *input = input_of(dup(fd), NULL);
    assert_int_equal(ftruncate(fd, 500), 0);
    assert_int_equal(compare(input, 100000), LATH_IO);
    assert_non_null(strstr(err.message, "shrank"));
    lath_input_close(input);
    close(fd);
}

int main(void) {
    (void)signal(SIGCHLD, SIG_IGN);
    random_fill(&(uint64_t){1}, text, sizeof text);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_files_and_pipes_twice_on_many_threads),
        cmocka_unit_test(reads_gzip_whose_trailer_or_header_spans_two_reads),
        cmocka_unit_test(refuses_gzip_that_is_cut_or_followed_by_garbage),
        cmocka_unit_test(refuses_zstd_that_is_cut_or_followed_by_garbage),
        cmocka_unit_test(needs_a_temporary_file_only_to_rewind_a_large_pipe),
        cmocka_unit_test(makes_a_stream_seekable),
        cmocka_unit_test(reports_a_file_that_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
