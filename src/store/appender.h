/* Writing the log. */
#ifndef STORE_APPENDER_H
#define STORE_APPENDER_H

#include "store/log.h"

typedef struct {
    const char *folder;
    RecordPlace sealed;     /* where the checkpoints end */
    int descriptor;         /* -1 until the first write */
    size_t size, inherited; /* the second is what earlier turns left in it */
    char *preface;          /* optional: see log_preface */
} Appender;

/* Makes the log this process's own: a new file with what is sound and unsealed in the old one. A
 * process that has lost its lease can then only add to a file that has no name. */
bool appender_begin(Appender *appender, forage_error *error);

/* Begins if need be. Once written, a block outlasts the process; once synced, the machine. */
bool appender_write(Appender *appender, const BlockHead *block, forage_error *error);
bool appender_sync(Appender *appender, forage_error *error);

/* The log that it has begun, even if someone has removed the file. */
Log appender_log(const Appender *appender);

/* Cuts the log back to what was inherited. */
bool appender_undo(Appender *appender, forage_error *error);

/* Removes the log, whose content is in the checkpoints, which now end at `sealed`. */
void appender_restart(Appender *appender, RecordPlace sealed);
void appender_close(Appender *appender);

#endif
