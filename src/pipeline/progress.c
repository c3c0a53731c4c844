#include "pipeline/progress.h"

#include "base/file.h"
#include "base/path.h"
#include <sys/stat.h>
#include <unistd.h>

static uint64_t size_of_inputs(const lath_job *job) {
    uint64_t total = 0;
    for (size_t i = 0; !job->producer.open && i < lath_job_input_count(job); i++) {
        lath_listed input = lath_job_input(job, i);
        if (input.supply && input.supply->fd < 0) {
            total += input.supply->size;
            continue;
        }
        struct stat file;
        int failed = input.supply                        ? fstat(input.supply->fd, &file)
                     : lath_path_is_standard(input.path) ? fstat(STDIN_FILENO, &file)
                                                         : stat(input.path, &file);
        if (failed || !S_ISREG(file.st_mode)) return 0;
        total += (uint64_t)file.st_size;
    }
    return total;
}

/* A compressed file has an unknown number of pieces, but a known size. */
static void advance(lath_meter *meter, size_t done, size_t pieces) {
    lath_progress *progress = &meter->progress;
    if (!done) {
        progress->bytes_read = 0;
        if (!progress->pass++ && pieces == SIZE_MAX) meter->input_bytes = size_of_inputs(meter->job);
    }
    if (pieces != SIZE_MAX) progress->fraction = (double)done / (double)pieces;
    else if (!meter->input_bytes) progress->fraction = -1;
    else progress->fraction = LATH_MIN((double)progress->bytes_read / (double)meter->input_bytes, 1);
}

static lath_status watch_crew(void *context, size_t done, size_t pieces, lath_error *err) {
    lath_meter *meter = context;
    const lath_job *job = meter->job;
    pthread_mutex_lock(&meter->lock);
    if (pieces) advance(meter, done, pieces);
    meter->progress.bytes_read += lath_file_take_bytes_read();
    bool cancelled = meter->cancelled || !job->on_progress(job->progress_context, &meter->progress);
    meter->cancelled = cancelled;
    pthread_mutex_unlock(&meter->lock);
    return cancelled ? lath_fail(err, LATH_CANCELLED, "cancelled") : LATH_OK;
}

static lath_status watch_output(void *context, lath_error *err) {
    lath_meter *meter = context;
    pthread_mutex_lock(&meter->lock);
    meter->progress.is_printing = true;
    pthread_mutex_unlock(&meter->lock);
    return watch_crew(meter, 0, 0, err);
}

void lath_meter_attach(lath_meter *meter, lath_crew *crew, lath_output *output) {
    if (!meter->job->on_progress) return;
    lath_file_take_bytes_read(); /* those of this thread's earlier jobs */
    lath_crew_watch(crew, watch_crew, meter);
    if (output) lath_output_before_printing(output, watch_output, meter);
}
