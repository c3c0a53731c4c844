/* meta: a Parquet footer as tables. People get a few narrow ones, and programs one. */
#include "parquet/arrow_schema.h"
#include "pipeline/commands.h"
#include "pipeline/meta_cells.h"
#include "pipeline/sniff.h"
#include <inttypes.h>
#include <stdio.h>

enum { WHOLE_TABLE_WIDTH = 76 };

typedef struct meta {
    lath_run *run;
    lath_input *input;
    lath_pq_footer footer;
    lath_columns columns;
    lath_meta_row *rows; /* for each leaf, in the row groups at hand */
    lath_field fields[LATH_MAX_REPORT_COLUMNS];
    lath_report report;
    lath_meta_scratch scratch;
} meta;

typedef struct cell_list {
    size_t count;
    lath_meta_cell cells[LATH_MAX_REPORT_COLUMNS];
} cell_list;

static const cell_list tables_for_people[] = {
    {4, {LATH_META_COLUMN, LATH_META_BRIEF_PHYSICAL, LATH_META_LOGICAL, LATH_META_BRIEF_ENCODINGS}},
    {5, {LATH_META_COLUMN, LATH_META_NULLS, LATH_META_MARKED_MIN, LATH_META_MARKED_MAX, LATH_META_INDEXES}},
    {6,
     {LATH_META_COLUMN, LATH_META_CODEC, LATH_META_BYTES, LATH_META_UNCOMPRESSED, LATH_META_PERCENT,
      LATH_META_BAR}},
};

static lath_status print(meta *m, const char *text, lath_error *err) {
    return lath_output_write(m->run->destination.output, text, strlen(text), err);
}

static lath_status open_table(meta *m, const lath_field *fields, size_t count, lath_error *err) {
    lath_report_close(&m->report);
    m->report = (lath_report){0};
    return lath_report_open(&m->report, &m->run->destination, fields, count, err);
}

/* The file */

static lath_status put_fact(meta *m, const char *name, lath_bytes key, lath_bytes value, lath_error *err) {
    lath_buffer *text = &m->scratch.text;
    text->size = 0;
    LATH_TRY(lath_buffer_append(text, name, strlen(name), err));
    LATH_TRY(lath_meta_append_text(text, key, err));
    LATH_TRY(lath_report_bytes(&m->report, text->data, text->size, err));
    text->size = 0;
    LATH_TRY(lath_meta_append_text(text, value, err));
    return lath_report_bytes(&m->report, value.data ? text->data : NULL, text->size, err);
}

static lath_status put_count(meta *m, const char *name, uint64_t count, lath_error *err) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, count);
    LATH_TRY(lath_report_text(&m->report, name, err));
    return lath_report_text(&m->report, digits, err);
}

static lath_status write_facts(meta *m, lath_error *err) {
    static const lath_field fields[] = {
        {.name = "fact", .type = {.id = LATH_TYPE_STRING}},
        {.name = "value", .type = {.id = LATH_TYPE_STRING}, .nullable = true}};
    const lath_pq_file_metadata *file = &m->footer.metadata;
    uint64_t size = 0;
    lath_input_size(m->input, &size);
    LATH_TRY(open_table(m, fields, LATH_COUNT_OF(fields), err));
    LATH_TRY(put_fact(m, "writer", (lath_bytes){0}, file->created_by, err));
    LATH_TRY(put_count(m, "rows", (uint64_t)m->footer.rows, err));
    LATH_TRY(put_count(m, "row_groups", file->row_groups_count, err));
    LATH_TRY(put_count(m, "columns", m->footer.schema.leaf_count, err));
    LATH_TRY(put_count(m, "bytes", size, err));
    LATH_TRY(put_count(m, "footer_bytes", size - m->footer.offset, err));
    for (size_t i = 0; i < file->key_value_metadata_count; i++)
        LATH_TRY(
            put_fact(m, "key:", file->key_value_metadata[i].key, file->key_value_metadata[i].value, err));
    return lath_report_finish(&m->report, err);
}

/* The columns */

static void describe_groups(meta *m, size_t first, size_t end) {
    const lath_pq_schema *schema = &m->footer.schema;
    double total = 0, most = 1;
    for (size_t i = 0; i < schema->leaf_count; i++) {
        m->rows[i] =
            (lath_meta_row){&schema->leaves[i], first, .about = lath_pq_describe(&m->footer, i, first, end)};
        total += (double)m->rows[i].about.stored_bytes;
        most = LATH_MAX(most, (double)m->rows[i].about.stored_bytes);
    }
    for (size_t i = 0; i < schema->leaf_count; i++) {
        m->rows[i].total_bytes = LATH_MAX(total, 1);
        m->rows[i].most_bytes = most;
    }
}

static lath_status open_columns(meta *m, const cell_list *list, lath_error *err) {
    for (size_t i = 0; i < list->count; i++) m->fields[i] = lath_meta_fields[list->cells[i]];
    return open_table(m, m->fields, list->count, err);
}

