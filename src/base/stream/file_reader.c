#include "base/stream/reader.h"

typedef struct file_reader {
    lath_reader base;
    lath_supply supply;
    uint64_t start, position, end;
} file_reader;

static lath_status read_file(lath_reader *base, uint8_t *out, size_t size, size_t *got, lath_error *err) {
    file_reader *file = (file_reader *)base;
    size = (size_t)LATH_MIN(size, file->end - file->position);
    *got = 0;
    LATH_TRY(lath_supply_read(&file->supply, file->position, out, size, err));
    file->position += size;
    *got = size;
    return LATH_OK;
}

static void rewind_file(lath_reader *base) {
    file_reader *file = (file_reader *)base;
    file->position = file->start;
}

static void close_file(lath_reader *base) { lath_free(base); }

lath_status lath_file_reader_open(lath_supply supply, uint64_t start, uint64_t size, lath_reader **out,
                                  lath_error *err) {
    file_reader *file = lath_alloc(1, sizeof *file);
    if (!file) return lath_fail_memory(err);
    *file = (file_reader){{read_file, rewind_file, close_file}, supply, start, start, start + size};
    *out = &file->base;
    return LATH_OK;
}
