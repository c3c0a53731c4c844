/* Prints the seconds that one unavoidable part of a job takes by itself.
 *
 * usage: bench_floors read|compress|decompress FILE THREADS, or bench_floors gz|zst FILE PLAIN_BYTES
 *
 * `read` reads any file. The next two run the codec over the pages of a Parquet file. The last two expand a
 * whole file, which only one thread can do. */
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "base/codec.h"
#include "base/crew.h"
#include "common.h"
#include "parquet/metadata.h"

enum { READ_BYTES = 256 << 10, READS_PER_TASK = 16, TASK_BYTES = READ_BYTES * READS_PER_TASK };
enum { ZSTD_LEVEL = 1, FOOTER_TAIL = 8, ROUNDS = 2 };

typedef struct page {
    lath_codec codec;
    lath_bytes stored, plain;
} page;

typedef struct worker {
    _Alignas(64) lath_codec_context codec;
    lath_buffer scratch;
} worker;

enum { MAX_WORKERS = 1024 };

/* The process ends with its one measurement, so nothing here is freed. */
static struct {
    int file;
    size_t file_size;
    lath_arena arena;
    lath_buffer pages;
    worker workers[MAX_WORKERS];
} job;

static lath_status read_part(void *context, size_t index, size_t worker_index, lath_error *err) {
    (void)context;
    lath_buffer *scratch = &job.workers[worker_index].scratch;
    LATH_TRY(lath_buffer_reserve(scratch, READ_BYTES, err));
    for (size_t i = 0; i < READS_PER_TASK; i++)
        if (pread(job.file, scratch->data, READ_BYTES, (off_t)(index * TASK_BYTES + i * READ_BYTES)) < 0)
            return lath_fail(err, LATH_IO, "cannot read the file");
    return LATH_OK;
}

static lath_status compress_page(void *context, size_t index, size_t worker_index, lath_error *err) {
    const page *p = (const page *)context + index;
    worker *w = &job.workers[worker_index];
    w->scratch.size = 0;
    return lath_compress(&w->codec, p->codec, ZSTD_LEVEL, p->plain.data, p->plain.size, &w->scratch, err);
}

static lath_status decompress_page(void *context, size_t index, size_t worker_index, lath_error *err) {
    const page *p = (const page *)context + index;
    worker *w = &job.workers[worker_index];
    LATH_TRY(lath_buffer_reserve(&w->scratch, p->plain.size, err));
    return lath_decompress(&w->codec, p->codec, p->stored.data, p->stored.size, w->scratch.data,
                           p->plain.size, err);
}

/* A version 2 page keeps its levels, and sometimes its values, out of the codec. */
static lath_status load_page(const lath_pq_page_header *header, const uint8_t *body, lath_codec codec,
                             lath_error *err) {
    const lath_pq_data_page_header_v2 *v2 = &header->data_page_header_v2;
    if (v2->has_is_compressed && !v2->is_compressed) return LATH_OK;
    size_t levels = (size_t)v2->definition_levels_byte_length + v2->repetition_levels_byte_length;
    size_t size = header->uncompressed_page_size - levels;
    uint8_t *plain = lath_arena_alloc(&job.arena, size + LATH_PADDING, 1);
    if (!plain) return lath_fail_memory(err);
    page p = {codec, {body + levels, header->compressed_page_size - levels}, {plain, size}};
    LATH_TRY(lath_decompress(&job.workers[0].codec, codec, p.stored.data, p.stored.size, plain, size, err));
    return lath_buffer_append(&job.pages, &p, sizeof p, err);
}

static lath_status load_chunk(const uint8_t *file, const lath_pq_column_metadata *chunk, lath_error *err) {
    const uint8_t *start =
        file + (chunk->has_dictionary_page_offset ? chunk->dictionary_page_offset : chunk->data_page_offset);
    lath_thrift_input input = {.at = start, .end = start + chunk->total_compressed_size};
    while (input.at < input.end) {
        lath_pq_page_header header = {0};
        LATH_TRY(lath_thrift_read(&input, &lath_pq_page_header_layout, &header, err));
        LATH_TRY(load_page(&header, input.at, chunk->codec, err));
        input.at += header.compressed_page_size;
    }
    return LATH_OK;
}

/* Trusts the file: it is the benchmark's own. */
static lath_status load_pages(const uint8_t *file, lath_error *err) {
    const uint8_t *footer_end = file + job.file_size - FOOTER_TAIL;
    lath_thrift_input input = {
        .at = footer_end - lath_load32(footer_end), .end = footer_end, .arena = &job.arena};
    lath_pq_file_metadata footer;
    LATH_TRY(lath_thrift_read(&input, &lath_pq_file_metadata_layout, &footer, err));
    for (size_t group = 0; group < footer.row_groups_count; group++)
        for (size_t column = 0; column < footer.row_groups[group].columns_count; column++)
            LATH_TRY(load_chunk(file, &footer.row_groups[group].columns[column].meta_data, err));
    return LATH_OK;
}

/* The first round touches the workers' memory, and the least time of all is printed. */
static lath_status time_tasks(size_t threads, size_t count, lath_task *task, lath_error *err) {
    lath_crew *crew;
    LATH_TRY(lath_crew_open(LATH_MIN(threads, MAX_WORKERS), &crew, err));
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        LATH_TRY(lath_crew_share(crew, 0, count, task, job.pages.data, err));
        double seconds = now() - start;
        least = LATH_MIN(least, seconds);
    }
    printf("%f\n", least);
    lath_crew_close(crew);
    return LATH_OK;
}

static lath_status time_stream(lath_codec codec, const uint8_t *file, size_t plain_size, lath_error *err) {
    page whole = {codec, {file, job.file_size}, {NULL, plain_size}};
    LATH_TRY(lath_buffer_append(&job.pages, &whole, sizeof whole, err));
    return time_tasks(1, 1, decompress_page, err);
}

static lath_status measure(const char *part, size_t number, lath_error *err) {
    if (strcmp(part, "read") == 0) return time_tasks(number, job.file_size / TASK_BYTES + 1, read_part, err);
    uint8_t *file = lath_arena_alloc(&job.arena, job.file_size + LATH_PADDING, 1);
    if (!file) return lath_fail_memory(err);
    if (pread(job.file, file, job.file_size, 0) != (ssize_t)job.file_size)
        return lath_fail(err, LATH_IO, "cannot read the file");
    if (strcmp(part, "gz") == 0) return time_stream(LATH_CODEC_GZIP, file, number, err);
    if (strcmp(part, "zst") == 0) return time_stream(LATH_CODEC_ZSTD, file, number, err);
    LATH_TRY(load_pages(file, err));
    lath_task *task = strcmp(part, "compress") == 0 ? compress_page : decompress_page;
    return time_tasks(number, job.pages.size / sizeof(page), task, err);
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: bench_floors PART FILE NUMBER");
    job.file = open(argv[2], O_RDONLY);
    require(job.file >= 0, "cannot open the file");
    job.file_size = (size_t)lseek(job.file, 0, SEEK_END);
    lath_error err;
    require(measure(argv[1], strtoul(argv[3], NULL, 10), &err) == LATH_OK, err.message);
    return EXIT_SUCCESS;
}
