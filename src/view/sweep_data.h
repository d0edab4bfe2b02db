/* What the page shows of a sweep (Sweep in page/types.d.ts). */
#ifndef VIEW_SWEEP_DATA_H
#define VIEW_SWEEP_DATA_H

#include "setup/context.h"

/* Every combination's result, and the curves of the best ones. Safe while the sweep goes on. */
json_t *read_sweep_data(const char *folder, const char *program, forage_error *error);

/* For a run that is part of a sweep with several objectives: its contest's "reference", and its own
 * "hypervolume" against that. Otherwise NULL. */
json_t *standing_in_sweep(const char *run_folder);

#endif
