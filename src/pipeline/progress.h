/* Tells a job's progress callback how far the crew has come, and lets it cancel the job. */
#ifndef LATH_PIPELINE_PROGRESS_H
#define LATH_PIPELINE_PROGRESS_H

#include "pipeline/job.h"
#include <pthread.h>

typedef struct lath_meter {
    const lath_job *job;
    pthread_mutex_t lock; /* held during the callback */
    lath_progress progress;
    uint64_t input_bytes; /* 0 unless every input is a regular file */
    bool cancelled;
} lath_meter;

#define LATH_METER(of_job) ((lath_meter){.job = (of_job), .lock = PTHREAD_MUTEX_INITIALIZER})

/* The meter must outlive the crew's work and the output's writes. `output` may be NULL. */
void lath_meter_attach(lath_meter *meter, lath_crew *crew, lath_output *output);

#endif
