#include "query/profile.h"

#include "query/observer.h"
#include "query/subject.h"
#include <pthread.h>

/* A narrow table has a shard of each column for each worker. In a wide one they share shards, and are seldom
 * at the same column, so memory does not grow with columns times workers. */
enum { MAX_SHARDS_IN_ALL = 128 };

typedef struct profile_worker {
    lath_query_scratch scratch;
    lath_subject_scratch subject_scratch;
    lath_buffer heights;
    uint64_t piece_rows, rows;
    uint8_t own_lines[LATH_PADDING];
} profile_worker;

/* All that it points to lies in its arena. */
typedef struct profiler {
    lath_sink sink;
    const lath_field *schema;
    lath_crew *crew;
    size_t count, shards, worker_count;
    lath_subject *subjects;
    lath_observer *observers;
    lath_profile *profiles;
    pthread_mutex_t *locks; /* by shard, then subject */
    profile_worker *workers;
    lath_arena arena;
} profiler;

static lath_status observe(profiler *self, size_t index, size_t worker, const lath_batch *batch,
                           lath_error *err) {
    profile_worker *own = &self->workers[worker];
    lath_column column;
    LATH_TRY(lath_subject_read(&self->subjects[index], batch, &own->subject_scratch, &column, err));
    size_t shard = worker % self->shards;
    pthread_mutex_t *lock = &self->locks[shard * self->count + index];
    pthread_mutex_lock(lock);
    lath_status status =
        lath_observer_add(&self->observers[index], shard, &column, own->heights.data, &own->scratch, err);
    pthread_mutex_unlock(lock);
    return status;
}

static lath_status append(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    profiler *self = (profiler *)sink;
    profile_worker *own = &self->workers[turn.worker];
    LATH_TRY(lath_buffer_reserve(&own->heights, batch->rows, err));
    lath_sample_heights(turn.piece, own->piece_rows, batch->rows, own->heights.data);
    own->piece_rows += batch->rows;
    own->rows += batch->rows;
    size_t first = self->count * turn.worker / self->worker_count;
    for (size_t i = 0; i < self->count; i++)
        LATH_TRY(observe(self, (first + i) % self->count, turn.worker, batch, err));
    return LATH_OK;
}

static lath_status seal(lath_sink *sink, lath_turn turn, lath_error *err) {
    (void)err;
    ((profiler *)sink)->workers[turn.worker].piece_rows = 0;
    return LATH_OK;
}

static lath_status finish_subject(void *context, size_t index, size_t worker, lath_error *err) {
    profiler *self = context;
    return lath_observer_finish(&self->observers[index], &self->workers[worker].scratch,
                                &self->profiles[index], err);
}

static lath_status finish(lath_sink *sink, lath_error *err) {
    profiler *self = (profiler *)sink;
    return lath_crew_share(self->crew, 0, self->count, finish_subject, self, err);
}

static void close_sink(lath_sink *sink) {
    profiler *self = (profiler *)sink;
    for (size_t i = 0; self->observers && i < self->count; i++) lath_observer_free(&self->observers[i]);
    for (size_t i = 0; self->locks && i < self->count * self->shards; i++)
        pthread_mutex_destroy(&self->locks[i]);
    for (size_t w = 0; self->workers && w < self->worker_count; w++) {
        profile_worker *own = &self->workers[w];
        lath_query_scratch_free(&own->scratch);
        lath_buffer_free(&own->subject_scratch.validity);
        lath_buffer_free(&own->subject_scratch.lengths);
        lath_buffer_free(&own->heights);
    }
    lath_arena_free(&self->arena);
    lath_free(self);
}

static lath_status plan(profiler *self, lath_error *err) {
    lath_arena *arena = &self->arena;
    LATH_TRY(lath_subjects_list(self->schema, arena, &self->subjects, &self->count, err));
    self->shards = LATH_MIN(MAX_SHARDS_IN_ALL / (self->count + 1) + 1, self->worker_count);
    self->locks = lath_arena_alloc(arena, self->count * self->shards, sizeof(pthread_mutex_t));
    for (size_t i = 0; self->locks && i < self->count * self->shards; i++)
        pthread_mutex_init(&self->locks[i], NULL);
    self->observers = lath_arena_alloc(arena, self->count, sizeof *self->observers);
    self->profiles = lath_arena_alloc(arena, self->count, sizeof *self->profiles);
    self->workers = lath_arena_alloc(arena, self->worker_count, sizeof *self->workers);
    unsigned *forms = lath_arena_alloc(arena, self->schema->child_count, sizeof *forms);
    if (!self->locks || !self->observers || !self->profiles || !self->workers || !forms)
        return lath_fail_memory(err);
    for (size_t i = 0; i < self->schema->child_count; i++) forms[i] = LATH_ORDERED_FORMS;
    self->sink.forms = forms;
    for (size_t i = 0; i < self->count; i++)
        LATH_TRY(lath_observer_init(&self->observers[i], &self->subjects[i].field, self->count, self->shards,
                                    err));
    return LATH_OK;
}

lath_status lath_profile_open(const lath_field *schema, lath_crew *crew, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = append, .seal = seal, .finish = finish, .close = close_sink};
    *out = NULL;
    profiler *self = lath_alloc(1, sizeof *self);
    if (!self) return lath_fail_memory(err);
    *self = (profiler){
        .sink = {.ops = &ops, .shows_cuts = true}, /* the sample goes by a row's place in its piece */
        .schema = schema,
        .crew = crew,
        .worker_count = lath_crew_workers(crew)};
    lath_status status = plan(self, err);
    if (status == LATH_OK) *out = &self->sink;
    else close_sink(&self->sink);
    return status;
}

lath_profiles lath_profile_result(const lath_sink *sink) {
    const profiler *self = (const profiler *)sink;
    lath_profiles result = {
        .items = self->profiles, .count = self->count, .columns = self->schema->child_count};
    for (size_t w = 0; w < self->worker_count; w++) result.rows += self->workers[w].rows;
    return result;
}
