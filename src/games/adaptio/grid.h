/* Map and growth files, as the course ships them and as people save them. */
#ifndef ADAPTIO_GRID_H
#define ADAPTIO_GRID_H

#include "games/adaptio/rules.h"

/* Each gives memory that the caller frees, laid out like a Board. A message names the line and the
 * column (both from 1, the column counting numbers), but not the file. */
bool read_map(const char *text, Board *map, forage_error *error);
bool read_rates(const char *text, int side, double **rates, forage_error *error);

#endif
