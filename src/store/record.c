#include "store/record.h"

#include "base/threads.h"
#include "store/appender.h"

#include <forage/toolkit.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* A lone row is written at once. Rows that follow it closely share a write. */
enum { PAUSE_NANOSECONDS = 200000000, BLOCK_BYTES = 1 << 20, BACKLOG_BYTES = 16 << 20 };

struct Record {
    char *folder;
    RowForm form;
    RecordPlace opened;
    Appender appender; /* the scribe's while is_writing, and likewise `spare` */
    Draft spare;
    pthread_t scribe;
    bool has_scribe;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t work, done;
    Draft draft;
    RecordPlace end;
    bool is_idle, is_writing, is_closing;
    atomic_bool has_failed;
    forage_error error;
};

/* Call with the mutex held, which it gives up while it writes. */
static void write_draft(Record *record) {
    while (record->is_writing) pthread_cond_wait(&record->done, &record->mutex);
    if (!draft_bytes(&record->draft)) return;
    Draft full = record->draft;
    record->draft = record->spare;
    RecordPlace end = record->end;
    record->is_writing = true;
    pthread_mutex_unlock(&record->mutex);
    const BlockHead *block = draft_finish(&full, record->form, record->appender.sealed, end);
    if (!record->has_failed && !appender_write(&record->appender, block, &record->error))
        record->has_failed = true;
    pthread_mutex_lock(&record->mutex);
    record->spare = full;
    record->is_writing = false;
    pthread_cond_broadcast(&record->done);
}

static void pause_scribe(Record *record) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + PAUSE_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + PAUSE_NANOSECONDS) % 1000000000;
    pthread_cond_timedwait(&record->work, &record->mutex, &until);
}

static void *keep_writing(void *context) {
    Record *record = context;
    pthread_mutex_lock(&record->mutex);
    while (!record->is_closing) {
        record->is_idle = !draft_bytes(&record->draft);
        if (record->is_idle) {
            pthread_cond_wait(&record->work, &record->mutex);
            continue;
        }
        write_draft(record);
        if (!record->is_closing && draft_bytes(&record->draft) < BLOCK_BYTES) pause_scribe(record);
    }
    pthread_mutex_unlock(&record->mutex);
    return NULL;
}

/* If the disk falls behind, the run waits for it, so memory stays flat. */
static void end_adding(Record *record) {
    size_t bytes = draft_bytes(&record->draft);
    if (!record->has_scribe && !IS_SIMULATED) {
        record->has_scribe = true;
        if (pthread_create(&record->scribe, NULL, keep_writing, record))
            fatal("cannot start a thread");
    }
    if (record->is_idle || bytes >= BLOCK_BYTES) pthread_cond_signal(&record->work);
    record->is_idle = false;
    if (bytes >= (IS_SIMULATED ? BLOCK_BYTES : BACKLOG_BYTES)) write_draft(record);
    pthread_mutex_unlock(&record->mutex);
}

int64_t record_add(Record *record, const Evaluation *row) {
    pthread_mutex_lock(&record->mutex);
    int64_t id = record->end.rows++;
    draft_add_row(&record->draft, row, id, row_genome_bytes(record->form));
    end_adding(record);
    return id;
}

void record_add_step(Record *record, int64_t step) {
    pthread_mutex_lock(&record->mutex);
    record->end.steps++;
    draft_add_step(&record->draft, step);
    end_adding(record);
}

int64_t record_rows(const Record *record) { return record->end.rows; }
int64_t record_steps(const Record *record) { return record->end.steps; }

bool record_check(Record *record, forage_error *error) {
    if (!record->has_failed) return true;
    *error = record->error;
    return false;
}

bool record_flush(Record *record, forage_error *error) {
    pthread_mutex_lock(&record->mutex);
    write_draft(record);
    pthread_mutex_unlock(&record->mutex);
    return record_check(record, error);
}

bool record_undo(Record *record, forage_error *error) {
    forage_error moot;
    record_flush(record, &moot);
    record->end = record->opened;
    return appender_undo(&record->appender, error);
}

static bool find_end(const char *folder, RecordPlace sealed, RecordPlace *end,
                     forage_error *error) {
    Log log = log_open(folder);
    *end = sealed;
    for (const BlockHead *block; (block = log_next(&log, sealed));) *end = block->end;
    bool found = log_check(&log, error);
    log_close(&log);
    return found;
}

Record *record_open(const Archive *archive, const forage_genome *shape, uint64_t seed,
                    forage_error *error) {
    RecordPlace sealed = {0}, end;
    if (!find_end(archive->folder, sealed, &end, error)) return NULL;
    char *folder = formatted("%s", archive->folder);
    Record *record = allocate(1, sizeof *record);
    *record = (Record){.folder = folder,
                       .form = {seed, shape->length, shape->digits ? 1 : sizeof(double)},
                       .opened = end,
                       .appender = {folder, sealed, -1},
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .done = PTHREAD_COND_INITIALIZER,
                       .end = end};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&record->work, &steady);
    return record;
}

void record_close(Record *record) {
    if (!record) return;
    pthread_mutex_lock(&record->mutex);
    write_draft(record);
    record->is_closing = true;
    pthread_cond_signal(&record->work);
    pthread_mutex_unlock(&record->mutex);
    if (record->has_scribe) pthread_join(record->scribe, NULL);
    appender_close(&record->appender);
    draft_free(&record->draft);
    draft_free(&record->spare);
    free(record->folder);
    free(record);
}
