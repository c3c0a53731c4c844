/* The one description of the options, from which every front end is made. */
#include "base/ascii.h"
#include "base/spelling.h"
#include "column/type_name.h"
#include "pipeline/destination.h"

enum { MAX_THREADS = 1024 };

/* `field` is the member of `job` that the option's entry names; `value` lives as long as the job. */
typedef struct option_setting {
    lath_job *job;
    void *field;
    const char *value;
} option_setting;

typedef lath_status option_setter(option_setting set, lath_error *err);

static lath_status fail_value(option_setting set, const char *expected, lath_error *err) {
    return lath_fail(err, LATH_USAGE, "expected %s, found \"%s\"", expected, lath_excerpt_of(set.value).text);
}

static lath_status set_flag(option_setting set, lath_error *err) {
    (void)err;
    *(bool *)set.field = true;
    return LATH_OK;
}

static lath_status set_text(option_setting set, lath_error *err) {
    if (!*set.value) return lath_fail(err, LATH_USAGE, "the value is empty");
    *(const char **)set.field = set.value;
    return LATH_OK;
}

static lath_status add_text(option_setting set, lath_error *err) {
    return lath_buffer_append(set.field, (const void *)&set.value, sizeof set.value, err);
}

static lath_status set_count(option_setting set, lath_error *err) {
    const char *rest = set.value;
    uint64_t count = 0;
    if (!lath_ascii_take_count(&rest, &count) || *rest) return fail_value(set, "a whole number", err);
    *(uint64_t *)set.field = count;
    return LATH_OK;
}

static lath_status set_positive(option_setting set, lath_error *err) {
    if (!set.value[strspn(set.value, "0")]) return fail_value(set, "a number above 0", err);
    return set_count(set, err);
}

static lath_status set_threads(option_setting set, lath_error *err) {
    LATH_TRY(set_positive(set, err));
    set.job->threads = LATH_MIN(set.job->threads, MAX_THREADS);
    return LATH_OK;
}

/* Such as 512M, 1.5GB or 2GiB. As in sort and docker, every unit is a power of 1024. */
static lath_status set_size(option_setting set, lath_error *err) {
    static const char units[] = "kmgt", expected[] = "a size such as 500M or 4G";
    const char *rest = set.value;
    uint64_t whole = 0;
    if (!lath_ascii_take_count(&rest, &whole)) return fail_value(set, expected, err);
    double size = (double)whole, place = 1;
    if (lath_ascii_take(&rest, "."))
        for (; lath_is_digit((uint8_t)*rest); rest++) size += (*rest - '0') * (place /= 10);
    const char *unit = *rest ? strchr(units, lath_ascii_lower(*rest)) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1024) << 10 * (unit - units));
        rest += lath_ascii_same(rest + 1, "ib") ? 2 : 1;
    }
    if ((*rest && !lath_ascii_same(rest, "b")) || size < 1 || size >= 0x1p63)
        return fail_value(set, expected, err);
    *(uint64_t *)set.field = (uint64_t)size;
    return LATH_OK;
}

/* To replace the first value would drop what the user asked for with it. */
static lath_status set_once(option_setting set, const char *remedy, lath_error *err) {
    if (*(const char **)set.field) return lath_fail(err, LATH_USAGE, "given twice\n  %s", remedy);
    return set_text(set, err);
}

static lath_status set_where(option_setting set, lath_error *err) {
    return set_once(set, "join the conditions with \"and\"", err);
}

static lath_status set_list(option_setting set, lath_error *err) {
    return set_once(set, "join the columns with commas", err);
}

static lath_status set_sort(option_setting set, lath_error *err) {
    return set_once(set, "it takes one column", err);
}

static lath_status set_format(option_setting set, lath_error *err) {
    return lath_format_parse(set.value, set.field, err);
}

static lath_status set_character(option_setting set, lath_error *err) {
    const char *text = lath_ascii_same(set.value, "tab") || !strcmp(set.value, "\\t") ? "\t" : set.value;
    if (strlen(text) != 1 || text[0] & 0x80 || text[0] == '\n' || text[0] == '\r')
        return fail_value(set, "one ASCII character or \"tab\"", err);
    *(char *)set.field = text[0];
    return LATH_OK;
}

static lath_status set_quote(option_setting set, lath_error *err) {
    set.job->csv.no_quote = lath_ascii_same(set.value, "none");
    return set.job->csv.no_quote ? LATH_OK : set_character(set, err);
}

static lath_status set_skip(option_setting set, lath_error *err) {
    LATH_TRY(set_count(set, err));
    set.job->csv.skip_stated = true;
    return LATH_OK;
}

