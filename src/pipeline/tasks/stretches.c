#include "pipeline/tasks/stretches.h"

#include "pipeline/dataset/handover.h"

size_t lath_origin_file_count(const lath_origin *origin) {
    return origin->is_dataset ? lath_dataset_file_count(origin->source) : 1;
}

void lath_origin_hook(const lath_origin *origin, lath_file_hook hook) {
    if (origin->is_dataset) lath_dataset_hook(origin->source, hook);
    else hook.call(hook.context, 0, origin->is_csv, origin->source);
}

static uint64_t size_of(const lath_origin *origin, size_t file) {
    if (origin->is_dataset) return lath_dataset_file_size(origin->source, file);
    uint64_t size = 0;
    lath_input_stored_size(origin->input, &size);
    return size;
}

static uint64_t divide_up(uint64_t size, uint64_t by) { return size ? (size - 1) / by + 1 : 1; }

/* Each task costs milliseconds, so they are few, and the same number for each worker. */
static uint64_t choose_task_bytes(const lath_origin *origin, const lath_scheduler *scheduler) {
    enum { LEAST = 16 << 20, MOST = 1 << 30, LEAST_PER_WORKER = 2 };
    if (scheduler->task_bytes) return scheduler->task_bytes;
    uint64_t total = 0;
    for (size_t file = 0; file < lath_origin_file_count(origin); file++) total += size_of(origin, file);
    uint64_t per_worker = divide_up(total, LATH_MAX(scheduler->workers, 1));
    return LATH_MAX(divide_up(per_worker, LATH_MAX(divide_up(per_worker, MOST), LEAST_PER_WORKER)), LEAST);
}

lath_status lath_stretches_plan(const lath_origin *origin, const lath_scheduler *scheduler, lath_buffer *out,
                                lath_error *err) {
    uint64_t task_bytes = choose_task_bytes(origin, scheduler);
    size_t count = lath_origin_file_count(origin);
    for (lath_stretch next = {0}; next.end_file < count;) {
        next.first_file = next.end_file++;
        uint64_t size = size_of(origin, next.first_file);
        while (next.end_file < count && size + size_of(origin, next.end_file) <= task_bytes)
            size += size_of(origin, next.end_file++);
        next.part = (lath_part){0, (size_t)divide_up(size, task_bytes)};
        for (; next.part.index < next.part.count; next.part.index++)
            LATH_TRY(lath_buffer_append(out, &next, sizeof next, err));
    }
    return LATH_OK;
}
