/* A partition that is a good share of all rows is written by the whole crew. The others are written side by
 * side, each by one worker. Both ways give the same bytes. */
#include "pipeline/partition/files.h"

#include "base/file.h"
#include "pipeline/partition/pack.h"

enum { PIECE_BYTES = 16 << 20, BATCH_BYTES = 256 << 10, BATCH_ROWS = 256 };

typedef struct worker {
    lath_crew *solo;
    lath_builder *builders;
    lath_column *columns;
    lath_buffer bytes;
    lath_stock stock;
    /* Of the partition that it is in charge of. */
    lath_buffer path, places, piece_ends;
} worker;

typedef struct writer {
    const lath_partitions *all;
    worker *workers;
    uint64_t shared_weight; /* a partition above it gets the whole crew */
    lath_buffer group_ends; /* size_t: the others, in groups that are worth a worker's turn */
} writer;

typedef struct file_job {
    const lath_partitions *all;
    worker *workers; /* as its crew numbers them; the first is in charge */
    lath_sink *sink;
} file_job;

static const lath_chunk_list *list_of(const lath_partitions *all, size_t partition) {
    return (const lath_chunk_list *)all->lists.data + partition;
}

static lath_status read_chunk(const lath_partitions *all, worker *w, lath_chunk_place place,
                              lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&w->bytes, place.size, err));
    LATH_TRY(lath_file_read_at(all->scratch.fd, place.offset, w->bytes.data, place.size, err));
    const uint8_t *bytes = w->bytes.data;
    for (size_t i = 0; i < all->layout.stored.child_count; i++)
        LATH_TRY(lath_unpack(&bytes, place.rows, &w->stock, &w->builders[i], err));
    return LATH_OK;
}

static lath_status feed_piece(void *context, lath_turn turn, lath_error *err) {
    const file_job *job = context;
    worker *w = &job->workers[turn.worker];
    const lath_chunk_place *places = (const lath_chunk_place *)job->workers->places.data;
    const size_t *ends = (const size_t *)job->workers->piece_ends.data;
    size_t columns = job->all->layout.stored.child_count, end = ends[turn.piece];
    for (size_t next = turn.piece ? ends[turn.piece - 1] : 0; next < end;) {
        lath_batch batch = {0, w->columns};
        for (size_t i = 0; i < columns; i++) lath_builder_clear(&w->builders[i]);
        for (size_t weight = 0; next < end && (weight < BATCH_BYTES || batch.rows < BATCH_ROWS); next++) {
            LATH_TRY(read_chunk(job->all, w, places[next], err));
            weight += places[next].weight;
            batch.rows += places[next].rows;
        }
        for (size_t i = 0; i < columns; i++) w->columns[i] = lath_builder_view(&w->builders[i]);
        LATH_TRY(job->sink->ops->append(job->sink, turn, &batch, err));
    }
    LATH_TRY(lath_crew_report(job->all->crew, 0, 0, err));
    return job->sink->ops->seal(job->sink, turn, err);
}

static lath_status commit_piece(void *context, lath_turn turn, bool *last, lath_error *err) {
    const file_job *job = context;
    *last = false;
    return job->sink->ops->commit(job->sink, turn, err);
}

/* Pieces of equal weight, so that the last row group is no stub. */
static lath_status cut_pieces(worker *w, uint64_t total, lath_error *err) {
    const lath_chunk_place *places = (const lath_chunk_place *)w->places.data;
    size_t count = w->places.size / sizeof *places;
    uint64_t share = total / (total / PIECE_BYTES + 1), weight = 0;
    w->piece_ends.size = 0;
    for (size_t end = 1; end <= count; end++) {
        weight += places[end - 1].weight;
        if (weight <= share && end < count) continue;
        LATH_TRY(lath_buffer_append(&w->piece_ends, &end, sizeof end, err));
        weight = 0;
    }
    return LATH_OK;
}

static lath_status fill_file(file_job *job, const lath_field *schema, lath_output *output, lath_crew *crew,
                             lath_error *err) {
    LATH_TRY(lath_parquet_sink_open(schema, &job->all->options, output, crew, &job->sink, err));
    lath_ordered_work work = {job->workers->piece_ends.size / sizeof(size_t), job, feed_piece, commit_piece};
    LATH_TRY(lath_crew_run_ordered(crew, &work, err));
    LATH_TRY(job->sink->ops->finish(job->sink, err));
    return lath_output_publish(output, err);
}

