/* The scribe takes rows and steps for the cost of a copy, and appends them to the log on a thread
 * of its own. */
#ifndef STORE_SCRIBE_H
#define STORE_SCRIBE_H

#include "store/appender.h"

typedef struct Scribe Scribe;

/* The appender is the scribe's, except between scribe_hold and scribe_release. */
Scribe *scribe_new(Appender *appender, RowForm form);
/* Writes out what is left. */
void scribe_free(Scribe *scribe);

/* `end` is the record's, with what is being added. They return the bytes that it takes. */
size_t scribe_add_row(Scribe *scribe, const Evaluation *row, RecordPlace end);
size_t scribe_add_step(Scribe *scribe, int64_t step, RecordPlace end);

/* Writes and syncs what has been added. */
void scribe_flush(Scribe *scribe);

/* Writes it, and lends the appender to the caller, who adds nothing meanwhile. */
void scribe_hold(Scribe *scribe);
void scribe_release(Scribe *scribe);

bool scribe_check(const Scribe *scribe, forage_error *error);

#endif
