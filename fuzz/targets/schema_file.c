/* The file of --schema, then a zero byte and the CSV that it is for. What `lath schema` makes of the two
 * serves as well. */
#include "fuzz.h"

static outcome read_by(lath_bytes schema, lath_bytes csv, lath_buffer *described) {
    memory_file file = memory_file_open(schema);
    trial t = {.input = csv};
    trial_set(&t, "schema", file.path);
    outcome read = trial_read(t);
    if (described && !read.status) {
        outcome written = trial_write(trial_with(t, LATH_COMMAND_SCHEMA, NULL, NULL), "csv", described);
        REQUIRE(!written.status || outcome_is_too_large(&written), "%s", written.error.message);
    }
    memory_file_close(&file);
    return read;
}

void fuzz(lath_cursor input) {
    lath_bytes schema = draw_until(&input, 0), csv = draw_rest(&input);
    lath_buffer described = {0};
    outcome first = read_by(schema, csv, &described);
    if (described.size) {
        outcome second = read_by(bytes_in(&described), csv, NULL);
        require_same_table(&first, &second, "by the schema that lath wrote");
    }
    lath_buffer_free(&described);
}