static lath_status write_file(file_job job, const char *path, const lath_field *schema, lath_crew *crew,
                              lath_error *err) {
    lath_output *output = NULL;
    LATH_TRY(lath_folder_add(job.all->folder, path, &output, err));
    lath_status status = fill_file(&job, schema, output, crew, err);
    if (job.sink) job.sink->ops->close(job.sink);
    lath_output_close(output);
    return status;
}

static lath_status write_partition(const lath_partitions *all, size_t partition, worker *workers,
                                   lath_crew *crew, lath_error *err) {
    lath_column labels = lath_key_table_view(&all->labels);
    LATH_TRY(lath_partition_path(&all->layout, lath_column_text(&labels, partition), &workers->path, err));
    LATH_TRY(lath_chunk_list_read(list_of(all, partition), &all->scratch, &workers->places, err));
    LATH_TRY(cut_pieces(workers, list_of(all, partition)->weight, err));
    return write_file((file_job){all, workers, NULL}, (const char *)workers->path.data, &all->layout.stored,
                      crew, err);
}

static lath_status work_group(void *context, lath_turn turn, lath_error *err) {
    const writer *w = context;
    worker *own = &w->workers[turn.worker];
    const size_t *ends = (const size_t *)w->group_ends.data;
    for (size_t p = turn.piece ? ends[turn.piece - 1] : 0; p < ends[turn.piece]; p++)
        if (list_of(w->all, p)->weight <= w->shared_weight)
            LATH_TRY(write_partition(w->all, p, own, own->solo, err));
    return LATH_OK;
}

static lath_status commit_group(void *context, lath_turn turn, bool *last, lath_error *err) {
    (void)context, (void)turn, (void)err;
    *last = false;
    return LATH_OK;
}

static lath_status write_all(writer *w, lath_error *err) {
    enum { FILE_WEIGHT = 128 << 10, GROUP_WEIGHT = 8 << 20 };
    const lath_partitions *all = w->all;
    size_t count = all->labels.count;
    /* Without rows, one file keeps the columns and their types. */
    if (!count) return write_file((file_job){all, w->workers, NULL}, "", all->layout.whole, all->crew, err);
    uint64_t total = 0, group = 0;
    for (size_t p = 0; p < count; p++) total += list_of(all, p)->weight;
    w->shared_weight = LATH_MAX(total / (8 * lath_crew_workers(all->crew)), (uint64_t)PIECE_BYTES);
    for (size_t end = 1; end <= count; end++) {
        uint64_t weight = list_of(all, end - 1)->weight;
        if (weight > w->shared_weight) LATH_TRY(write_partition(all, end - 1, w->workers, all->crew, err));
        else group += weight + FILE_WEIGHT;
        if (group < GROUP_WEIGHT && end < count) continue;
        LATH_TRY(lath_buffer_append(&w->group_ends, &end, sizeof end, err));
        group = 0;
    }
    lath_ordered_work work = {w->group_ends.size / sizeof(size_t), w, work_group, commit_group};
    return lath_crew_run_ordered(all->crew, &work, err);
}

static lath_status init_worker(worker *w, const lath_field *schema, lath_error *err) {
    w->builders = lath_alloc(schema->child_count, sizeof *w->builders);
    w->columns = lath_alloc(schema->child_count, sizeof *w->columns);
    if (!w->builders || !w->columns) return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++)
        LATH_TRY(lath_builder_init(&w->builders[i], &schema->children[i], err));
    return lath_crew_open(1, &w->solo, err);
}

static void free_worker(worker *w, const lath_field *schema) {
    for (size_t i = 0; w->builders && i < schema->child_count; i++) lath_builder_free(&w->builders[i]);
    lath_free(w->builders);
    lath_free(w->columns);
    lath_buffer *buffers[] = {&w->bytes, &w->path, &w->places, &w->piece_ends};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
    lath_stock_free(&w->stock);
    lath_crew_close(w->solo);
}

lath_status lath_partitions_write(const lath_partitions *all, lath_error *err) {
    size_t count = lath_crew_workers(all->crew);
    writer w = {.all = all, .workers = lath_alloc(count, sizeof *w.workers)};
    if (!w.workers) return lath_fail_memory(err);
    lath_status status = lath_folder_start(all->folder, err);
    for (size_t i = 0; i < count && status == LATH_OK; i++)
        status = init_worker(&w.workers[i], &all->layout.stored, err);
    if (status == LATH_OK) status = write_all(&w, err);
    for (size_t i = 0; i < count; i++) free_worker(&w.workers[i], &all->layout.stored);
    lath_buffer_free(&w.group_ends);
    lath_free(w.workers);
    return status;
}
