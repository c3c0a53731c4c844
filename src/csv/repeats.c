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
    lath_csv_header_print print = {
        .size = size, .ending = ending_at(end, size), .hash = XXH64(end - size, size, 0)};
    for (size_t i = 1; i < LATH_MIN(header.fields, LATH_COUNT_OF(print.name_bytes)); i++)
        print.name_bytes[i] = (uint8_t)LATH_MIN(header.ends[i] - header.ends[i - 1] - 1, UINT8_MAX);
    return print;
}

static bool rules_out_header(const lath_csv_header_print *header, size_t column, uint32_t longest_field) {
    return column < LATH_COUNT_OF(header->name_bytes) && longest_field < header->name_bytes[column];
}

void lath_csv_gauge_offer(lath_csv_gauge *gauge, const lath_csv_slicer *s, size_t column,
                          uint32_t longest_field) {
    if (!gauge->column && rules_out_header(&s->layout.header, column, longest_field + s->layout.rules.spaced))
        gauge->column = column;
}

bool lath_csv_gauge_fill(lath_csv_gauge *gauge, const lath_csv_slicer *s, size_t rows) {
    if (!gauge->column) return false;
    gauge->sizes = lath_splitter()->cells_after(s->split.ends + gauge->column - 1, s->layout.columns, rows,
                                                (lath_span *)gauge->spans.data);
    if (!rules_out_header(&s->layout.header, gauge->column, gauge->sizes.longest)) gauge->column = 0;
    return gauge->column != 0;
}

bool lath_csv_may_repeat_header(const lath_csv_slicer *s, size_t rows) {
    const lath_csv_header_print *header = &s->layout.header;
    if (!header->size) return false;
    size_t columns = s->layout.columns;
#pragma GCC unroll 4
    for (size_t last = columns - 1; last < rows * columns; last += columns)
        if (ending_at(s->text + s->split.ends[last], header->size) == header->ending) return true;
    return false;
}

bool lath_csv_repeats_header(const lath_csv_slicer *s, lath_csv_line line) {
    const lath_csv_header_print *header = &s->layout.header;
    return header->size && ending_at(s->text + line.end, header->size) == header->ending &&
           lath_csv_print_of(s, line).hash == header->hash;
}
