/* The key ARROW:schema of a sound file. Whatever it holds, the file gives the same values. */
#include "parquet_checks.h"

static lath_bytes data;
static lath_pq_file_metadata metadata;
static outcome unhinted;

static void load_file(void) {
    static lath_arena arena;
    lath_bytes file = load_fixture("hinted.parquet");
    const uint8_t *end = file.data + file.size - 8, *footer = end - lath_load32(end);
    lath_thrift_input thrift = {footer, end, .arena = &arena};
    MUST(lath_thrift_read(&thrift, &lath_pq_file_metadata_layout, &metadata, &err));
    data = (lath_bytes){file.data, (size_t)(footer - file.data)};
    unhinted = trial_read((trial){.input = file});
    REQUIRE(!unhinted.status, "%s", unhinted.error.message);
}

static void append_base64(lath_buffer *out, lath_cursor bytes) {
    static const uint8_t digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    while (bytes.at < bytes.end) {
        uint32_t bits = 0;
        for (int i = 0; i < 3; i++) bits = bits << 8 | draw_byte(&bytes);
        uint8_t group[] = {digits[bits >> 18], digits[bits >> 12 & 63], digits[bits >> 6 & 63],
                           digits[bits & 63]};
        append(out, (lath_bytes){group, sizeof group});
    }
}

void fuzz(lath_cursor input) {
    enum { REWRITES = 1, IS_TEXT = 2 };
    if (!data.data) load_file();
    uint8_t choice = draw_byte(&input);
    lath_buffer text = {0}, file = {0};
    if (choice & IS_TEXT) append(&text, draw_rest(&input));
    else append_base64(&text, input);
    lath_pq_file_metadata hinted = metadata;
    hinted.key_value_metadata = &(lath_key_value){lath_bytes_of("ARROW:schema"), bytes_in(&text)};
    hinted.key_value_metadata_count = 1;
    append(&file, data);
    append_footer(&file, &hinted);

    trial t = {.input = bytes_in(&file)};
    outcome read = trial_read(t);
    REQUIRE(!read.status, "%s", read.error.message);
    REQUIRE(read.values == unhinted.values, "a hint has changed values");
    if (choice & REWRITES) check_rewriting(t, &read);
    lath_buffer_free(&text);
    lath_buffer_free(&file);
}
