/* The first look at each file. Workers open the files; their shapes are recorded in order. */
#include "column/widen.h"
#include "csv/open.h"
#include "pipeline/dataset/state.h"
#include "pipeline/sniff.h"

enum { FILES_PER_PIECE = 8 };

/* What a file showed, until it is recorded. A CSV file's columns wait in its member's table. */
typedef struct sighting {
    lath_buffer signature;
    lath_field schema; /* of Parquet */
    bool *is_empty;
    bool is_csv;
} sighting;

typedef struct probe_slot {
    sighting sightings[FILES_PER_PIECE];
    lath_held_notes notes;
    lath_arena arena;
} probe_slot;

typedef struct prober {
    lath_dataset *dataset;
    probe_slot *slots;
} prober;

static bool has_no_values(const lath_dataset *d, const lath_source *source, size_t column) {
    return !d->options.job->no_pruning && lath_parquet_column_is_empty(source, column);
}

static lath_status sign_bytes(lath_bytes bytes, lath_buffer *out, lath_error *err) {
    LATH_TRY(lath_buffer_append(out, &bytes.size, sizeof bytes.size, err));
    return bytes.size ? lath_buffer_append(out, bytes.data, bytes.size, err) : LATH_OK;
}

static lath_status sign_field(const lath_field *field, lath_buffer *out, lath_error *err) {
    const lath_type *type = &field->type;
    int32_t facts[] = {(int32_t)type->id,
                       (int32_t)type->unit,
                       type->precision,
                       type->scale,
                       type->fixed_size,
                       field->nullable,
                       (int32_t)field->child_count,
                       (int32_t)field->metadata_count};
    const char *zone = type->time_zone ? type->time_zone : "";
    LATH_TRY(lath_buffer_append(out, facts, sizeof facts, err));
    LATH_TRY(sign_bytes(lath_bytes_of(field->name), out, err));
    LATH_TRY(sign_bytes(lath_bytes_of(zone), out, err));
    for (size_t i = 0; i < field->metadata_count; i++) {
        LATH_TRY(sign_bytes(field->metadata[i].key, out, err));
        LATH_TRY(sign_bytes(field->metadata[i].value, out, err));
    }
    for (size_t i = 0; i < field->child_count; i++) LATH_TRY(sign_field(&field->children[i], out, err));
    return LATH_OK;
}

lath_status lath_parquet_signature(const lath_dataset *d, const lath_source *source, lath_buffer *out,
                                   lath_error *err) {
    out->size = 0;
    LATH_TRY(lath_buffer_append(out, "P", 1, err));
    for (size_t i = 0; i < source->schema->child_count; i++) {
        LATH_TRY(sign_field(&source->schema->children[i], out, err));
        LATH_TRY(lath_buffer_append(out, &(bool){has_no_values(d, source, i)}, sizeof(bool), err));
    }
    return LATH_OK;
}

static lath_status copy_parquet_schema(const lath_dataset *d, const lath_source *source, lath_arena *arena,
                                       sighting *seen, lath_error *err) {
    lath_field root = *source->schema;
    root.metadata_count = 0; /* it describes one file */
    seen->is_empty = lath_arena_alloc(arena, root.child_count, sizeof(bool));
    if (!seen->is_empty) return lath_fail_memory(err);
    for (size_t i = 0; i < root.child_count; i++) seen->is_empty[i] = has_no_values(d, source, i);
    LATH_TRY(lath_field_copy(&root, arena, &seen->schema, err));
    return lath_parquet_signature(d, source, &seen->signature, err);
}

static lath_status probe_parquet(const lath_dataset *d, lath_member *member, lath_input *input,
                                 lath_arena *arena, sighting *seen, lath_error *err) {
    enum { PIECE_ROWS = 128 << 10, PIECE_BYTES = 4 << 20 };
    lath_source *source = NULL;
    LATH_TRY(lath_parquet_open(input, &d->options.parquet, &source, err));
    uint64_t size = 0;
    lath_input_size(input, &size);
    member->rows = source->row_count;
    member->share = LATH_MAX((float)member->rows / PIECE_ROWS, (float)size / PIECE_BYTES);
    lath_status status = copy_parquet_schema(d, source, arena, seen, err);
    source->ops->close(source);
    return status;
}