/* To ask for no line to be skipped can only mean that the totals are wanted. */
static lath_status set_skip_last(option_setting set, lath_error *err) {
    LATH_TRY(set_count(set, err));
    set.job->csv.keep_totals |= !set.job->csv.skip_last;
    return LATH_OK;
}

static lath_status state_header(option_setting set, lath_csv_header header, lath_error *err) {
    lath_csv_header *stated = set.field;
    if (*stated != LATH_HEADER_DETECT && *stated != header)
        return lath_fail(err, LATH_USAGE, "a file cannot both have a header and lack one");
    *stated = header;
    return LATH_OK;
}

static lath_status set_header(option_setting set, lath_error *err) {
    return state_header(set, LATH_HEADER_PRESENT, err);
}

static lath_status set_no_header(option_setting set, lath_error *err) {
    return state_header(set, LATH_HEADER_ABSENT, err);
}

static lath_status set_date_order(option_setting set, lath_error *err) {
    bool day_first = lath_ascii_same(set.value, "dmy");
    if (!day_first && !lath_ascii_same(set.value, "mdy")) return fail_value(set, "dmy or mdy", err);
    *(lath_date_order *)set.field = day_first ? LATH_DAY_FIRST : LATH_MONTH_FIRST;
    return LATH_OK;
}

static lath_status set_decimal_mark(option_setting set, lath_error *err) {
    if (strcmp(set.value, ".") != 0 && strcmp(set.value, ",") != 0)
        return fail_value(set, "\".\" or \",\"", err);
    return set_character(set, err);
}

static lath_status add_type(option_setting set, lath_error *err) {
    const char *equals = strrchr(set.value, '='); /* a name may hold one too; a type cannot */
    if (!equals) return fail_value(set, "COL=TYPE", err);
    lath_csv_stated_type stated = {
        .column = lath_arena_text(&set.job->arena, set.value, (size_t)(equals - set.value))};
    if (!stated.column) return lath_fail_memory(err);
    LATH_TRY(lath_type_parse(equals + 1, &set.job->arena, &stated.field, err));
    return lath_buffer_append(set.field, &stated, sizeof stated, err);
}

#define STATISTIC_SETTER(name, statistic)                                                                    \
    static lath_status name(option_setting set, lath_error *err) {                                           \
        lath_wanted_statistic wanted = {statistic, set.value};                                               \
        return lath_buffer_append(set.field, &wanted, sizeof wanted, err);                                   \
    }

STATISTIC_SETTER(add_count, LATH_STATISTIC_COUNT)
STATISTIC_SETTER(add_sum, LATH_STATISTIC_SUM)
STATISTIC_SETTER(add_min, LATH_STATISTIC_MIN)
STATISTIC_SETTER(add_max, LATH_STATISTIC_MAX)
STATISTIC_SETTER(add_mean, LATH_STATISTIC_MEAN)
STATISTIC_SETTER(add_std, LATH_STATISTIC_STD)
STATISTIC_SETTER(add_distinct, LATH_STATISTIC_DISTINCT)
STATISTIC_SETTER(add_median, LATH_STATISTIC_MEDIAN)

static const char aggregating[] = "Aggregating", describing[] = "Describing", general[] = "General",
                  reading_csv[] = "Reading CSV", reading_parquet[] = "Reading Parquet",
                  writing_parquet[] = "Writing Parquet";

#define ONLY(command) (1U << LATH_COMMAND_##command)
#define ROWS (ONLY(CONVERT) | ONLY(CAT) | ONLY(HEAD) | ONLY(TAIL) | ONLY(AGG))
#define WRITERS (ROWS | ONLY(COUNT) | ONLY(SCHEMA) | ONLY(STATS))
#define ALL (WRITERS | ONLY(CHECK))
#define AT(member) offsetof(lath_job, member)

