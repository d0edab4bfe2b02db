#include "store/sealing.h"

#include "store/evaluations.h"

#include <forage/toolkit.h>

typedef struct {
    CheckpointReader *earlier;
    Log *log;
    RecordPlace sealed;
} Source;

static bool check_whole(const Log *log, forage_error *error) {
    return log_check(log, error) &&
           (log->offset == log->size ||
            failure(error,
                    "%s no longer holds what was written to it; resume goes on from its sound part",
                    log->path));
}

static bool visit_source(void *context, RowVisitor *visit, void *visitor, forage_error *error) {
    const Source *source = context;
    if (source->earlier && !evaluations_visit(source->earlier, 0, visit, visitor, error))
        return false;
    log_rewind(source->log);
    for (const BlockHead *block; (block = log_next(source->log, source->sealed));)
        block_visit(block, 0, visit, visitor);
    return check_whole(source->log, error);
}

bool seal_log(Log *log, CheckpointReader *earlier, CheckpointWriter *writer, Summary *summary,
              RecordPlace end, forage_error *error) {
    Source source = {earlier, log, summary->end};
    Steps steps = {0};
    bool done = !earlier || evaluations_read_steps(earlier, &steps, error);
    log_summarise(log, summary, &steps);
    summary->end = end;
    done = done && check_whole(log, error) &&
           evaluations_write(writer, visit_source, &source, steps, summary, error);
    free(steps.values);
    return done;
}
