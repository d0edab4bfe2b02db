/* What a run folder says about its run. Reading is safe while the run goes on. */
#ifndef RUN_STATUS_H
#define RUN_STATUS_H

#include "store/archive.h"

/* The object that `status --json` prints (docs/commands.md), but with "inputs" in its settings and
 * without "missing". */
json_t *run_status(const char *folder, forage_error *error);
json_t *archive_status(const Archive *archive, forage_error *error);

bool status_is(const json_t *status, const char *state);

/* Whether the run has finished, and would go no further under `settings`. */
bool status_completes(const json_t *status, const json_t *settings);

/* The champion's record if it belongs to the newest generation; otherwise NULL. */
json_t *current_champion(const Archive *archive);

#endif
