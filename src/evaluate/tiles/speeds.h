/* Sizes the share of each rank, or crew of ranks, by how fast it was before. That allows for slower
 * nodes, for the root's side tasks, and for shares that are sent later than others. */
#ifndef EVALUATE_TILES_SPEEDS_H
#define EVALUATE_TILES_SPEEDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Speeds Speeds;

typedef struct {
    int ranks, threads; /* the second on each */
} Party;

/* At first a party is as fast as it has threads. Without `parties`, all are one equal rank. */
Speeds *speeds_open(const Party *parties, int count, bool spares_first);
void speeds_close(Speeds *speeds);

/* Each party's number of tiles, such that the last to finish does so as soon as can be. Unless
 * their ranks `share_tiles`, a tile keeps a party as long as one for each of its ranks. */
const size_t *speeds_divide(Speeds *speeds, size_t tiles, bool share_tiles);
/* How long a party waited for its part of the last division, and then took. */
void speeds_note(Speeds *speeds, int party, double wait, double seconds);

#endif
