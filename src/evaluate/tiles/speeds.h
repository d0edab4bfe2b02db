/* Sizes the share of each rank by how fast it was before. That allows for slower nodes, for the
 * root's side tasks, and for shares that are sent later than others. */
#ifndef EVALUATE_TILES_SPEEDS_H
#define EVALUATE_TILES_SPEEDS_H

#include <stddef.h>

typedef struct Speeds Speeds;

/* At first a rank is as fast as it has threads. */
Speeds *speeds_open(const int *threads, int ranks);
void speeds_close(Speeds *speeds);

/* Each rank's number of tiles, such that the last to finish does so as soon as can be. */
const size_t *speeds_divide(Speeds *speeds, size_t tiles);
/* How long a rank waited for its part of the last division, and then took. */
void speeds_note(Speeds *speeds, int rank, double wait, double seconds);

#endif
