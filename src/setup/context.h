/* What a command works with, besides its settings. */
#ifndef SETUP_CONTEXT_H
#define SETUP_CONTEXT_H

#include "parallel/team.h"

#include <forage/game.h>
#include <jansson.h>

/* The games that this program plays; NULL-terminated. The first is the default. */
typedef const forage_game *const *Games;

typedef struct {
    Games games;
    const Team *team;
    json_t *options; /* checked values by name; none of them changes a result */
} Context;

/* Options that no user gives. */
#define SWEEPING "sweeping"       /* the run is one of a sweep, and shares the machine */
#define TRYING_GPUS "trying-gpus" /* the back end is auto's guess, not the user's word */

extern const forage_setting compute_options[]; /* for whatever plays games */
extern const forage_setting running_options[]; /* for whatever writes run folders */

const forage_game *find_game(Games games, const char *name);

int context_threads(const Context *context);
bool context_has(const Context *context, const char *option);

/* Starts the --max-time clock, if there is one. */
void context_start_clock(const Context *context);

#endif
