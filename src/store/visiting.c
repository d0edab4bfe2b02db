#include "store/record.h"

#include "base/text.h"
#include "store/evaluations.h"
#include "store/log.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <string.h>

/* The record at one moment. The log is opened before the files are listed, so a seal in between
 * hides nothing. */
typedef struct {
    Log log;
    Archive files; /* only their list */
    Summary sealed;
} RecordView;

/* One checkpoint. Damage is a gap and no error: its games can be played again. */
typedef struct {
    CheckpointReader *reader;
    Summary summary;
    bool is_damaged;
} FileSummary;

static bool part_open(const RecordView *view, size_t index, FileSummary *part,
                      forage_error *error) {
    AUTO_FREE char *path = checkpoint_path(view->files.folder, view->files.starts[index]);
    *part = (FileSummary){0};
    part->reader = checkpoint_open(path, &part->is_damaged, error);
    return part->reader && evaluations_read_summary(part->reader, &part->summary, error);
}

static bool part_close(FileSummary *part, bool was_read) {
    checkpoint_close(part->reader);
    summary_free(&part->summary);
    return was_read || part->is_damaged;
}

static bool view_open(const Archive *archive, RecordView *view, forage_error *error) {
    *view = (RecordView){log_open(archive->folder)};
    if (!archive_list_again(archive, &view->files, error)) return false;
    for (; view->files.count; view->files.count--) {
        FileSummary part;
        bool read = part_open(view, view->files.count - 1, &part, error);
        view->sealed = summary_copy(&part.summary);
        if (!part_close(&part, read)) return false;
        if (read) break;
    }
    return true;
}

/* On NFS, a log that has been sealed and removed can no longer be read. What was read of it is
 * still the record up to some moment. */
static bool view_close(RecordView *view, bool was_read, forage_error *error) {
    was_read = was_read && (view->log.failure == ESTALE || log_check(&view->log, error));
    log_close(&view->log);
    archive_close(&view->files);
    summary_free(&view->sealed);
    return was_read;
}

/* By bisection: no file before this one goes beyond `place` in both rows and steps. */
static size_t first_file_for(const RecordView *view, RecordPlace place) {
    size_t first = 0;
    if (place.rows >= view->sealed.end.rows && place.steps >= view->sealed.end.steps)
        return view->files.count;
    for (size_t end = view->files.count; first < end;) {
        size_t middle = (first + end) / 2;
        FileSummary part;
        forage_error ignored;
        bool read = part_open(view, middle, &part, &ignored);
        RecordPlace reached = part.summary.end;
        if (read && reached.rows <= place.rows && reached.steps <= place.steps) first = middle + 1;
        else end = middle;
        part_close(&part, read);
    }
    return first;
}

typedef struct {
    RowVisitor *visit;
    void *context;
    int64_t next_id;
    bool goes_on, needs_genomes;
} Visit;

static bool pass_on(void *context, const Evaluation *row) {
    Visit *visit = context;
    visit->next_id = row->id + 1;
    if (visit->needs_genomes && !row->call.genome) return true;
    return visit->goes_on = visit->visit(visit->context, row);
}

static bool visit_rows(const Archive *archive, Visit visit, forage_error *error) {
    RecordView view;
    bool read = view_open(archive, &view, error);
    for (size_t i = first_file_for(&view, (RecordPlace){visit.next_id, INT64_MAX});
         read && visit.goes_on && i < view.files.count; i++) {
        FileSummary part;
        read = part_open(&view, i, &part, error) &&
               evaluations_visit(part.reader, visit.next_id, pass_on, &visit, error);
        if (part.is_damaged) notice_once("%s; its evaluations are left out", error->message);
        read = part_close(&part, read);
    }
    for (const BlockHead *block;
         read && visit.goes_on && (block = log_next(&view.log, view.sealed.end));)
        block_visit(block, visit.next_id, pass_on, &visit);
    return view_close(&view, read, error);
}

bool record_visit(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                  forage_error *error) {
    return visit_rows(archive, (Visit){visit, context, first_id, true, true}, error);
}

bool record_visit_all(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                      forage_error *error) {
    return visit_rows(archive, (Visit){visit, context, first_id, true, false}, error);
}

/* Takes those of `more`, which end at the step `end`, that come next. False at a gap. */
static bool follow_on(Steps *steps, int64_t first, const int64_t *more, size_t count, int64_t end) {
    int64_t wanted = end - first - (int64_t)steps->count;
    if (wanted > (int64_t)count) return false;
    if (wanted > 0) steps_append(steps, more + count - wanted, (size_t)wanted);
    return true;
}

bool record_read_steps(const Archive *archive, int64_t first, int64_t **values, size_t *count,
                       forage_error *error) {
    RecordView view;
    Steps steps = {0};
    bool read = view_open(archive, &view, error), is_whole = true;
    for (size_t i = first_file_for(&view, (RecordPlace){INT64_MAX, first});
         read && is_whole && i < view.files.count; i++) {
        FileSummary part;
        Steps more = {0};
        read =
            part_open(&view, i, &part, error) && evaluations_read_steps(part.reader, &more, error);
        if (read)
            is_whole = follow_on(&steps, first, more.values, more.count, part.summary.end.steps);
        free(more.values);
        read = part_close(&part, read);
    }
    for (const BlockHead *block;
         read && is_whole && (block = log_next(&view.log, view.sealed.end));)
        is_whole =
            follow_on(&steps, first, block_steps(block), block->step_count, block->end.steps);
    *values = steps.values;
    *count = steps.count;
    return view_close(&view, read, error);
}

double record_log_bytes(const Archive *archive) {
    AUTO_FREE char *path = formatted("%s/" LOG_FILE, archive->folder);
    return file_bytes(path);
}

json_t *record_read_genes(const Archive *archive) {
    Log log = log_open(archive->folder);
    const char *text = log_preface(&log);
    json_t *description = text ? json_loads(text, 0, NULL) : NULL;
    log_close(&log);
    return description;
}

bool record_summarise(const Archive *archive, Summary *summary, forage_error *error) {
    RecordView view;
    bool read = view_open(archive, &view, error);
    *summary = summary_copy(&view.sealed);
    for (const BlockHead *block; read && (block = log_next(&view.log, view.sealed.end));)
        summary_add_block(summary, block);
    return view_close(&view, read, error);
}
