#include "store/log.h"
#include "store/record.h"

#include <forage/toolkit.h>

bool record_visit(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                  forage_error *error) {
    Log log = log_open(archive->folder);
    for (const BlockHead *block; (block = log_next(&log, (RecordPlace){0}));)
        if (!block_visit(block, first_id, visit, context)) break;
    bool read = log_check(&log, error);
    log_close(&log);
    return read;
}

bool record_read_steps(const Archive *archive, int64_t first, int64_t **steps, size_t *count,
                       forage_error *error) {
    Log log = log_open(archive->folder);
    *steps = NULL;
    *count = 0;
    for (const BlockHead *block; (block = log_next(&log, (RecordPlace){0}));) {
        *steps = reallocate(*steps, *count + block->step_count, sizeof **steps);
        for (size_t i = 0; i < block->step_count; i++)
            if (block->end.steps - (int64_t)(block->step_count - i) >= first)
                (*steps)[(*count)++] = block_steps(block)[i];
    }
    bool read = log_check(&log, error);
    log_close(&log);
    return read;
}