static lath_status put_columns(meta *m, const cell_list *list, lath_error *err) {
    for (size_t i = 0; i < m->columns.count; i++) {
        const lath_pq_node *node = &m->footer.schema.root->children[m->columns.positions[i]];
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->leaf_count; leaf++)
            for (size_t cell = 0; cell < list->count; cell++)
                LATH_TRY(lath_meta_put_cell(&m->report, list->cells[cell], &m->rows[leaf], &m->scratch, err));
    }
    return LATH_OK;
}

/* The columns are described once for each part: a row group, or else the whole file. */
static size_t part_count(const meta *m) {
    return m->run->job->by_row_group ? m->footer.metadata.row_groups_count : 1;
}

static void describe_part(meta *m, size_t part) {
    describe_groups(m, part, m->run->job->by_row_group ? part + 1 : m->footer.metadata.row_groups_count);
}

static lath_status write_for_programs(meta *m, lath_error *err) {
    cell_list list = {0};
    lath_meta_cell cell = m->run->job->by_row_group ? LATH_META_ROW_GROUP : LATH_META_COLUMN;
    for (; cell <= LATH_META_BLOOM_FILTER; cell++) list.cells[list.count++] = cell;
    LATH_TRY(open_columns(m, &list, err));
    for (size_t part = 0; part < part_count(m); part++) {
        describe_part(m, part);
        LATH_TRY(put_columns(m, &list, err));
    }
    return lath_report_finish(&m->report, err);
}

static lath_status print_group_heading(meta *m, size_t group, lath_error *err) {
    char heading[80];
    int64_t rows = m->footer.metadata.row_groups[group].num_rows;
    (void)snprintf(heading, sizeof heading, "\nRow group %zu: %" PRId64 " row%s\n", group, rows,
                   rows == 1 ? "" : "s");
    return print(m, heading, err);
}

/* A narrow terminal gets the cells two at a time, each pair beside the first. */
static lath_status write_table(meta *m, const cell_list *whole, lath_error *err) {
    size_t width = m->run->destination.output ? lath_output_terminal_width(m->run->destination.output) : 0;
    size_t step = width && width < WHOLE_TABLE_WIDTH ? 2 : whole->count;
    for (size_t next = 1; next < whole->count;) {
        cell_list list = {1, {whole->cells[0]}};
        while (list.count <= step && next < whole->count) list.cells[list.count++] = whole->cells[next++];
        LATH_TRY(print(m, "\n", err));
        LATH_TRY(open_columns(m, &list, err));
        LATH_TRY(put_columns(m, &list, err));
        LATH_TRY(lath_report_finish(&m->report, err));
    }
    return LATH_OK;
}

static lath_status write_for_people(meta *m, lath_error *err) {
    LATH_TRY(write_facts(m, err));
    for (size_t part = 0; part < part_count(m); part++) {
        describe_part(m, part);
        if (m->run->job->by_row_group) LATH_TRY(print_group_heading(m, part, err));
        for (size_t i = 0; i < LATH_COUNT_OF(tables_for_people); i++)
            LATH_TRY(write_table(m, &tables_for_people[i], err));
    }
    return LATH_OK;
}

static lath_status read_footer(meta *m, lath_listed file, lath_error *err) {
    bool is_parquet = false;
    LATH_TRY(lath_sniff_open(file, m->run->job, &m->input, &is_parquet, err));
    if (!is_parquet)
        return lath_fail(err, LATH_CORRUPT, "%s is not Parquet\n  lath schema and lath stats describe CSV",
                         lath_input_name(m->input));
    LATH_TRY(lath_pq_footer_read(m->input, &m->footer, err));
    const lath_pq_schema *schema = &m->footer.schema;
    for (size_t i = 0; i < schema->leaf_count; i++) /* nanoseconds cannot hold every year */
        if (schema->leaves[i].physical == LATH_PQ_INT96)
            schema->leaves[i].node->field->type.unit = LATH_MICROSECONDS;
    return lath_arrow_schema_apply(schema, &m->footer.arena, err);
}

static lath_status describe_file(meta *m, lath_error *err) {
    lath_run *run = m->run;
    const lath_job *job = run->job;
    if (job->only_facts && (job->by_row_group || job->columns))
        return lath_fail(err, LATH_USAGE, "--facts takes neither --row-groups nor --columns");
    LATH_TRY(read_footer(m, lath_job_input(job, 0), err));
    LATH_TRY(lath_columns_choose(m->footer.schema.root->field, job->columns, &run->arena, &m->columns, err));
    m->rows = lath_arena_alloc(&run->arena, m->footer.schema.leaf_count, sizeof *m->rows);
    if (!m->rows) return lath_fail_memory(err);
    run->destination.is_description = true;
    run->destination.fits_description = !job->only_facts;
    if (job->only_facts) return write_facts(m, err);
    return run->destination.format == LATH_FORMAT_TABLE ? write_for_people(m, err)
                                                        : write_for_programs(m, err);
}

lath_status lath_run_meta(lath_run *run, lath_error *err) {
    meta m = {.run = run};
    lath_status status = describe_file(&m, err);
    status = lath_input_confirm(m.input, status, err);
    lath_report_close(&m.report);
    lath_buffer_free(&m.scratch.text);
    lath_formatter_free(&m.scratch.formatter);
    lath_pq_footer_free(&m.footer);
    lath_input_close(m.input);
    return status;
}
