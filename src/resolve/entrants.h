/* The contestants that a GENOME argument names, and the world that they play in. */
#ifndef RESOLVE_ENTRANTS_H
#define RESOLVE_ENTRANTS_H

#include "setup/contestant.h"

/* Opens the setup for a GENOME argument, and reads the player. Settings that are not given come
 * from the argument if it is a run, or else from `companion` (optional) if that is one. A name that
 * only another game has selects that game. On failure there is nothing to free. */
bool contestant_open(const Context *context, json_t *given, const char *argument,
                     const char *companion, Setup *setup, Contestant *player, forage_error *error);

/* All the players that one argument names: several, for a file that holds several genomes. */
typedef struct {
    size_t count;
    Contestant *players;
    char **names; /* the argument, or FILE:N */
} Contestants;

/* In a setup that is open. Call contestants_free whether or not it succeeds. */
bool contestants_read(const Context *context, const Setup *setup, const char *argument,
                      Contestants *all, forage_error *error);
/* As contestant_open. */
bool contestants_open(const Context *context, json_t *given, const char *argument,
                      const char *companion, Setup *setup, Contestants *all, forage_error *error);
void contestants_free(Contestants *all);

#endif
