/* Sizes each rank's share by how fast it was before. That allows for slower nodes, and for the
 * root's side tasks. */
#ifndef PARALLEL_SPEEDS_H
#define PARALLEL_SPEEDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Speeds Speeds;

/* At first a rank is as fast as it has threads. */
Speeds *speeds_open(const int *threads, int ranks, bool spares_root);
void speeds_close(Speeds *speeds);

/* Each rank's number of tiles, such that the last to finish does so as soon as can be. */
const size_t *speeds_divide(Speeds *speeds, size_t tiles);
/* The time that a rank took for its part of the last division. */
void speeds_note(Speeds *speeds, int rank, double seconds);

#endif
