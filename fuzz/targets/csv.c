/* CSV with its dialect and types: the table, or the fault, does not depend on how the input is cut, and
 * other commands see the same rows. */
#include "csv_options.h"
#include "parquet_checks.h"

/* Titles and the header are judged by what the sample's slices show. Nothing else may depend on them. */
static trial with_stated_head(trial t, bool has_header) {
    trial_set(&t, "skip", "0");
    return trial_with(t, t.command, has_header ? "header" : "no-header", NULL);
}

static void check_cuts(trial t, uint8_t sizes) {
    outcome whole = trial_read(t);
    t.slice_bytes = 1 + 5 * (size_t)(sizes % 16);
    t.piece_bytes = 1 + 7 * (size_t)(sizes / 16) + t.input.size / 32;
    outcome cut = trial_read(t);
    require_same_outcome(&whole, &cut, "in short slices and pieces");
}

/* Types come from the whole column, in a second pass if need be. */
static void check_sample(trial t, uint8_t size) {
    outcome whole = trial_read(t);
    t.sample_bytes = 1 + (size_t)size;
    t.piece_bytes = size % 2 ? 0 : 16 + t.input.size / 8;
    t.in_batches = size % 3 == 0;
    outcome sampled = trial_read(t);
    require_same_table(&whole, &sampled, "with a short sample");
}

static void check_count(trial t, const outcome *whole) {
    lath_table *result = trial_table(trial_with(t, LATH_COMMAND_COUNT, NULL, NULL));
    int64_t count = 0;
    if (!result) return; /* a row of totals stops it */
    MUST(lath_table_get_int64(result, "1", 0, 1, &count, NULL, &err));
    REQUIRE((size_t)count == whole->rows, "%zu rows are counted as %zu", whole->rows, (size_t)count);
    lath_table_free(result);
}

/* From CSV, a summary gets spans and scaled numbers; from a table, only Arrow's layout. */
static void check_summary(trial t, uint8_t choice) {
    static const char *const statistics[] = {"sum", "min", "max", "mean", "distinct", "median"};
    lath_table *table = trial_table(t);
    if (!table) return;
    trial sources[] = {t, {.table = table}};
    outcome results[2];
    for (size_t i = 0; i < 2; i++) {
        trial_set(&sources[i], "by", choice & 1 ? "1" : choice & 2 ? "2" : "1,2");
        trial_set(&sources[i], statistics[choice / 4 % LATH_COUNT_OF(statistics)], "2");
        results[i] = trial_read(trial_with(sources[i], LATH_COMMAND_AGG, "count", NULL));
    }
    /* Only in CSV does a row of totals stop it, and can a column with no values be added up. */
    if (!results[0].status && !results[1].status)
        require_same_table(&results[0], &results[1], "summed up from a table");
    lath_table_free(table);
}

static void run_other_command(trial t, uint8_t choice) {
    static const lath_command commands[] = {LATH_COMMAND_CAT, LATH_COMMAND_HEAD, LATH_COMMAND_TAIL,
                                            LATH_COMMAND_SCHEMA, LATH_COMMAND_STATS};
    static const char *const formats[] = {"csv", "table", "jsonl", "excel"};
    t.command = commands[choice / LATH_COUNT_OF(formats) % LATH_COUNT_OF(commands)];
    lath_buffer text = {0};
    trial_write(t, formats[choice % LATH_COUNT_OF(formats)], &text);
    lath_buffer_free(&text);
}

void fuzz(lath_cursor input) {
    enum { CUTS, SAMPLE, COUNT, SUMMARY, PARQUET, OTHER, CHECKS };
    uint8_t choice = draw_byte(&input), check = choice % CHECKS, detail = draw_byte(&input);
    trial t = draw_csv_trial(&input);
    if (check == CUTS) check_cuts(with_stated_head(t, choice < 192), detail);
    else if (check == SAMPLE) check_sample(with_stated_head(t, choice < 192), detail);
    else if (check == SUMMARY) check_summary(t, detail);
    else if (check == OTHER) run_other_command(t, detail);
    else {
        outcome whole = trial_read(t);
        if (!whole.status) (check == COUNT ? check_count : check_rewriting)(t, &whole);
    }
}