static lath_status sign_csv(const lath_dataset *d, const lath_member *member, lath_buffer *out,
                            lath_error *err) {
    const lath_csv_table *table = &member->csv.table;
    bool is_apart = lath_dataset_is_described(d) && !table->is_sampled_whole;
    size_t facts[] = {'C', table->layout.columns ? table->columns->rules.delimiter : 0, table->named_columns,
                      is_apart ? (size_t)(member - d->members) : SIZE_MAX};
    out->size = 0;
    LATH_TRY(lath_buffer_append(out, facts, sizeof facts, err));
    for (size_t i = 0; i < table->layout.columns; i++) {
        const lath_csv_reading *reading = &table->columns[i].evidence.reading;
        lath_field field = {.name = table->layout.names[i]};
        if (lath_dataset_is_described(d) && reading->verdict != LATH_NO_VALUES) field.type = reading->type;
        LATH_TRY(sign_field(&field, out, err));
    }
    return LATH_OK;
}

/* Only a piece's commit can hand over rejected rows, so a file that may have some gets pieces of its own. */
static float share_of_csv(const lath_member *member, const lath_input *input) {
    enum { USUAL_RATIO = 6 };
    const lath_csv_table *table = &member->csv.table;
    uint64_t size = table->sampled_rows * table->row_bytes;
    if (!table->is_sampled_whole) {
        if (member->pipe || table->options.rejects.callback) return 1;
        if (!lath_input_size(input, &size)) size = member->stored_size * USUAL_RATIO;
    }
    return (float)size / (float)lath_csv_piece_bytes(table);
}

static lath_status probe_csv(const lath_dataset *d, lath_member *member, lath_input *input,
                             lath_held_notes *notes, sighting *seen, lath_error *err) {
    lath_csv_table *table = &member->csv.table;
    lath_csv_options options = d->options.csv;
    options.notes = lath_notes_holder(notes);
    options.is_one_of_several = true;
    LATH_TRY(lath_csv_table_open(table, input, &options, err));
    member->rows = table->is_sampled_whole ? (int64_t)table->sampled_rows : -1;
    member->share = share_of_csv(member, input);
    return sign_csv(d, member, &seen->signature, err);
}

static lath_status probe_member(const lath_dataset *d, lath_member *member, probe_slot *slot, sighting *seen,
                                lath_error *err) {
    lath_input *input = NULL;
    bool is_parquet = false;
    LATH_TRY(lath_sniff_open(member->file, d->options.job, &input, &is_parquet, err));
    if (!lath_input_stored_size(input, &member->stored_size)) member->pipe = input;
    member->stamp = lath_input_stamp(input);
    seen->is_csv = !is_parquet;
    lath_status status = is_parquet ? probe_parquet(d, member, input, &slot->arena, seen, err)
                                    : probe_csv(d, member, input, &slot->notes, seen, err);
    status = lath_input_confirm(input, status, err);
    if (!member->pipe) lath_input_close(input);
    return status;
}

static size_t files_in(const lath_dataset *d, size_t piece) {
    return LATH_MIN(d->member_count - piece * FILES_PER_PIECE, (size_t)FILES_PER_PIECE);
}

static bool is_opened(const lath_dataset *d, size_t member) {
    const lath_dataset_subset *subset = d->options.subset;
    return !subset || (member < subset->member_count && subset->is_opened[member]);
}

static lath_status probe_piece(void *context, lath_turn turn, lath_error *err) {
    prober *p = context;
    probe_slot *slot = &p->slots[turn.slot];
    lath_member *members = p->dataset->members + turn.piece * FILES_PER_PIECE;
    lath_arena_free(&slot->arena);
    for (size_t i = 0; i < files_in(p->dataset, turn.piece); i++)
        if (is_opened(p->dataset, turn.piece * FILES_PER_PIECE + i))
            LATH_TRY(probe_member(p->dataset, &members[i], slot, &slot->sightings[i], err));
    return LATH_OK;
}

