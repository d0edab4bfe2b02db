/* A player for `score`, `watch` or a tournament. */
#ifndef SETUP_CONTESTANT_H
#define SETUP_CONTESTANT_H

#include "setup/setup.h"

/* A genome, or one of the game's bots. */
typedef struct {
    void *genome; /* never NULL */
    int bot;      /* as in forage_batch */
} Contestant;

/* False if the game has no built-in player of that name. The caller frees player->genome. */
bool contestant_named(const Setup *setup, const char *name, Contestant *player);

/* From a built-in name or the genome itself, and never from a file. The caller frees
 * player->genome, also on failure. */
bool contestant_read(const Setup *setup, const char *text, Contestant *player, forage_error *error);

#endif
