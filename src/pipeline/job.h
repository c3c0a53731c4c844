/* A job's settings, as its options left them. Column names stay text until a pass resolves them. */
#ifndef LATH_PIPELINE_JOB_H
#define LATH_PIPELINE_JOB_H

#include "base/listing.h"
#include "base/wire.h"
#include "column/arrow/sink.h"
#include "csv/read.h"
#include "parquet/read.h"
#include "parquet/write/write.h"
#include "query/aggregate.h"
#include <lath/tasks.h>

#define LATH_NO_LIMIT UINT64_MAX

/* A public call may get no `err`; the library always wants one. The spare lasts to the end of the block. */
#define LATH_ERROR_OR_SPARE(err) ((err) ? (err) : &(lath_error){0})

typedef enum lath_format {
    LATH_FORMAT_UNSTATED,
    LATH_FORMAT_TABLE,
    LATH_FORMAT_CSV,
    LATH_FORMAT_TSV,
    LATH_FORMAT_EXCEL,
    LATH_FORMAT_JSONL,
    LATH_FORMAT_PARQUET,
    LATH_FORMAT_1BRC,
} lath_format;

typedef struct lath_wanted_statistic {
    lath_statistic statistic;
    const char *columns; /* NULL for the count */
} lath_wanted_statistic;

/* Gives an Arrow stream for each run. */
typedef struct lath_producer {
    lath_status (*open)(void *context, struct ArrowArrayStream *out, lath_error *err);
    void (*free)(void *context);
    void *context;
} lath_producer;

struct lath_job {
    lath_holders *holders; /* its maker and its streams; apart, so that the job can be copied meanwhile */
    lath_command command;
    lath_arena arena;       /* holds all the text below */
    lath_buffer inputs;     /* lath_listed; read them with lath_job_input() */
    lath_producer producer; /* if it can `open`, the one input is only its name */
    const char *output, *columns, *where;
    uint64_t limit, threads;
    uint64_t memory; /* in bytes; 0 if unstated */
    lath_format format;
    bool quiet;
    lath_notes notes;
    bool (*on_progress)(void *context, const lath_progress *progress);
    void *progress_context;
    void (*on_free)(void *context);
    void *free_context;
    lath_scheduler scheduler;
    lath_wire_out settings; /* the name and value of each option that was set, for tasks */

    const char *csv_option; /* the name of one that was set, else NULL */
    lath_csv_options csv;   /* but for its lists, which follow */
    lath_buffer nulls;      /* const char * */
    lath_buffer types;      /* lath_csv_stated_type */
    const char *encoding, *schema_file, *rejects_file;

    lath_parquet_options parquet_reading;
    bool no_pruning;
    bool by_row_group, only_facts; /* for meta */

    const char *parquet_option; /* the name of a writing option that was set, else NULL */
    lath_parquet_write_options parquet;
    lath_buffer column_encodings; /* const char * */
    const char *partition_by;
    bool replaces; /* a folder of any rows that lath wrote */
    bool is_draft; /* the output is one task's share */

    lath_buffer keys;       /* const char *, each a list of columns */
    lath_buffer statistics; /* lath_wanted_statistic */
    const char *sort;       /* COL or COL:desc */
};

/* The items of a buffer that holds an array of `type`. */
#define LATH_ITEMS(buffer, type) ((type *)(void *)(buffer).data)
#define LATH_ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

/* At least 1, since a job that was given no input reads "-". */
static inline size_t lath_job_input_count(const lath_job *job) {
    return job->inputs.size ? LATH_ITEM_COUNT(job->inputs, lath_listed) : 1;
}

static inline lath_listed lath_job_input(const lath_job *job, size_t index) {
    return job->inputs.size ? LATH_ITEMS(job->inputs, const lath_listed)[index] : (lath_listed){"-", 1, NULL};
}

/* Adds a path, or the name of a `supply` that lies in the job's arena. */
lath_status lath_job_list_input(lath_job *job, const char *path, const lath_supply *supply, lath_error *err);
lath_status lath_job_fail_second_input(lath_error *err);

/* lath_job_run(), with the rows going to `outlet` unless that is NULL. */
lath_status lath_job_run_into(const lath_job *job, lath_outlet *outlet, lath_error *err);

static inline lath_notes lath_job_notes(const lath_job *job) {
    return job->quiet ? (lath_notes){0} : job->notes;
}

#endif
