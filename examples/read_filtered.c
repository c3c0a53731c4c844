/* Reads the rows of a file that pass a filter, a batch at a time, and adds up a column of whole numbers.
 *
 *     read_filtered rides.csv minutes "station = 'Old Mill'" */
#include <inttypes.h>
#include <lath/lath.h>
#include <stdio.h>
#include <string.h>

static lath_status open_rows(const char *path, const char *column, const char *filter,
                             struct ArrowArrayStream *stream, lath_error *err) {
    lath_job *job = NULL;
    lath_status status = lath_job_new(LATH_COMMAND_CAT, &job, err);
    if (!status) status = lath_job_add_input(job, path, err);
    if (!status) status = lath_job_set(job, "columns", column, err);
    if (!status) status = lath_job_set(job, "where", filter, err);
    if (!status) status = lath_job_scan(job, stream, err);
    lath_job_free(job);
    return status;
}

static int64_t sum_of(const struct ArrowArray *column) {
    const uint8_t *validity = (const uint8_t *)column->buffers[0];
    const int64_t *values = (const int64_t *)column->buffers[1];
    int64_t sum = 0;
    for (int64_t row = column->offset; row < column->offset + column->length; row++)
        if (!validity || validity[row / 8] >> row % 8 & 1) sum += values[row];
    return sum;
}

/* Returns what went wrong, or NULL. */
static const char *print_sum(struct ArrowArrayStream *stream) {
    struct ArrowSchema schema;
    if (stream->get_schema(stream, &schema)) return stream->get_last_error(stream);
    bool is_int64 = strcmp(schema.children[0]->format, "l") == 0;
    schema.release(&schema);
    if (!is_int64) return "the column is not int64";

    int64_t rows = 0, sum = 0;
    for (struct ArrowArray batch;; batch.release(&batch)) {
        if (stream->get_next(stream, &batch)) return stream->get_last_error(stream);
        if (!batch.release) break;
        rows += batch.length;
        sum += sum_of(batch.children[0]);
    }
    printf("%" PRId64 " rows, sum %" PRId64 "\n", rows, sum);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: read_filtered FILE COLUMN FILTER\n", stderr);
        return 2;
    }
    struct ArrowArrayStream stream;
    lath_error err;
    if (open_rows(argv[1], argv[2], argv[3], &stream, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    const char *fault = print_sum(&stream);
    if (fault) fprintf(stderr, "%s\n", fault);
    stream.release(&stream);
    return fault != NULL;
}
