#include "store/scribe.h"

#include "base/stop.h"
#include "base/threads.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum { BLOCK_BYTES = 1 << 20, BACKLOG_BYTES = 16 << 20 };

/* A lone row is written at once, and rows that follow it closely share a write. The sync comes
 * later: a log that is sealed by then never has to reach the disk itself. */
static const double PAUSE_SECONDS = 0.1, SYNC_SECONDS = 0.6;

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
    double sync_at; /* on the clock; INFINITY while all that was written is synced */
    bool is_idle, is_writing, is_closing;
    atomic_bool has_failed;
    forage_error error;
};

/* These three need the mutex, and give it up while they wait. */

static void take_appender(Scribe *scribe) {
    while (scribe->is_writing) pthread_cond_wait(&scribe->done, &scribe->mutex);
    scribe->is_writing = true;
}

static void give_appender_back(Scribe *scribe) {
    scribe->is_writing = false;
    pthread_cond_broadcast(&scribe->done);
}

static void write_draft(Scribe *scribe, bool must_sync) {
    take_appender(scribe);
    Draft full = scribe->draft;
    scribe->draft = scribe->spare;
    RecordPlace end = scribe->end;
    double now = clock_seconds();
    if (draft_bytes(&full) && (isinf(scribe->sync_at) || scribe->appender->descriptor < 0))
        scribe->sync_at = now + SYNC_SECONDS;
    bool syncs = isfinite(scribe->sync_at) && (must_sync || now >= scribe->sync_at);
    if (syncs) scribe->sync_at = INFINITY;
    pthread_mutex_unlock(&scribe->mutex);
    Appender *appender = scribe->appender;
    const BlockHead *block =
        draft_bytes(&full) ? draft_finish(&full, scribe->form, appender->sealed, end) : NULL;
    if (!scribe->has_failed)
        scribe->has_failed = (block && !appender_write(appender, block, &scribe->error)) ||
                             (syncs && !appender_sync(appender, &scribe->error));
    pthread_mutex_lock(&scribe->mutex);
    scribe->spare = full;
    give_appender_back(scribe);
}

static void wait_until(Scribe *scribe, double time) {
    struct timespec until = {(time_t)time, (long)((time - floor(time)) * 1e9)};
    pthread_cond_timedwait(&scribe->work, &scribe->mutex, &until);
}

static void *keep_writing(void *context) {
    Scribe *scribe = context;
    pthread_mutex_lock(&scribe->mutex);
    while (!scribe->is_closing) {
        double now = clock_seconds();
        scribe->is_idle = !draft_bytes(&scribe->draft) && now < scribe->sync_at;
        if (scribe->is_idle) {
            wait_until(scribe, fmin(scribe->sync_at, now + 3600));
            continue;
        }
        write_draft(scribe, false);
        if (!scribe->is_closing && draft_bytes(&scribe->draft) < BLOCK_BYTES)
            wait_until(scribe, now + PAUSE_SECONDS);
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
    if (bytes >= (IS_SIMULATED ? BLOCK_BYTES : BACKLOG_BYTES)) write_draft(scribe, false);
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
    write_draft(scribe, true);
    pthread_mutex_unlock(&scribe->mutex);
}

void scribe_hold(Scribe *scribe) {
    pthread_mutex_lock(&scribe->mutex);
    write_draft(scribe, false);
    take_appender(scribe);
    pthread_mutex_unlock(&scribe->mutex);
}

void scribe_release(Scribe *scribe) {
    pthread_mutex_lock(&scribe->mutex);
    give_appender_back(scribe);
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
                       .done = PTHREAD_COND_INITIALIZER,
                       .sync_at = INFINITY};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&scribe->work, &steady);
    return scribe;
}

void scribe_free(Scribe *scribe) {
    pthread_mutex_lock(&scribe->mutex);
    write_draft(scribe, true);
    scribe->is_closing = true;
    pthread_cond_signal(&scribe->work);
    pthread_mutex_unlock(&scribe->mutex);
    if (scribe->has_thread) pthread_join(scribe->thread, NULL);
    draft_free(&scribe->draft);
    draft_free(&scribe->spare);
    free(scribe);
}
