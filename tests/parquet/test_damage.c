/* Valid files, cut at every length and changed at every byte. */
#include "parquet/metadata.h"
#include "support/test.h"
#include "support/trial.h"

enum { COLUMNS = 3, ROWS = 40, MAGIC_SIZE = 4, TAIL_SIZE = 8, MAX_FILE = 8192 };

static const char *const codecs[] = {"none", "snappy", "gzip", "brotli", "zstd", "lz4"};

/* A cell is a number between two texts. */
static const struct column {
    const char *type, *encoding, *before, *after;
} tables[][COLUMNS] = {
    {{"a=int64", "a=delta", "1", "000"},
     {"b=string", "b=delta_prefix", "word ", ""},
     {"c=float64", "c=split", "", ".25"}},
    {{"a=decimal(20,2)", "a=plain", "", ".5"},
     {"b=string", "b=dictionary", "é", ""},
     {"c=binary", "c=delta_length", "\\xff", ""}},
    {{"a=list<list<int32>>", "a=delta", "[[", ",null],[],null]"},
     {"b=map<string,int16>", "b=dictionary", "{\"k\":", "}"},
     {"c=struct<x:bool,y:list<float32>>", "c=rle", "{\"x\":true,\"y\":[", "]}"}},
};

static void write_file(const struct column *columns, const char *codec, lath_buffer *file) {
    char csv[MAX_FILE] = "a|b|c\n", *end = csv + strlen(csv);
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < COLUMNS; i++) {
            if ((row + i) % 7)
                end += sprintf(end, "%s%d%s", columns[i].before, row * row % 11, columns[i].after);
            *end++ = i + 1 < COLUMNS ? '|' : '\n';
        }
    trial t = {.input = lath_bytes_of(csv)};
    trial_set(&t, "delimiter", "|");
    trial_set(&t, "compression", codec);
    for (int i = 0; i < COLUMNS; i++) {
        trial_set(&t, "type", columns[i].type);
        trial_set(&t, "column-encoding", columns[i].encoding);
    }
    outcome written = trial_write(t, "parquet", file);
    CHECK(written.status == LATH_OK && file->size <= MAX_FILE, "%s", written.error.message);
}

static void read_thrift(lath_thrift_input *input, const lath_thrift_struct *layout, void *out) {
    lath_error err;
    CHECK(lath_thrift_read(input, layout, out, &err) == LATH_OK, "%s", err.message);
}

/* The chunks of a file's one row group lie back to back. */
static void mark_page_bodies(lath_bytes file, bool *in_body) {
    lath_arena arena = {0};
    const uint8_t *end = file.data + file.size - TAIL_SIZE;
    lath_pq_file_metadata footer;
    read_thrift(&(lath_thrift_input){end - lath_load32(end), end, .arena = &arena},
                &lath_pq_file_metadata_layout, &footer);
    assert_int_equal(footer.row_groups_count, 1);
    const uint8_t *first = file.data + MAGIC_SIZE;
    lath_thrift_input pages = {first, .end = first + footer.row_groups->total_compressed_size};
    assert_true(pages.at < pages.end);
    for (lath_pq_page_header header; pages.at < pages.end; pages.at += header.compressed_page_size) {
        read_thrift(&pages, &lath_pq_page_header_layout, &header);
        memset(in_body + (pages.at - file.data), true, (size_t)header.compressed_page_size);
    }
    lath_arena_free(&arena);
}

TEST(a_cut_file_is_refused) {
    lath_buffer file = {0};
    for (size_t table = 0; table < LATH_COUNT_OF(tables); table++) {
        write_file(tables[table], "zstd", &file);
        for (size_t size = 0; size < file.size; size++) {
            outcome read = trial_read((trial){.input = {file.data, size}});
            /* No more than the magic is also a CSV file with no rows. */
            CHECK(size > MAGIC_SIZE ? read.status == LATH_CORRUPT : !read.rows, "table %zu, cut at %zu: %s",
                  table, size, read.error.message);
        }
    }
    lath_buffer_free(&file);
}

/* Reads go a column at a time and in batches by turns. */
static void change_each_byte(lath_buffer *file, uint8_t flipped, const char *codec) {
    bool in_body[MAX_FILE] = {0};
    mark_page_bodies(bytes_in(file), in_body);
    trial t = {.input = bytes_in(file)};
    outcome whole = trial_read(t);
    assert_int_equal(whole.rows, ROWS);
    for (size_t at = 0; at < file->size; at++, t.in_batches = !t.in_batches) {
        file->data[at] ^= flipped;
        outcome read = trial_read(t);
        file->data[at] ^= flipped;
        CHECK(read.status != LATH_CANCELLED, "%s, byte %zu: the read does not end", codec, at);
        CHECK(!in_body[at] || read.status == LATH_CORRUPT || read.values == whole.values, "%s, byte %zu",
              codec, at);
    }
}

/* Headers and footers hardly depend on the codec, so each codec takes another change. */
TEST(a_changed_byte_is_an_error_or_a_clean_read) {
    static const uint8_t flips[LATH_COUNT_OF(codecs)] = {0x01, 0x02, 0x10, 0x40, 0x80, 0xFF};
    lath_buffer file = {0};
    for (size_t table = 0; table < LATH_COUNT_OF(tables); table++)
        for (size_t i = 0; i < LATH_COUNT_OF(codecs); i++) {
            write_file(tables[table], codecs[i], &file);
            change_each_byte(&file, flips[i], codecs[i]);
        }
    lath_buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_file_is_refused),
        cmocka_unit_test(a_changed_byte_is_an_error_or_a_clean_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
