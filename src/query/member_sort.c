#include "query/member_sort.h"

enum { MAX_SPLIT_BITS = 12, SMALL_RANGE = 24 };

static void insertion_sort(lath_member *members, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (members[i - 1].word <= members[i].word) continue;
        lath_member moved = members[i];
        size_t at = i;
        for (; at && members[at - 1].word > moved.word; at--) members[at] = members[at - 1];
        members[at] = moved;
    }
}

/* Leaves each member in its bucket, and the buckets that are not small sorted. Every level takes at least
 * five bits off the range, which bounds the recursion. */
static void spread(lath_member *members, size_t count, lath_member *spare) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        low = LATH_MIN(low, members[i].word);
        high = LATH_MAX(high, members[i].word);
    }
    if (low == high) return;
    lath_buckets by = lath_plan_buckets(low, high, LATH_MIN(lath_bit_width(count) + 1, MAX_SPLIT_BITS));
    uint32_t places[1 << MAX_SPLIT_BITS], end = 0, largest = 0;
    memset(places, 0, by.count * sizeof *places);
    for (size_t i = 0; i < count; i++) places[lath_bucket_of(by, members[i].word)]++;
    for (size_t b = 0; b < by.count; b++) {
        uint32_t size = places[b];
        largest = LATH_MAX(largest, size);
        places[b] = end;
        end += size;
    }
    memcpy(spare, members, count * sizeof *spare);
    for (size_t i = 0; i < count; i++) members[places[lath_bucket_of(by, spare[i].word)]++] = spare[i];
    for (size_t b = 0, first = 0; largest > SMALL_RANGE && b < by.count; first = places[b++])
        if (places[b] - first > SMALL_RANGE) spread(members + first, places[b] - first, spare);
}

void lath_sort_members(lath_member *members, size_t count, lath_member *spare) {
    if (count > SMALL_RANGE) spread(members, count, spare);
    insertion_sort(members, count);
}
