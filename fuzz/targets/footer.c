/* Thrift, the footer, the schema and the indexes, over pages that the input holds too. */
#include "parquet_checks.h"
#include "pipeline/sniff.h"

/* A reader that has too few bytes must say so: that is how a page header's end is found. */
static void check_cut_thrift(lath_bytes bytes, size_t share) {
    lath_arena arena = {0};
    lath_pq_file_metadata metadata;
    lath_error err;
    lath_thrift_input whole = {bytes.data, bytes.data + bytes.size, .arena = &arena};
    if (lath_thrift_read(&whole, &lath_pq_file_metadata_layout, &metadata, &err) == LATH_OK) {
        size_t size = (size_t)(whole.at - bytes.data) * share / 256;
        uint8_t *start = exact_copy((lath_bytes){bytes.data, size});
        lath_thrift_input cut = {start, start + size, .arena = &arena};
        REQUIRE(lath_thrift_read(&cut, &lath_pq_file_metadata_layout, &metadata, &err) && cut.ran_out,
                "the first %zu bytes do not run out", size);
        lath_free(start);
    }
    lath_arena_free(&arena);
}

/* Statistics may lie, so nothing is known of the results. */
static void use_statistics(lath_bytes file, uint8_t choice) {
    static const char *const conditions[] = {
        "\"1\" = 5",          "\"1\" < 0.5 or \"2\" is null", "\"1\" like 'a%'",
        "\"1\" in ('', 'a')", "\"1\" > '1970-01-02'",         "not \"1\""};
    trial t = {.input = file};
    size_t condition = choice % 8;
    if (condition < LATH_COUNT_OF(conditions)) {
        trial_read(trial_with(t, LATH_COMMAND_CONVERT, "where", conditions[condition]));
        return;
    }
    lath_buffer text = {0};
    trial_write(trial_with(t, LATH_COMMAND_META, condition % 2 ? "row-groups" : NULL, NULL), "table", &text);
    lath_buffer_free(&text);
}

/* Text that only starts like Parquet is read as CSV, which keeps its spelling when printed. */
static bool is_taken_for_parquet(lath_buffer *file) {
    lath_supply supply = {.fd = -1, .size = file->size, .context = file->data};
    lath_input *input = NULL;
    bool is_parquet = false;
    lath_sniff_open((lath_listed){.path = "", .supply = &supply}, &(lath_job){0}, &input, &is_parquet,
                    &(lath_error){0});
    lath_input_close(input);
    return is_parquet;
}

void fuzz(lath_cursor input) {
    uint8_t choice = draw_byte(&input), detail = draw_byte(&input);
    lath_bytes data = draw_bytes(&input, draw_short(&input)), footer = draw_rest(&input);
    check_cut_thrift(footer, choice);
    lath_buffer file = {0};
    append(&file, lath_bytes_of(LATH_PQ_MAGIC));
    append(&file, data);
    append_footer_bytes(&file, footer);
    if (choice % 2) use_statistics(bytes_in(&file), detail);
    else if (is_taken_for_parquet(&file)) check_parquet_file(bytes_in(&file), detail);
    lath_buffer_free(&file);
}
