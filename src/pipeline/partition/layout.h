/* Which columns name the folders and which go into the files, and what the folders are called. */
#ifndef LATH_PIPELINE_PARTITION_LAYOUT_H
#define LATH_PIPELINE_PARTITION_LAYOUT_H

#include "column/key_table.h"

typedef struct lath_partition_layout {
    const lath_field *whole;
    size_t *keys, key_count; /* positions in `whole` */
    lath_field stored;       /* the other columns */
    size_t *stored_positions;
    bool *marks_text; /* for each key: its values are text that would be read as another type */
    bool is_share;    /* others see other values, so a folder's name may depend only on its own */
} lath_partition_layout;

lath_status lath_partition_layout_make(const lath_field *schema, const char *keys, lath_arena *arena,
                                       lath_partition_layout *out, lath_error *err);

/* A partition's label is its values, escaped, each followed by a slash. `text` of NULL is a null. */
lath_status lath_partition_label_add(lath_buffer *label, const lath_field *key, const lath_bytes *text,
                                     lath_error *err);

/* Given every label, makes sure that the keys will be read back as they are. */
lath_status lath_partition_layout_settle(lath_partition_layout *layout, const lath_column *labels,
                                         lath_error *err);

/* Replaces `out` by the folders of a label, as lath_folder_add() takes them. */
lath_status lath_partition_path(const lath_partition_layout *layout, lath_bytes label, lath_buffer *out,
                                lath_error *err);

#endif