static const struct option_entry {
    lath_option about;
    option_setter *set;
    size_t field;
} options[] = {
    // clang-format off
    {{"by", 0, "COLS", aggregating, ONLY(AGG), "Make a group for each value of these columns", NULL},
     add_text, AT(keys)},
    {{"count", 0, NULL, aggregating, ONLY(AGG), "The number of rows", NULL}, add_count, AT(statistics)},
    {{"sum", 0, "COLS", aggregating, ONLY(AGG), "The sum of each column", NULL}, add_sum, AT(statistics)},
    {{"min", 0, "COLS", aggregating, ONLY(AGG), "The least value of each column", NULL},
     add_min, AT(statistics)},
    {{"max", 0, "COLS", aggregating, ONLY(AGG), "The greatest value of each column", NULL},
     add_max, AT(statistics)},
    {{"mean", 0, "COLS", aggregating, ONLY(AGG), "The mean of each column", NULL}, add_mean, AT(statistics)},
    {{"std", 0, "COLS", aggregating, ONLY(AGG), "The sample standard deviation of each column", NULL},
     add_std, AT(statistics)},
    {{"distinct", 0, "COLS", aggregating, ONLY(AGG), "The number of distinct values in each column", NULL},
     add_distinct, AT(statistics)},
    {{"median", 0, "COLS", aggregating, ONLY(AGG), "The median of each column", NULL},
     add_median, AT(statistics)},
    {{"sort", 0, "COL[:desc]", aggregating, ONLY(AGG), "Sort by this column of the result", NULL},
     set_sort, AT(sort)},

    {{"row-groups", 0, NULL, describing, ONLY(META), "Describe each row group", NULL},
     set_flag, AT(by_row_group)},
    {{"facts", 0, NULL, describing, ONLY(META), "Only the file's facts and metadata, in full", NULL},
     set_flag, AT(only_facts)},

    {{"columns", 'c', "COLS", general, (ALL | ONLY(META)) & ~ONLY(COUNT),
      "Only these columns, by name or position", NULL}, set_list, AT(columns)},
    {{"where", 0, "EXPR", general, ALL, "Only the rows that meet this SQL condition", NULL},
     set_where, AT(where)},
    {{"limit", 'n', "N", general, ROWS, "Only the first N rows; for tail, the last", NULL},
     set_count, AT(limit)},
    {{"output", 'o', "FILE", general, WRITERS | ONLY(META), "Write this file, whole or not at all", NULL},
     set_text, AT(output)},
    {{"format", 0, "NAME", general, WRITERS | ONLY(META), "table, csv, tsv, excel, jsonl or parquet",
      "table csv tsv excel jsonl parquet"}, set_format, AT(format)},
    {{"threads", 'j', "N", general, ALL, "Use N threads instead of every core", NULL},
     set_threads, AT(threads)},
    {{"memory", 0, "SIZE", general, ALL | ONLY(META), "Stop rather than use more, as in 500M or 4G", NULL},
     set_size, AT(memory)},
    {{"quiet", 'q', NULL, general, ALL, "Give no notes and no progress bar", NULL}, set_flag, AT(quiet)},

    {{"delimiter", 'd', "C", reading_csv, ALL, "The separator; \"tab\" for a tab",
      "tab"}, set_character, AT(csv.delimiter)},
    {{"quote", 0, "C|none", reading_csv, ALL, "The quote, if not \"",
      "none"}, set_quote, AT(csv.quote)},
    {{"escape", 0, "C", reading_csv, ALL, "The character that escapes a quote, such as \\", NULL},
     set_character, AT(csv.escape)},
    {{"comment", 0, "C", reading_csv, ALL, "Skip lines that start with C", NULL},
     set_character, AT(csv.comment)},
    {{"header", 0, NULL, reading_csv, ALL, "The first row holds names", NULL}, set_header, AT(csv.header)},
    {{"no-header", 0, NULL, reading_csv, ALL, "The first row holds data", NULL},
     set_no_header, AT(csv.header)},
    {{"skip", 0, "N", reading_csv, ALL, "Skip the first N lines", NULL}, set_skip, AT(csv.skip)},
    {{"skip-last", 0, "N", reading_csv, ALL, "Skip the last N lines", NULL}, set_skip_last, AT(csv.skip_last)},
    {{"encoding", 0, "NAME", reading_csv, ALL, "The encoding, if not UTF-8: latin1, utf-16, ...",
      "latin1 windows-1252 utf-16"}, set_text, AT(encoding)},
    {{"null", 0, "TEXT", reading_csv, ALL, "Read TEXT as null; can repeat", NULL}, add_text, AT(nulls)},
    {{"type", 0, "COL=TYPE", reading_csv, ALL, "Fix a column's type; can repeat", NULL}, add_type, AT(types)},
    {{"schema", 0, "FILE", reading_csv, ALL, "Fix all types, by a file that lath schema wrote", NULL},
     set_text, AT(schema_file)},
    {{"date-order", 0, "dmy|mdy", reading_csv, ALL, "How to read dates such as 03/04/2024",
      "dmy mdy"}, set_date_order, AT(csv.spelling.date_order)},
    {{"decimal", 0, ".|,", reading_csv, ALL, "The decimal mark",
      ". ,"}, set_decimal_mark, AT(csv.spelling.decimal_mark)},
    {{"trim", 0, NULL, reading_csv, ALL, "Strip spaces around text", NULL}, set_flag, AT(csv.trim)},
    {{"keep-empty-rows", 0, NULL, reading_csv, ALL, "Keep empty rows at the end of the file", NULL},
     set_flag, AT(csv.keep_empty_rows)},
    {{"keep-totals", 0, NULL, reading_csv, ALL, "Take rows of totals for ordinary rows", NULL},
     set_flag, AT(csv.keep_totals)},
    {{"rejects", 0, "FILE", reading_csv, ALL, "Set aside rows with too many or too few fields", NULL},
     set_text, AT(rejects_file)},

    {{"int96-micros", 0, NULL, reading_parquet, ALL, "Read INT96 as microseconds, dropping the rest", NULL},
     set_flag, AT(parquet_reading.int96_microseconds)},
    {{"no-pruning", 0, NULL, reading_parquet, ALL, "Distrust statistics, indexes and bloom filters", NULL},
     set_flag, AT(no_pruning)},

    {{"compression", 0, "NAME", writing_parquet, WRITERS, "zstd[:LEVEL], snappy, lz4, gzip, brotli or none",
      "zstd snappy lz4 gzip brotli none"}, set_text, AT(parquet.compression)},
    {{"compat", 0, NULL, writing_parquet, WRITERS, "Avoid the delta encoding, for old readers", NULL},
     set_flag, AT(parquet.compat)},
    {{"column-encoding", 0, "COL=NAME", writing_parquet, WRITERS, "Fix an encoding; can repeat", NULL},
     add_text, AT(column_encodings)},
    {{"row-group-rows", 0, "N", writing_parquet, WRITERS, "Put N rows in each row group", NULL},
     set_positive, AT(parquet.row_group_rows)},
    {{"bloom", 0, "COLS", writing_parquet, WRITERS, "Write bloom filters for these columns", NULL},
     set_list, AT(parquet.bloom)},
    {{"partition-by", 0, "COLS", writing_parquet, ONLY(CONVERT), "Write key=value folders", NULL},
     set_list, AT(partition_by)},
    {{"replace", 0, NULL, writing_parquet, ONLY(CONVERT), "Replace a folder made from other inputs", NULL},
     set_flag, AT(replaces)},
    // clang-format on
};

