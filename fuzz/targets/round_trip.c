/* A table that the input describes reads back the same from Parquet, in each encoding, and from CSV. */
#include "parquet_checks.h"
#include "tables.h"

static trial draw_parquet_options(lath_cursor *c) {
    static const char *const encodings[] = {NULL,    "a=plain",        "a=dictionary",   "a=delta",
                                            "a=rle", "a=delta_length", "a=delta_prefix", "a=split"};
    static const char *const codecs[] = {"none", "none", "none", "snappy", "lz4", "zstd", "gzip", "brotli"};
    trial t = {0};
    const char *encoding = DRAW_FROM(c, encodings);
    if (encoding) trial_set(&t, "column-encoding", encoding);
    trial_set(&t, "compression", DRAW_FROM(c, codecs));
    uint8_t flags = draw_byte(c);
    if (flags & 1) trial_set(&t, "compat", NULL);
    if (flags & 2) trial_set(&t, "bloom", "a");
    if (flags & 4) trial_set(&t, "row-group-rows", "100");
    if (flags & 8) t.piece_bytes = 1000;
    return t;
}

static void check_parquet(trial source, const outcome *held, uint8_t choice) {
    lath_buffer file = {0};
    outcome written = trial_write(source, "parquet", &file);
    if (written.status == LATH_OK) {
        outcome read = check_parquet_file(bytes_in(&file), choice);
        require_same_table(held, &read, "as Parquet");
    } else REQUIRE(written.status == LATH_USAGE, "%s", written.error.message); /* an option fits no leaf */
    lath_buffer_free(&file);
}

static void check_csv(const lath_table *table, const outcome *held, const char *format) {
    csv_copy copy;
    outcome read = trial_read(as_csv(table, format, &copy));
    require_same_table(held, &read, "as CSV");
    csv_copy_free(&copy);
}

void fuzz(lath_cursor input) {
    uint8_t format = draw_byte(&input) % 4, choice = draw_byte(&input);
    trial source = draw_parquet_options(&input);
    lath_table *table = draw_table(&input);
    source.table = table;
    outcome held = trial_read((trial){.table = table});
    REQUIRE(!held.status || outcome_is_too_large(&held), "%s", held.error.message);
    if (format) check_parquet(source, &held, choice);
    else check_csv(table, &held, choice % 2 ? "tsv" : "csv");
    lath_table_free(table);
}
