/* A run's statistics, thinned if it is long. Every row that is kept is a real one, and
 * the highs and lows of each stretch of generations are among them. */
#ifndef VIEW_HISTORY_H
#define VIEW_HISTORY_H

#include "base/population.h"

#include <jansson.h>

typedef struct History History;

History *history_new(int64_t last_generation, size_t gauges);

/* A StatisticsVisitor. Generations rise; where some are left out, a row holds only its generation.
 * Those after `last_generation` are a live run's, about one a second, and are all kept. */
void history_add(void *history, const Statistics *rows, size_t count);

/* Frees the history, and returns its rows (Row in page/types.d.ts). */
json_t *history_finish(History *history);

#endif