const lath_option *lath_option_at(size_t index) {
    return index < LATH_COUNT_OF(options) ? &options[index].about : NULL;
}

static lath_status fail_command(const lath_job *job, const lath_option *option, lath_error *err) {
    lath_error takers = {0};
    for (lath_command command = 0; lath_command_name(command); command++) {
        if (!(option->commands >> command & 1)) continue;
        lath_error before = takers;
        lath_error_set(&takers, "%s%s%s", before.message, *before.message ? ", " : "",
                       lath_command_name(command));
    }
    return lath_fail(err, LATH_USAGE, "not an option of %s\n  it is for %s", lath_command_name(job->command),
                     takers.message);
}

static lath_status fail_unknown(const lath_job *job, const char *name, lath_error *err) {
    lath_guess guess = {.typed = name};
    for (size_t i = 0; i < LATH_COUNT_OF(options); i++)
        if (options[i].about.commands >> job->command & 1) lath_guess_offer(&guess, options[i].about.name);
    if (lath_guess_if_close(&guess))
        return lath_fail(err, LATH_USAGE, "unknown option --%s\n  did you mean --%s?",
                         lath_excerpt_of(name).text, guess.nearest);
    return lath_fail(err, LATH_USAGE, "unknown option --%s\n  lath %s --help lists them",
                     lath_excerpt_of(name).text, lath_command_name(job->command));
}

static lath_status apply(lath_job *job, const struct option_entry *option, const char *value,
                         lath_error *err) {
    const lath_option *about = &option->about;
    if (!(about->commands >> job->command & 1)) return fail_command(job, about, err);
    if (!value != !about->value_name)
        return lath_fail(err, LATH_USAGE, "%s", value ? "takes no value" : "needs a value");
    option_setting setting = {job, (char *)job + option->field, NULL};
    if (value && !(setting.value = lath_arena_text(&job->arena, value, strlen(value))))
        return lath_fail_memory(err);
    LATH_TRY(option->set(setting, err));
    if (about->group == reading_csv) job->csv_option = about->name;
    if (about->group == writing_parquet) job->parquet_option = about->name;
    return LATH_OK;
}

lath_status lath_job_set(lath_job *job, const char *name, const char *value, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    for (size_t i = 0; i < LATH_COUNT_OF(options); i++) {
        if (strcmp(options[i].about.name, name) != 0) continue;
        lath_status status = apply(job, &options[i], value, err);
        if (status != LATH_OK) lath_error_prefix(err, "--%s: ", name);
        LATH_TRY(status);
        lath_wire_put_text(&job->settings, name);
        lath_wire_put_text(&job->settings, value);
        return lath_wire_written(&job->settings, err);
    }
    return fail_unknown(job, name, err);
}
