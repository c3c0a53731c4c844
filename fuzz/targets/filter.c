/* The expression of --where: the same rows pass in Parquet, with its statistics and dictionaries, as in
 * Arrow, and none passes both an expression and its negation. */
#include "fuzz.h"

static lath_bytes file;
static lath_table *table;

static outcome passing(trial source, const char *expression) {
    trial_set(&source, "columns", "id");
    trial_set(&source, "where", expression);
    return trial_read(source);
}

static void check_negation(const char *expression, const outcome *passed) {
    char *negation;
    REQUIRE(asprintf(&negation, "not (%s)", expression) > 0, "out of memory");
    outcome others = passing((trial){.input = file}, negation);
    free(negation);
    char *either;
    REQUIRE(asprintf(&either, "(%s) or not (%s)", expression, expression) > 0, "out of memory");
    outcome both = passing((trial){.input = file}, either);
    free(either);
    /* The parentheses may be too many. */
    if (!both.status)
        REQUIRE(passed->unordered + others.unordered == both.unordered, "%zu and %zu rows make %zu",
                passed->rows, others.rows, both.rows);
}

void fuzz(lath_cursor input) {
    if (!table) {
        file = load_fixture("filtered.parquet");
        table = trial_table((trial){.input = file});
    }
    bool negates = draw_byte(&input) % 2;
    char *expression = text_copy(draw_rest(&input));
    outcome held = passing((trial){.table = table}, expression);
    REQUIRE(held.status == LATH_OK || held.status == LATH_USAGE, "%s", held.error.message);
    if (!held.status && negates) check_negation(expression, &held);
    else if (!held.status) {
        outcome pruned = passing((trial){.input = file}, expression);
        require_same_table(&held, &pruned, "in Parquet");
    }
    lath_free(expression);
}
