/* Compares the kernel for dates and times with a naive reader. */
#ifndef LATH_TESTS_KERNELS_TEMPORAL_CHECK_H
#define LATH_TESTS_KERNELS_TEMPORAL_CHECK_H

#include "kernels/cell_list.h"
#include "kernels/temporal.h"
#include <inttypes.h>

static inline void check_matches(cell_list *cells, const lath_temporal_template *template,
                                 bool (*read_naively)(const char *text, size_t size, int64_t *out)) {
    guarded_cells g = guard_cells(cells);
    size_t count = lath_temporals()->match(&g.cells, template, (int64_t *)g.out, g.misfits), seen = 0;
    for (size_t i = 0; i < cells->count; i++) {
        char text[MAX_CELL + 1];
        size_t size = cell_text(cells, i, text);
        int64_t want = 0;
        if (size && !read_naively(text, size, &want))
            CHECK(seen < count && g.misfits[seen++] == i, "took \"%s\"", text);
        else
            CHECK((int64_t)g.out[i] == want, "\"%s\" gave %" PRId64 ", not %" PRId64, text, (int64_t)g.out[i],
                  want);
    }
    CHECK(seen == count, "%zu misfits, not %zu", count, seen);
    free_guarded_cells(&g);
}

#endif
