#include "parquet_checks.h"

void append_footer_bytes(lath_buffer *file, lath_bytes footer) {
    uint32_t size = (uint32_t)footer.size;
    append(file, footer);
    append(file, (lath_bytes){(const uint8_t *)&size, sizeof size});
    append(file, lath_bytes_of(LATH_PQ_MAGIC));
}

void append_footer(lath_buffer *file, const lath_pq_file_metadata *metadata) {
    lath_buffer footer = {0};
    MUST(lath_thrift_write(&lath_pq_file_metadata_layout, metadata, &footer, &err));
    append_footer_bytes(file, bytes_in(&footer));
    lath_buffer_free(&footer);
}

void check_rewriting(trial source, const outcome *table) {
    lath_buffer file = {0};
    outcome written = trial_write(source, "parquet", &file);
    if (written.status == LATH_OK) {
        outcome again = trial_read((trial){.input = bytes_in(&file)});
        require_same_table(table, &again, "written as Parquet");
    } else {
        /* A decimal that passes its stated precision is read as it is stored, but may not be written so. */
        bool is_too_long = strstr(written.error.message, "a decimal has more digits than its type allows");
        REQUIRE(written.status == LATH_UNSUPPORTED || is_too_long || outcome_is_too_large(&written), "%s",
                written.error.message);
    }
    lath_buffer_free(&file);
}

/* From a file, a sink gets dictionaries and spans; from a table, only Arrow's layout. */
static void check_printing(trial file, const char *format) {
    lath_table *table = trial_table(file);
    if (!table) return;
    lath_buffer text = {0};
    outcome direct = trial_write(file, format, &text);
    outcome indirect = trial_write((trial){.table = table}, format, &text);
    if (indirect.status == LATH_OK) require_same_table(&direct, &indirect, "printed from a table");
    lath_buffer_free(&text);
    lath_table_free(table);
}

/* The first rows and the last ones make the whole. */
static void check_skipping(trial file, const outcome *whole, size_t eighths) {
    char first[24], last[24];
    (void)snprintf(first, sizeof first, "%zu", whole->rows * eighths / 8);
    (void)snprintf(last, sizeof last, "%zu", whole->rows - whole->rows * eighths / 8);
    outcome head = trial_read(trial_with(file, LATH_COMMAND_HEAD, "limit", first));
    outcome tail = trial_read(trial_with(file, LATH_COMMAND_TAIL, "limit", last));
    if (outcome_is_too_large(&head) || outcome_is_too_large(&tail)) return;
    REQUIRE(!head.status && !tail.status, "%s%s", head.error.message, tail.error.message);
    /* The unit of INT96 depends on the values that are read. */
    if (head.types != whole->types || tail.types != whole->types) return;
    REQUIRE(head.unordered + tail.unordered == whole->unordered, "head and tail give other rows");
}

outcome check_parquet_file(lath_bytes file, uint8_t choice) {
    enum { IN_BATCHES, IN_PIECES, REWRITTEN, PRINTED, SKIPPING, SUMMED, WAYS = 8 };
    trial t = {.input = file};
    outcome whole = trial_read(t);
    if (outcome_is_too_large(&whole)) return whole;
    size_t way = choice % WAYS, detail = choice / WAYS;
    if (way == REWRITTEN && !whole.status) check_rewriting(t, &whole);
    else if (way == PRINTED && !whole.status) check_printing(t, detail % 2 ? "csv" : "jsonl");
    else if (way == SKIPPING && !whole.status) check_skipping(t, &whole, detail % 8);
    else if (way == SUMMED && !whole.status) trial_read(trial_with(t, LATH_COMMAND_STATS, NULL, NULL));
    else {
        t.in_batches = way != IN_PIECES;
        t.piece_bytes = way == IN_BATCHES ? 0 : 64 * (detail + 1) + whole.rows;
        outcome other = trial_read(t);
        require_same_table(&whole, &other, "in batches or short pieces");
    }
    return whole;
}
