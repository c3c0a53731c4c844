#include "csv/repeats.h"

#include <xxhash.h>

/* The window has padding before its first line. */
static uint64_t ending_at(const uint8_t *end, size_t size) {
    return lath_load64(end - sizeof(uint64_t)) & ~lath_low_bits(64 - 8 * LATH_MIN(size, sizeof(uint64_t)));
}

/* Each of the joined files may have had a byte-order mark. */
lath_csv_header_print lath_csv_print_of(const lath_csv_slicer *s, lath_csv_line header) {
    const uint8_t *end = s->text + header.end;
    size_t size = header.end - header.start;
    if (size >= 3 && !memcmp(end - size, "\uFEFF", 3)) size -= 3;
    return (lath_csv_header_print){size, ending_at(end, size), XXH64(end - size, size, 0), false};
}

bool lath_csv_may_repeat_header(const lath_csv_slicer *s) {
    const lath_csv_header_print header = s->layout.header;
    if (!header.size) return false;
    size_t columns = s->layout.columns, count = s->split.line_count * columns;
#pragma GCC unroll 4
    for (size_t last = columns - 1; last < count; last += columns)
        if (ending_at(s->text + s->split.ends[last], header.size) == header.ending) return true;
    return false;
}

bool lath_csv_repeats_header(const lath_csv_slicer *s, lath_csv_line line) {
    const lath_csv_header_print *header = &s->layout.header;
    return header->size && ending_at(s->text + line.end, header->size) == header->ending &&
           lath_csv_print_of(s, line).hash == header->hash;
}