static lath_status fill_csv_shape(lath_shape *shape, const lath_csv_table *table, lath_arena *arena,
                                  lath_error *err) {
    size_t count = table->layout.columns;
    lath_field *fields = lath_arena_alloc(arena, count, sizeof *fields);
    shape->schema = (lath_field){.name = "", .children = fields, .child_count = count};
    shape->names = (const char **)lath_arena_alloc(arena, count, sizeof *shape->names);
    shape->columns = lath_arena_alloc(arena, count, sizeof *shape->columns);
    shape->deciders = lath_arena_alloc(arena, count, sizeof *shape->deciders);
    shape->named_columns = LATH_MAX(table->named_columns, 1);
    if (!fields || !shape->names || !shape->columns || !shape->deciders) return lath_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const char *name = table->layout.names[i];
        if (!(fields[i].name = shape->names[i] = lath_arena_text(arena, name, strlen(name))))
            return lath_fail_memory(err);
    }
    return LATH_OK;
}

static lath_status add_shape(lath_dataset *d, size_t member, const sighting *seen, lath_error *err) {
    lath_shape *shape = lath_arena_alloc(&d->arena, 1, sizeof *shape);
    const char *signature = lath_arena_text(&d->arena, seen->signature.data, seen->signature.size);
    if (!shape || !signature) return lath_fail_memory(err);
    *shape = (lath_shape){.index = lath_shape_count(d),
                          .signature = {(const uint8_t *)signature, seen->signature.size},
                          .first_member = member,
                          .is_csv = seen->is_csv};
    LATH_TRY(lath_buffer_append(&d->shapes, (const void *)&shape, sizeof(lath_shape *), err));
    if (seen->is_csv) return fill_csv_shape(shape, &d->members[member].csv.table, &d->arena, err);
    shape->named_columns = seen->schema.child_count;
    shape->is_empty = (bool *)lath_arena_text(&d->arena, seen->is_empty, seen->schema.child_count);
    if (!shape->is_empty) return lath_fail_memory(err);
    return lath_field_copy(&seen->schema, &d->arena, &shape->schema, err);
}

static lath_status record(lath_dataset *d, size_t index, const sighting *seen, lath_error *err) {
    if (!is_opened(d, index)) return LATH_OK;
    lath_member *member = &d->members[index];
    lath_span whole = {0, (uint32_t)seen->signature.size};
    uint32_t id[1 + LATH_PADDING / sizeof(uint32_t)];
    const lath_span spans[1 + LATH_PADDING / sizeof(lath_span)] = {whole};
    LATH_TRY(lath_key_table_add_text(&d->signatures, spans, seen->signature.data, 1, id, NULL, err));
    if (*id == lath_shape_count(d)) LATH_TRY(add_shape(d, index, seen, err));
    lath_shape *shape = member->shape = lath_shape_at(d, *id);
    shape->member_count++;
    if (!shape->is_csv) return LATH_OK;

    lath_csv_table *table = &member->csv.table;
    shape->has_unsampled_rows |= !table->is_sampled_whole;
    for (size_t i = 0; i < table->layout.columns; i++)
        lath_csv_gather(&shape->columns[i], &shape->deciders[i], &table->columns[i], index);
    lath_csv_table_free(table);
    table->columns = NULL;
    table->layout.names = shape->names;
    return LATH_OK;
}

static lath_status record_piece(void *context, lath_turn turn, bool *last, lath_error *err) {
    prober *p = context;
    probe_slot *slot = &p->slots[turn.slot];
    *last = false;
    for (size_t i = 0; i < files_in(p->dataset, turn.piece); i++)
        LATH_TRY(record(p->dataset, turn.piece * FILES_PER_PIECE + i, &slot->sightings[i], err));
    return lath_digest_add(&p->dataset->digest, &slot->notes, err);
}

lath_status lath_dataset_probe(lath_dataset *d, lath_crew *crew, lath_error *err) {
    prober p = {d, lath_alloc(lath_crew_slots(crew), sizeof *p.slots)};
    if (!p.slots) return lath_fail_memory(err);
    lath_ordered_work work = {.pieces = (d->member_count + FILES_PER_PIECE - 1) / FILES_PER_PIECE,
                              .context = &p,
                              .work = probe_piece,
                              .commit = record_piece};
    lath_status status = lath_crew_run_ordered(crew, &work, err);
    for (probe_slot *slot = p.slots; slot < p.slots + lath_crew_slots(crew); slot++) {
        for (size_t i = 0; i < FILES_PER_PIECE; i++) lath_buffer_free(&slot->sightings[i].signature);
        lath_buffer_free(&slot->notes.texts);
        lath_arena_free(&slot->arena);
    }
    lath_free(p.slots);
    return status;
}
