/* Uses the kernels alone: text to cents, their validity to a bitmap, and the cents through the delta
 * encoding. */
#include <inttypes.h>
#include <lath/kernels.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { COUNT = 4 };
    const char text[] = "12.50"
                        "-3"
                        "n/a"
                        "0.07";
    const int32_t offsets[COUNT + 1] = {0, 5, 7, 10, 14};
    int64_t cents[COUNT], last = 0;
    bool valid[COUNT];
    uint8_t bitmap[1] = {0};
    lath_parse_decimals(text, offsets, COUNT, 2, cents, valid);
    printf("%zu valid", lath_append_booleans(bitmap, 0, valid, COUNT));
    printf(", bitmap 0x%02x\n", bitmap[0]);

    size_t room = lath_delta_room(sizeof *cents, COUNT);
    void *bytes = malloc(room);
    if (!bytes) return 1;
    lath_delta_writer writer;
    lath_delta_reader reader;
    lath_error err;
    bool failed =
        lath_delta_writer_start(&writer, sizeof *cents, COUNT, bytes, room, &err) ||
        lath_delta_write(&writer, cents, COUNT, &err) ||
        lath_delta_reader_start(&reader, sizeof *cents, bytes, lath_delta_bytes_written(&writer), &err) ||
        lath_delta_skip(&reader, COUNT - 1, &err) || lath_delta_read(&reader, &last, 1, &err);
    if (failed) fprintf(stderr, "%s\n", err.message);
    else printf("the last is %" PRId64 " cents\n", last);
    free(bytes);
    return failed;
}
