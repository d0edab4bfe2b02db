#include "store/record.h"

#include "base/hash.h"
#include "base/json.h"
#include "store/evaluations.h"
#include "store/scribe.h"
#include "store/sealing.h"

#include <math.h>
#include <stdlib.h>

/* A quicker game costs little to play again. */
static const double QUICK_SECONDS = 0.01;

struct Record {
    char *folder;
    Appender appender;
    Scribe *scribe;
    Summary sealed, sealing; /* up to the checkpoints' end, and to that of the one being written */
    RecordPlace opened, end;
    int64_t every;
    size_t log_bytes, quick_bytes, lasting_bytes;
    double shrinkage; /* from the log to a checkpoint */
};

static bool read_sealed(const Archive *archive, Summary *sealed, forage_error *error) {
    if (!archive->count) return true;
    AUTO_FREE char *path = checkpoint_path(archive->folder, archive->starts[archive->count - 1]);
    CheckpointReader *reader = checkpoint_open(path, NULL, error);
    bool read = reader && evaluations_read_summary(reader, sealed, error);
    checkpoint_close(reader);
    return read;
}

static bool find_end(Record *record, forage_error *error) {
    Log log = log_open(record->folder);
    record->end = record->appender.sealed = record->sealed.end;
    for (const BlockHead *block; (block = log_next(&log, record->sealed.end));)
        record->end = block->end;
    record->opened = record->end;
    record->log_bytes = log.size;
    bool found = log_check(&log, error);
    log_close(&log);
    return found;
}

Record *record_open(const Archive *archive, const forage_genome *shape, uint64_t seed,
                    forage_error *error) {
    char *folder = formatted("%s", archive->folder);
    Record *record = allocate(1, sizeof *record);
    *record = (Record){folder, {folder, .descriptor = -1}, .every = 1, .shrinkage = 1};
    RowForm form = {seed, shape->length, shape->digits ? 1 : sizeof(double)};
    record->scribe = scribe_new(&record->appender, form);
    bool opened = read_sealed(archive, &record->sealed, error) && find_end(record, error);
    record->sealed.form = form;
    if (!opened) record_close(record);
    return opened ? record : NULL;
}

void record_close(Record *record) {
    if (!record) return;
    scribe_free(record->scribe);
    appender_close(&record->appender);
    summary_free(&record->sealed);
    summary_free(&record->sealing);
    free(record->appender.preface);
    free(record->folder);
    free(record);
}

void record_name_genes(Record *record, const json_t *description) {
    free(record->appender.preface);
    record->appender.preface = description ? json_line(description) : NULL;
}

/* A long genome may take longer to store than its game took to play, and its population has it too.
 * A few are stored all the same, so that there are games to play again as a check. */
static bool is_not_worth_its_genome(const Evaluation *row, int64_t id, size_t genome_bytes) {
    enum { LONG_GENOME_BYTES = 4096, STORED_ONE_IN = 64, BYTES_A_SECOND = 50000000 };
    return genome_bytes > LONG_GENOME_BYTES && id % STORED_ONE_IN &&
           row->result.seconds * BYTES_A_SECOND < (double)genome_bytes;
}

int64_t record_add(Record *record, const Evaluation *row) {
    int64_t id = record->end.rows++;
    bool is_quick = row->purpose == PURPOSE_SEARCH && row->result.status == CALL_OK &&
                    row->result.seconds < QUICK_SECONDS;
    bool is_kept = record->every == 1 || !is_quick || id % record->every == 0;
    size_t genome_bytes = row_genome_bytes(record->sealed.form);
    Evaluation brief;
    if (is_quick && is_not_worth_its_genome(row, id, genome_bytes)) {
        brief = *row;
        brief.genome_key = hash_bytes(0, row->call.genome, genome_bytes);
        brief.call.genome = NULL;
        row = &brief;
    }
    size_t bytes = is_kept ? scribe_add_row(record->scribe, row, record->end) : 0;
    record->log_bytes += bytes;
    if (is_quick) record->quick_bytes += row_bytes(row, genome_bytes);
    else record->lasting_bytes += bytes;
    return id;
}

void record_add_step(Record *record, int64_t step) {
    record->end.steps++;
    size_t bytes = scribe_add_step(record->scribe, step, record->end);
    record->log_bytes += bytes;
    record->lasting_bytes += bytes;
}

int64_t record_rows(const Record *record) { return record->end.rows; }
int64_t record_steps(const Record *record) { return record->end.steps; }

bool record_check(Record *record, forage_error *error) {
    return scribe_check(record->scribe, error);
}

bool record_flush(Record *record, forage_error *error) {
    scribe_flush(record->scribe);
    return record_check(record, error);
}

bool record_undo(Record *record, forage_error *error) {
    scribe_hold(record->scribe);
    record->end = record->opened;
    bool undone = appender_undo(&record->appender, error);
    scribe_release(record->scribe);
    return undone;
}

void record_thin(Record *record, int64_t every) { record->every = every; }

RecordBytes record_bytes(const Record *record) {
    return (RecordBytes){(double)record->log_bytes, (double)record->quick_bytes * record->shrinkage,
                         (double)record->lasting_bytes * record->shrinkage};
}

static bool write_after(Record *record, CheckpointReader *earlier, CheckpointWriter *writer,
                        forage_error *error) {
    scribe_hold(record->scribe);
    bool is_whole = record_check(record, error) && appender_begin(&record->appender, error);
    Log log = is_whole ? appender_log(&record->appender) : (Log){0};
    scribe_release(record->scribe);
    if (!is_whole) return false;
    summary_free(&record->sealing);
    record->sealing = summary_copy(&record->sealed);
    double before = checkpoint_bytes(writer);
    bool written = seal_log(&log, earlier, writer, &record->sealing, record->end, error);
    if (log.size)
        record->shrinkage = fmin((checkpoint_bytes(writer) - before) / (double)log.size, 1);
    log_close(&log);
    return written;
}

bool record_write(Record *record, CheckpointWriter *writer, forage_error *error) {
    return write_after(record, NULL, writer, error);
}

void record_sealed(Record *record) {
    summary_free(&record->sealed);
    record->sealed = summary_copy(&record->sealing);
    record->opened = record->end;
    record->log_bytes = 0;
    scribe_hold(record->scribe);
    record_name_genes(record, NULL);
    appender_restart(&record->appender, record->end);
    scribe_release(record->scribe);
}

bool record_extend(Record *record, const char *path, forage_error *error) {
    if (!record->log_bytes && record->end.rows == record->sealed.end.rows) return true;
    CheckpointReader *reader = checkpoint_open(path, NULL, error);
    if (!reader) return false;
    CheckpointWriter *writer = checkpoint_copy_without_record(reader);
    bool written = write_after(record, reader, writer, error);
    checkpoint_close(reader);
    if (!written) checkpoint_abandon(writer);
    if (!written || !checkpoint_replace(writer, error)) return false;
    record_sealed(record);
    return true;
}
