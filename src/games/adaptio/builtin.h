/* The maps and growth patterns that need no file. */
#ifndef ADAPTIO_BUILTIN_H
#define ADAPTIO_BUILTIN_H

#include "games/adaptio/rules.h"

#define ALL_BUILTIN_MAPS "meadow rooms pinwheel orchard warren"

/* NULL-terminated. */
extern const char *const builtin_map_names[], *const builtin_growth_names[];

/* By place in those lists. The caller frees the cells and the rates. */
Board builtin_map(int index);
double *builtin_rates(int index, int side);

#endif
