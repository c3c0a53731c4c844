/* The result must not depend on which worker saw a row, nor on the form in which it came. Small files
 * never reach a second thread, so these batches are dealt out by hand. */
#include "column/builder.h"
#include "query/aggregate.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>

enum { TEXT, CODE, NUMBER, COLUMNS, ROWS = 200, BATCHES = 60, TEXT_ROOM = 48, RESULTS = 12 };

static lath_error err;
#define MUST(call) CHECK((call) == LATH_OK, "%s", err.message)

static const lath_field fields[COLUMNS] = {{.name = "text", .type.id = LATH_TYPE_STRING},
                                           {.name = "code", .type.id = LATH_TYPE_INT64},
                                           {.name = "number", .type.id = LATH_TYPE_FLOAT64}};
static const lath_field schema = {.type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = COLUMNS};

typedef struct rows {
    char bytes[ROWS * TEXT_ROOM + LATH_PADDING];
    lath_span spans[ROWS + LATH_PADDING];
    int64_t codes[ROWS + LATH_PADDING], scaled[ROWS + LATH_PADDING];
    double doubles[ROWS + LATH_PADDING];
    uint8_t validity[ROWS / 8 + LATH_PADDING];
    lath_column columns[COLUMNS];
} rows;

/* Each batch has its own scale. Every fifth holds a double that is no short decimal. */
static void make_rows(rows *made, uint64_t batch, bool as_scaled) {
    uint64_t random = batch;
    int scale = (int)(batch % 10);
    size_t nulls = 0;
    random_fill(&random, made->validity, sizeof made->validity);
    for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t start = row * TEXT_ROOM;
        int size = snprintf(made->bytes + start, TEXT_ROOM, "%0*d", (int)random_below(&random, 3) * 15,
                            (int)random_below(&random, 200));
        made->spans[row] = (lath_span){start, start + (uint32_t)size};
        made->codes[row] = ((int64_t)random_below(&random, 7) - 3) * (INT64_MAX / 3);
        made->scaled[row] = (int64_t)random_word(&random) % LATH_SCALED_LIMIT / (1 << batch % 31);
        made->doubles[row] = (double)made->scaled[row] / pow(10, scale);
        nulls += !lath_bit_get(made->validity, row);
    }
    made->columns[TEXT] = (lath_column){
        .form = LATH_FORM_SPANS, .length = ROWS, .values = made->spans, .bytes = (uint8_t *)made->bytes};
    made->columns[CODE] = (lath_column){.length = ROWS, .values = made->codes};
    made->columns[NUMBER] = (lath_column){.length = ROWS, .values = made->doubles};
    if (batch % 5 == 0) made->doubles[batch] = ldexp(1.0 / 3, (int)batch);
    else if (as_scaled)
        made->columns[NUMBER] =
            (lath_column){.form = LATH_FORM_SCALED, .length = ROWS, .values = made->scaled, .scale = scale};
    if (batch % 4 == COLUMNS) return;
    made->columns[batch % 4].null_count = nulls;
    made->columns[batch % 4].validity = made->validity;
}

typedef struct run {
    lath_crew *crew;
    lath_sink *sink;
    lath_builder results[RESULTS];
} run;

static void collect(run *out, size_t columns) {
    static const size_t all[RESULTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    lath_source *source = lath_aggregate_result(out->sink);
    for (size_t i = 0; i < columns; i++)
        MUST(lath_builder_init(&out->results[i], &source->schema->children[i], &err));
    size_t pieces;
    MUST(source->ops->begin(source, &(lath_scan){.column_count = columns, .columns = all}, &pieces, &err));
    for (lath_turn turn = {0}; turn.piece < pieces; turn.piece++) {
        MUST(source->ops->start_piece(source, turn, &err));
        lath_batch batch;
        do {
            MUST(source->ops->next_batch(source, turn, &batch, &err));
            for (size_t i = 0; i < columns; i++)
                MUST(lath_builder_append_column(&out->results[i], &batch.columns[i], 0, batch.rows, &err));
        } while (batch.rows);
    }
}

static run aggregate(const lath_query *query, size_t workers, bool as_scaled) {
    static rows made;
    run out = {0};
    MUST(lath_crew_open(workers, &out.crew, &err));
    MUST(lath_aggregate_open(&schema, query, out.crew, &out.sink, &err));
    for (uint64_t batch = 0, random = 0; batch < BATCHES; batch++) {
        make_rows(&made, batch, as_scaled);
        lath_turn turn = {.piece = batch, .worker = random_below(&random, workers)};
        MUST(out.sink->ops->append(out.sink, turn, &(lath_batch){ROWS, made.columns}, &err));
    }
    MUST(out.sink->ops->finish(out.sink, &err));
    collect(&out, query->key_count + query->item_count);
    return out;
}

static void free_run(run *done) {
    for (size_t i = 0; i < RESULTS; i++) lath_builder_free(&done->results[i]);
    done->sink->ops->close(done->sink);
    lath_crew_close(done->crew);
}

static bool same_buffer(lath_buffer a, lath_buffer b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

TEST(any_dealing_gives_the_result_of_one_worker) {
    static const size_t keys[] = {TEXT, CODE, NUMBER}, crews[] = {1, 3, 100};
    static const lath_query_item items[] = {
        {LATH_STATISTIC_COUNT, 0},    {LATH_STATISTIC_SUM, NUMBER}, {LATH_STATISTIC_MEAN, NUMBER},
        {LATH_STATISTIC_MIN, NUMBER}, {LATH_STATISTIC_MAX, NUMBER}, {LATH_STATISTIC_SUM, CODE},
        {LATH_STATISTIC_MEAN, CODE},  {LATH_STATISTIC_MIN, TEXT},   {LATH_STATISTIC_MAX, TEXT}};
    for (size_t key_count = 0; key_count <= COLUMNS; key_count++) {
        lath_query query = {
            .keys = keys, .key_count = key_count, .items = items, .item_count = LATH_COUNT_OF(items)};
        run want = aggregate(&query, 1, false);
        assert_true(want.results[0].length > 0);
        for (size_t c = 0; c < LATH_COUNT_OF(crews); c++) {
            run got = aggregate(&query, crews[c], true);
            for (size_t i = 0; i < RESULTS; i++) {
                const lath_builder *a = &want.results[i], *b = &got.results[i];
                CHECK(same_buffer(a->values, b->values) && same_buffer(a->bytes, b->bytes) &&
                          same_buffer(a->validity, b->validity),
                      "%zu keys, %zu workers, column %zu", key_count, crews[c], i);
            }
            free_run(&got);
        }
        free_run(&want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_dealing_gives_the_result_of_one_worker)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
