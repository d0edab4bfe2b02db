#include "store/sealing.h"

#include "store/evaluations.h"

#include <forage/toolkit.h>

typedef struct {
    CheckpointReader *earlier;
    Log *log;
    RecordPlace sealed, end;
    Summary *summary; /* NULL once it has been brought up to the end, like the steps */
    Steps steps;
} SealedRows;

static bool check_whole(const Log *log, forage_error *error) {
    return log_check(log, error) &&
           ((log->offset == log->size && !log->damaged) ||
            failure(
                error,
                "%s no longer holds what was written to it; resume goes on from its sound parts",
                log->path));
}

static bool visit_source(void *context, RowVisitor *visit, void *visitor, forage_error *error) {
    SealedRows *source = context;
    if (source->earlier && !evaluations_visit(source->earlier, 0, visit, visitor, error))
        return false;
    log_rewind(source->log);
    for (const BlockHead *block; (block = log_next(source->log, source->sealed));) {
        block_visit(block, 0, visit, visitor);
        if (!source->summary) continue;
        summary_add_block(source->summary, block);
        steps_append(&source->steps, block_steps(block), block->step_count);
    }
    if (source->summary) source->summary->end = source->end;
    source->summary = NULL;
    return check_whole(source->log, error);
}

bool seal_log(Log *log, CheckpointReader *earlier, CheckpointWriter *writer, Summary *summary,
              RecordPlace end, forage_error *error) {
    SealedRows source = {earlier, log, summary->end, end, summary};
    bool done = (!earlier || evaluations_read_steps(earlier, &source.steps, error)) &&
                evaluations_write(writer, visit_source, &source, &source.steps, summary, error);
    free(source.steps.values);
    return done;
}
