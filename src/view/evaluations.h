/* A run's record, as much of it as a page can hold (Evaluations in page/types.d.ts). */
#ifndef VIEW_EVALUATIONS_H
#define VIEW_EVALUATIONS_H

#include "insight/lens.h"

/* From the first `count` rows. Every one of them is read, for the load and the best. */
json_t *read_evaluations(const Lens *lens, int64_t count);

#endif
