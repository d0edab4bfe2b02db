#include "store/scribe.h"

#include "base/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* A lone row is written at once. Rows that follow it closely share a write. */
enum { PAUSE_NANOSECONDS = 200000000, BLOCK_BYTES = 1 << 20, BACKLOG_BYTES = 16 << 20 };

struct Scribe {
    RowForm form;
    Appender *appender; /* for whoever set is_writing, like `spare` */
    Draft spare;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t work, done;
    Draft draft;
    RecordPlace end;
    bool is_idle, is_writing, is_closing;
    atomic_bool has_failed;
    forage_error error;
};

/* Call with the mutex held, which it gives up while it writes. */
static void write_draft(Scribe *scribe) {
    while (scribe->is_writing) pthread_cond_wait(&scribe->done, &scribe->mutex);
    if (!draft_bytes(&scribe->draft)) return;
    Draft full = scribe->draft;
    scribe->draft = scribe->spare;
    RecordPlace end = scribe->end;
    scribe->is_writing = true;
    pthread_mutex_unlock(&scribe->mutex);
    const BlockHead *block = draft_finish(&full, scribe->form, scribe->appender->sealed, end);
    if (!scribe->has_failed && !appender_write(scribe->appender, block, &scribe->error))
        scribe->has_failed = true;
    pthread_mutex_lock(&scribe->mutex);
    scribe->spare = full;
    scribe->is_writing = false;
    pthread_cond_broadcast(&scribe->done);
}

static void take_a_pause(Scribe *scribe) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + PAUSE_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + PAUSE_NANOSECONDS) % 1000000000;
    pthread_cond_timedwait(&scribe->work, &scribe->mutex, &until);
}

static void *keep_writing(void *context) {
    Scribe *scribe = context;
    pthread_mutex_lock(&scribe->mutex);
    while (!scribe->is_closing) {
        scribe->is_idle = !draft_bytes(&scribe->draft);
        if (scribe->is_idle) {
            pthread_cond_wait(&scribe->work, &scribe->mutex);
            continue;
        }
        write_draft(scribe);
        if (!scribe->is_closing && draft_bytes(&scribe->draft) < BLOCK_BYTES) take_a_pause(scribe);
    }
    pthread_mutex_unlock(&scribe->mutex);
    return NULL;
}

/* If the disk falls behind, the run waits for it, so memory stays flat. */
static size_t end_adding(Scribe *scribe, size_t bytes_before, RecordPlace end) {
    size_t bytes = draft_bytes(&scribe->draft);
    scribe->end = end;
    if (!scribe->has_thread && !IS_SIMULATED) {
        scribe->has_thread = true;
        if (pthread_create(&scribe->thread, NULL, keep_writing, scribe))
            fatal("cannot start a thread");
    }
    if (scribe->is_idle || bytes >= BLOCK_BYTES) pthread_cond_signal(&scribe->work);
    scribe->is_idle = false;
    if (bytes >= (IS_SIMULATED ? BLOCK_BYTES : BACKLOG_BYTES)) write_draft(scribe);
    pthread_mutex_unlock(&scribe->mutex);
    return bytes - bytes_before;
}

size_t scribe_add_row(Scribe *scribe, const Evaluation *row, RecordPlace end) {
    pthread_mutex_lock(&scribe->mutex);
    size_t before = draft_bytes(&scribe->draft);
    draft_add_row(&scribe->draft, row, end.rows - 1, row_genome_bytes(scribe->form));
    return end_adding(scribe, before, end);
}

size_t scribe_add_step(Scribe *scribe, int64_t step, RecordPlace end) {
    pthread_mutex_lock(&scribe->mutex);
    size_t before = draft_bytes(&scribe->draft);
    steps_append(&scribe->draft.steps, &step, 1);
    return end_adding(scribe, before, end);
}

void scribe_flush(Scribe *scribe) {
    pthread_mutex_lock(&scribe->mutex);
    write_draft(scribe);
    pthread_mutex_unlock(&scribe->mutex);
}

bool scribe_check(const Scribe *scribe, forage_error *error) {
    if (!scribe->has_failed) return true;
    *error = scribe->error;
    return false;
}

Scribe *scribe_new(Appender *appender, RowForm form) {
    Scribe *scribe = allocate(1, sizeof *scribe);
    *scribe = (Scribe){.form = form,
                       .appender = appender,
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .done = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&scribe->work, &steady);
    return scribe;
}

void scribe_free(Scribe *scribe) {
    pthread_mutex_lock(&scribe->mutex);
    write_draft(scribe);
    scribe->is_closing = true;
    pthread_cond_signal(&scribe->work);
    pthread_mutex_unlock(&scribe->mutex);
    if (scribe->has_thread) pthread_join(scribe->thread, NULL);
    draft_free(&scribe->draft);
    draft_free(&scribe->spare);
    free(scribe);
}
