/* The key table and the aggregates: a group-by finds the groups that sorting does, and gives the same result
 * from Arrow, from Parquet's dictionaries and from CSV's spans. */
#include "api/table.h"
#include "support/digest.h"
#include "tables.h"

static int compare_digests(const void *a, const void *b) {
    return (lath_load64(a) > lath_load64(b)) - (lath_load64(a) < lath_load64(b));
}

/* The keys are the first columns. */
static void check_keys(const lath_table *table, size_t key_count, trial grouping) {
    lath_field keys = table->schema;
    keys.child_count = key_count;
    for (size_t i = 0; i < key_count; i++) /* -0 is in the group of 0 */
        if (!strncmp(lath_table_column_type(table, i), "float", strlen("float"))) return;
    uint64_t *digests = lath_alloc(table->rows, sizeof *digests), distinct = 0;
    const lath_table_part *whole = (const lath_table_part *)table->parts.data;
    for (size_t row = 0; row < table->rows; row++)
        digests[row] = digest_value(0, &keys, &whole->block->table, row);
    qsort(digests, table->rows, sizeof *digests, compare_digests);
    for (size_t i = 0; i < table->rows; i++)
        if (!i || digests[i] != digests[i - 1]) distinct += digests[i];
    lath_free(digests);
    grouping.table = table;
    outcome groups = trial_read(grouping);
    REQUIRE(groups.status || groups.unordered == distinct, "other groups than sorting finds");
}

static outcome aggregate(trial source, trial grouping) {
    for (size_t i = 0; i < grouping.option_count; i++)
        trial_set(&source, grouping.options[i].name, grouping.options[i].value);
    source.command = grouping.command;
    source.piece_bytes = grouping.piece_bytes;
    return trial_read(source);
}

static outcome aggregate_parquet(const lath_table *table, trial grouping) {
    lath_buffer file = {0};
    trial_write(trial_with((trial){.table = table}, LATH_COMMAND_CONVERT, "compression", "none"), "parquet",
                &file);
    outcome result = aggregate((trial){.input = bytes_in(&file)}, grouping);
    lath_buffer_free(&file);
    return result;
}

static outcome aggregate_csv(const lath_table *table, trial grouping) {
    csv_copy copy;
    outcome result =
        aggregate(trial_with(as_csv(table, "csv", &copy), LATH_COMMAND_AGG, "keep-totals", NULL), grouping);
    csv_copy_free(&copy);
    return result;
}

void fuzz(lath_cursor input) {
    static const char *const keys[] = {"a", "a,b", "a,b,c"};
    static const char *const statistics[] = {"sum", "min", "max", "mean", "std", "distinct", "median"};
    enum { AS_CSV = 1, IN_PIECES = 2, SORTED = 4 };
    uint8_t flags = draw_byte(&input), key_choice = draw_byte(&input);
    const char *statistic = DRAW_FROM(&input, statistics);
    lath_table *table = draw_table(&input);
    size_t columns = lath_table_column_count(table), key_count = 1 + key_choice % columns;

    trial grouping = {LATH_COMMAND_AGG, .piece_bytes = flags & IN_PIECES ? 100 + 4 * table->rows : 0};
    trial_set(&grouping, "by", keys[key_count - 1]);
    check_keys(table, key_count, grouping);
    trial_set(&grouping, "count", NULL);
    trial_set(&grouping, statistic, lath_table_column_name(table, columns - 1));
    if (flags & SORTED) trial_set(&grouping, "sort", "count:desc");
    outcome held = aggregate((trial){.table = table}, grouping);
    if (!held.status) {
        outcome stored = (flags & AS_CSV ? aggregate_csv : aggregate_parquet)(table, grouping);
        require_same_table(&held, &stored, flags & AS_CSV ? "from CSV" : "from Parquet");
    }
    lath_table_free(table);
}
