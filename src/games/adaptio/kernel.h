/* A back end. All of them give the same results. */
#ifndef ADAPTIO_KERNEL_H
#define ADAPTIO_KERNEL_H

#include "games/adaptio/world.h"

/* Whether a kernel should give up its batch before this tick. */
static inline bool is_stopped_at(const forage_batch *batch, int tick) {
    return tick % 512 == 0 && forage_batch_stopped(batch);
}

/* One game: its number, who sits where, and what it counts toward. */
typedef struct {
    uint64_t game;
    const Player *players[SEATS];
    forage_tally *tally;
} Seating;

/* The games of a batch, one for each pair of a genome and a game. A kernel plays neighbours
 * together while they have the same agent in each seat. */
typedef struct GameList {
    const World *world;
    const forage_batch *batch;
    const Player *players; /* all who take a seat */
    size_t player_count;
    forage_tally *tallies;
    Seating (*seating)(const struct GameList *list, size_t pair);
    void (*tally)(const Seat *seats, forage_tally *tally);
} GameList;

static inline size_t list_size(const GameList *list) {
    return list->batch->genome_count * list->batch->game_count;
}

typedef struct {
    size_t lanes; /* games that keep it busy */
    void *(*open)(const World *world);
    void (*close)(void *state);
    void (*play)(void *state, const GameList *list);
} Kernel;

/* Readies the world for an available back end, or for the best CPU one where an agent
 * cannot play on a GPU. Fails for a GPU that is absent, or that disagrees with the CPU. */
bool kernel_choose(World *world, forage_backend *backend, forage_error *error);
const Kernel *kernel_for(forage_backend backend);

/* Adds each genome's games, in seat 0, to its tally. */
void kernel_play(const Kernel *kernel, void *state, const World *world, const forage_batch *batch,
                 forage_tally *tallies);

extern const Kernel adaptio_kernel_scalar;                                           /* match.c */
extern const Kernel adaptio_kernel_avx512, adaptio_kernel_avx2, adaptio_kernel_neon; /* lanes/ */

extern const Kernel adaptio_kernel_cuda; /* cuda.cu */
#endif
