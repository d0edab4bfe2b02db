/* What a run folder says about its run. Reading is safe while the run goes on. */
#ifndef STATUS_STATUS_H
#define STATUS_STATUS_H

#include "store/archive.h"

/* Opens a run's checkpoints for reading, migrated. Call archive_close whether or not it succeeds.
 */
bool run_open_archive(const char *folder, Archive *archive, forage_error *error);

/* Its settings.json, migrated; *settings is NULL if that is absent or is not JSON. */
bool read_settings_file(const char *folder, json_t **settings, forage_error *error);

/* The object that `status --json` prints (docs/commands.md), but with "inputs" in its settings and
 * without "missing". */
json_t *run_status(const char *folder, forage_error *error);
json_t *archive_status(const Archive *archive, forage_error *error);

/* Its "objectives", "constraints" and "equalities", where there are any. */
void status_add_goal(json_t *status, const json_t *settings);

bool status_is(const json_t *status, const char *state);

/* Whether the run has finished, and would go no further under `settings`. */
bool status_completes(const json_t *status, const json_t *settings);

#endif
