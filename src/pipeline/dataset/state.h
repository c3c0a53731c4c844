/* What a dataset knows. Little is kept for each file, and most for each shape that files have. */
#ifndef LATH_PIPELINE_DATASET_STATE_H
#define LATH_PIPELINE_DATASET_STATE_H

#include "column/key_table.h"
#include "csv/pool.h"
#include "csv/resume.h"
#include "pipeline/dataset/dataset.h"
#include "pipeline/dataset/digest.h"
#include "pipeline/dataset/keys.h"
#include <stdatomic.h>

/* The columns that some files have in common. */
typedef struct lath_shape {
    size_t index;
    lath_bytes signature;
    lath_field schema; /* of CSV, with the first file's types */
    size_t first_member, member_count;
    size_t *joints; /* for each of its columns, the dataset's */
    size_t *owns;   /* and the other way round, or SIZE_MAX */

    bool is_csv;
    bool *is_empty; /* Parquet: the column has no values, so its type does not count */
    const char **names;
    lath_csv_column *columns; /* the evidence that opening its files gave */
    size_t *deciders;
    size_t named_columns;
    bool has_unsampled_rows;
} lath_shape;

typedef struct lath_member {
    lath_listed file;
    lath_shape *shape;
    lath_input *pipe; /* stays open */
    uint64_t stored_size, stamp;
    int64_t rows; /* or -1 */
    float share;  /* of a piece; below 1, one worker reads it whole */
    lath_csv_bookmark csv;
} lath_member;

/* Whether it gets pieces of its own. */
static inline bool lath_member_is_large(const lath_member *member) { return member->share >= 1; }

/* A column of the dataset. */
typedef struct lath_joint {
    lath_field field;
    size_t key;           /* among the folders' keys, or SIZE_MAX */
    size_t decider;       /* the member that gave it its type */
    const char *conflict; /* or NULL */
    bool is_final, is_noted;
    bool needs_survey; /* it is not final, and its files do not read it alike */
    bool has_name;
    bool is_hidden; /* it has neither name nor values */
} lath_joint;

typedef struct lath_dataset {
    lath_source base;
    lath_dataset_options options;
    lath_arena arena;
    lath_member *members;
    size_t member_count;
    lath_folder_keys keys;
    lath_buffer shapes;        /* lath_shape * */
    lath_key_table signatures; /* numbers the shapes */
    lath_joint *joints;
    size_t joint_count;
    size_t *shown; /* the joint of each column of the schema */
    lath_csv_pool pool;
    lath_digest digest;
    struct lath_dataset_pass *pass;
    lath_file_hook hook;
    /* Of the first file that was found to have changed when it was closed. */
    atomic_bool has_changed;
    lath_error change;
} lath_dataset;

/* The members that a pass reads. */
static inline size_t lath_first_read(const lath_dataset *d) {
    return d->options.subset ? d->options.subset->first : 0;
}
static inline size_t lath_end_of_read(const lath_dataset *d) {
    return d->options.subset ? d->options.subset->end : d->member_count;
}

static inline size_t lath_shape_count(const lath_dataset *d) {
    return LATH_ITEM_COUNT(d->shapes, lath_shape *);
}

static inline lath_shape *lath_shape_at(const lath_dataset *d, size_t index) {
    return LATH_ITEMS(d->shapes, lath_shape *)[index];
}

/* That of a shape, or after the last shape that of the folders' keys. */
static inline const lath_field *lath_dataset_schema_at(const lath_dataset *d, size_t index) {
    return index < lath_shape_count(d) ? &lath_shape_at(d, index)->schema : &d->keys.schema;
}

static inline lath_excerpt lath_member_name(const lath_dataset *d, size_t member) {
    const char *path = d->members[member].file.path;
    return lath_excerpt_of(strcmp(path, "-") == 0 ? "standard input" : path);
}

/* The schema command tells each file's own types, and shows a conflict instead of stopping at it. */
static inline bool lath_dataset_is_described(const lath_dataset *d) {
    return d->options.job->command == LATH_COMMAND_SCHEMA;
}

/* probe.c: gives each member its shape. */
lath_status lath_dataset_probe(lath_dataset *d, lath_crew *crew, lath_error *err);
lath_status lath_parquet_signature(const lath_dataset *d, const lath_source *source, lath_buffer *out,
                                   lath_error *err);

/* skipping.c: whether the job cannot do without the files that were left unopened. */
lath_status lath_dataset_needs_skipped(lath_dataset *d, bool *needs, lath_error *err);

/* names.c: makes the joints, and pools the shapes' evidence. */
lath_status lath_dataset_join_names(lath_dataset *d, lath_error *err);

/* types.c: gives the joints their types from the evidence so far, in a new schema. */
lath_status lath_dataset_join_types(lath_dataset *d, lath_error *err);

/* How the CSV files of a separator read a joint. */
lath_csv_column lath_dataset_reading(const lath_dataset *d, size_t joint, uint8_t delimiter);

/* describe.c: the first of some members, and how many more they are. */
lath_error lath_members_name(const lath_dataset *d, size_t first, size_t count);

/* scan.c */
extern const lath_source_ops lath_dataset_ops;
lath_outline lath_dataset_outline_piece(const lath_source *source, size_t piece);
void lath_dataset_end_pass(lath_dataset *d);

/* open.c */
void lath_dataset_count_rows(lath_dataset *d);
void lath_dataset_close(lath_source *source);

#endif
