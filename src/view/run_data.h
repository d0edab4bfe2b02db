/* What the page shows of a run (Run in page/types.d.ts). */
#ifndef VIEW_RUN_DATA_H
#define VIEW_RUN_DATA_H

#include "setup/context.h"

/* Safe while the run goes on. It needs nothing of the run's game. */
json_t *read_run_data(const char *folder, const char *program, forage_error *error);

/* The same from its parts: an object like `status --json`, a finished History's rows, and the
 * leaders of earlier generations. `folder` is where the run's input files are stored, if anywhere.
 */
json_t *run_data(json_t *status, json_t *rows, json_t *leaders, const char *folder,
                 const char *program);

/* How many figures of its own the search adds to each row. */
size_t gauge_count(const json_t *status);

#endif
