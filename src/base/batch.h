/* What a game says back while it plays a batch. */
#ifndef BASE_BATCH_H
#define BASE_BATCH_H

#include <forage/game.h>

/* One for each thread that plays. A batch without one is never stopped. */
typedef struct forage_control {
    bool stopped; /* the game was told so, and its tallies are void */
    bool failed;
    forage_error error;
    char explanation[8192];
    bool (*says_stop)(const struct forage_control *control); /* if NULL, any stop_reason does */
} Control;

/* The names of the world's measures; NULL-terminated or FORAGE_MAX_MEASURES long. */
const char *const *measure_names(const forage_game *game, const forage_world *world);
size_t measure_count(const forage_game *game, const forage_world *world);

/* A genome's results, as forage passes them around: a row of sums, as wide as the game needs. */
enum { TALLY_SUM, TALLY_SQUARES, TALLY_MEASURES };

static inline size_t tally_width(const forage_game *game, const forage_world *world) {
    return TALLY_MEASURES + measure_count(game, world);
}

#endif
