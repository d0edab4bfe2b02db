/* Which of a champion's genes a bound may have held back. */
#ifndef STATUS_BOUNDS_H
#define STATUS_BOUNDS_H

#include <forage/genome.h>
#include <jansson.h>

/* "min" or "max" by the gene's name; NULL if there are none. */
json_t *genes_on_bounds(const forage_genome *shape, const double *genome);

#endif
