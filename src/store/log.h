/* Reading the log: the blocks that have yet to move into a checkpoint. */
#ifndef STORE_LOG_H
#define STORE_LOG_H

#include "store/block.h"
#include "store/summary.h"

#define LOG_FILE "record.bin"

/* The log as it was when it was opened, whatever is sealed or added later. */
typedef struct {
    char *path;
    int descriptor;               /* -1 if there is no log */
    size_t size, offset, checked; /* the last is how far all of it was found sound */
    size_t damaged;               /* bytes that were passed over */
    RecordPlace reached;          /* by the blocks so far */
    int failure;                  /* the errno of a read that failed */
    BlockHead *block;
    size_t room;
} Log;

Log log_open(const char *folder);
void log_close(Log *log);
void log_rewind(Log *log);

/* The next block that goes beyond `sealed`, the checkpoints' end; it lasts until the next call.
 * NULL at the end, or if a read fails. A kill may have torn the last block. Any other damage is
 * passed over and named. Steps that do not follow on are left out, since they tell of a state that
 * is gone. */
BlockHead *log_next(Log *log, RecordPlace sealed);

/* The text with which a log may begin, or NULL; damage to it is named. Call it first. */
const char *log_preface(Log *log);

/* For each block in turn, after the checkpoints' summary. */
void summary_add_block(Summary *summary, const BlockHead *block);

bool log_check(const Log *log, forage_error *error);

#endif
