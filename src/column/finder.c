#include "column/finder.h"

#include "base/ascii.h"
#include <stdlib.h>

enum { SEARCHES_BEFORE_SORTING = 16 };

char lath_name_next_letter(const char **name, char previous) {
    const char *start = *name;
    while (**name == ' ' || **name == '\t' || **name == '_') ++*name;
    if (*name != start && lath_is_digit((uint8_t)previous) && lath_is_digit((uint8_t) * *name)) return '_';
    return (char)(**name ? lath_ascii_lower(*(*name)++) : 0);
}

static int compare_letters(const char *a, const char *b) {
    for (char previous = 0;;) {
        char letter = lath_name_next_letter(&a, previous), other = lath_name_next_letter(&b, previous);
        if (letter != other || !letter) return letter - other;
        previous = letter;
    }
}

bool lath_names_alike(const char *a, const char *b) { return !compare_letters(a, b); }

/* Names that are alike end up together, and among them those that are equal. */
static int compare_names(const char *a, const char *b) {
    int order = compare_letters(a, b);
    return order ? order : strcmp(a, b);
}

static int compare_children(const void *left, const void *right) {
    const lath_field *a = *(const lath_field *const *)left, *b = *(const lath_field *const *)right;
    int order = compare_names(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

/* Without memory they stay unsorted, which gives the same answers. */
static void sort_children(lath_finder *f) {
    size_t count = f->parent->child_count;
    if (!(f->sorted = (const lath_field **)lath_arena_alloc(f->arena, count, sizeof *f->sorted))) return;
    for (size_t i = 0; i < count; i++) f->sorted[i] = &f->parent->children[i];
    qsort((void *)f->sorted, count, sizeof *f->sorted, compare_children);
}

/* The first rank whose name `compare` does not put before `name`. */
static size_t first_candidate(const lath_finder *f, const char *name,
                              int (*compare)(const char *, const char *)) {
    size_t low = 0;
    for (size_t high = f->sorted ? f->parent->child_count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare(f->sorted[middle]->name, name) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Steps through the children whose names may be alike `name`, and ends with NULL. */
static const lath_field *next_candidate(const lath_finder *f, const char *name, size_t *rank) {
    if (*rank == f->parent->child_count) return NULL;
    if (!f->sorted) return &f->parent->children[(*rank)++];
    return lath_names_alike(f->sorted[*rank]->name, name) ? f->sorted[(*rank)++] : NULL;
}

size_t lath_find_exact(lath_finder *f, const char *name, size_t guess) {
    if (guess < f->parent->child_count && !strcmp(f->parent->children[guess].name, name)) return guess;
    if (f->arena && f->searches++ == SEARCHES_BEFORE_SORTING) sort_children(f);
    size_t rank = first_candidate(f, name, compare_names);
    for (const lath_field *child; (child = next_candidate(f, name, &rank));) {
        if (!strcmp(child->name, name)) return (size_t)(child - f->parent->children);
        if (f->sorted) break;
    }
    return SIZE_MAX;
}

/* Counts the children that `fit`, but no more than `most`, and gives the first. */
static size_t find_fitting(const lath_finder *f, const char *name, bool (*fit)(const char *, const char *),
                           size_t most, size_t *count) {
    size_t rank = first_candidate(f, name, compare_letters), found = SIZE_MAX;
    *count = 0;
    for (const lath_field *child; *count < most && (child = next_candidate(f, name, &rank));) {
        if (!fit(child->name, name)) continue;
        found = LATH_MIN(found, (size_t)(child - f->parent->children));
        ++*count;
    }
    return found;
}

size_t lath_find_alike(lath_finder *f, const char *name, size_t guess) {
    size_t found = lath_find_exact(f, name, guess), count = 1;
    if (found == SIZE_MAX) found = find_fitting(f, name, lath_names_alike, 2, &count);
    return count == 1 ? found : SIZE_MAX;
}

size_t lath_find_any_case(lath_finder *f, const char *name, size_t *count) {
    return find_fitting(f, name, lath_ascii_same, SIZE_MAX, count);
}

void lath_find_counterparts(const lath_field *field, const lath_field *other, size_t *out) {
    lath_arena arena = {0};
    lath_finder own = {field, .arena = &arena}, others = {other, .arena = &arena};
    for (size_t i = 0; i < field->child_count; i++) {
        size_t found = lath_find_alike(&others, field->children[i].name, i);
        bool is_mutual = found != SIZE_MAX && lath_find_alike(&own, other->children[found].name, i) == i;
        out[i] = is_mutual ? found : SIZE_MAX;
    }
    lath_arena_free(&arena);
}
