/* What the page shows of a sweep (Sweep in page/types.d.ts). */
#ifndef VIEW_SWEEP_DATA_H
#define VIEW_SWEEP_DATA_H

#include "setup/context.h"

/* Every combination's result, and the curves of the best ones. Safe while the sweep goes on. */
json_t *read_sweep_data(const char *folder, const char *program, forage_error *error);

#endif
