#include "pipeline/dataset/handover.h"

#include "csv/relay.h"
#include "pipeline/dataset/state.h"

size_t lath_dataset_file_count(const lath_source *source) {
    return ((const lath_dataset *)source)->member_count;
}

uint64_t lath_dataset_file_size(const lath_source *source, size_t file) {
    return ((const lath_dataset *)source)->members[file].stored_size;
}

void lath_dataset_hook(lath_source *source, lath_file_hook hook) { ((lath_dataset *)source)->hook = hook; }

void lath_dataset_save(const lath_source *source, size_t first, size_t end, lath_wire_out *out) {
    const lath_dataset *d = (const lath_dataset *)source;
    lath_wire_put_number(out, d->member_count);
    lath_wire_out opened = {0};
    for (size_t i = 0; i < d->member_count; i++)
        lath_wire_put(&opened, &(uint8_t){(i >= first && i < end) || d->members[i].shape->first_member == i},
                      1);
    lath_wire_put_block(out, opened.bytes.data, opened.bytes.size);
    out->failed |= opened.failed;
    lath_buffer_free(&opened.bytes);

    lath_wire_put_number(out, d->joint_count * d->pool.family_count);
    for (size_t j = 0; j < d->joint_count; j++) {
        lath_wire_put_number(out, d->joints[j].is_final);
        for (size_t f = 0; f < d->pool.family_count; f++)
            lath_csv_column_save(&d->pool.families[f].columns[j], out);
    }
    for (const lath_member *member = d->members + first; member < d->members + end; member++) {
        lath_wire_put_number(out, (uint64_t)member->rows);
        if (member->shape->is_csv) lath_csv_cuts_save(&member->csv.table, &member->csv.progress, out);
    }
}

lath_dataset_subset lath_dataset_load_subset(lath_wire_in *in, size_t first, size_t end) {
    lath_dataset_subset subset = {.first = first, .end = end};
    size_t count = lath_wire_get_number(in, SIZE_MAX);
    subset.is_opened = lath_wire_get_items(in, 1, count, &subset.member_count);
    lath_wire_require(in, count == subset.member_count && first < end && end <= count);
    for (size_t i = first; i < end && !in->failed; i++) lath_wire_require(in, subset.is_opened[i]);
    return subset;
}

lath_status lath_dataset_load(lath_source *source, lath_wire_in *in, lath_error *err) {
    lath_dataset *d = (lath_dataset *)source;
    lath_wire_require(in, d->member_count == d->options.subset->member_count &&
                              lath_wire_get_number(in, SIZE_MAX) == d->joint_count * d->pool.family_count);
    LATH_TRY(lath_wire_read(in, err));
    for (size_t j = 0; j < d->joint_count; j++) {
        d->joints[j].is_final = lath_wire_get_number(in, true);
        for (size_t f = 0; f < d->pool.family_count; f++)
            LATH_TRY(lath_csv_column_load(&d->pool.families[f].columns[j], in, &d->arena, err));
    }
    for (lath_member *m = d->members + lath_first_read(d); m < d->members + lath_end_of_read(d); m++) {
        m->rows = (int64_t)lath_wire_get_number(in, UINT64_MAX);
        if (m->shape->is_csv) LATH_TRY(lath_csv_cuts_load(&m->csv.table, &m->csv.progress, in, err));
    }
    source->row_count = -1;
    LATH_TRY(lath_wire_read(in, err));
    return lath_dataset_join_types(d, err);
}
