/* What a game adds so that it can be watched, in the terminal and on the page. A game is shown as
 * actors on a grid. forage does the drawing; the game only says what is where. */
#ifndef FORAGE_REPLAY_H
#define FORAGE_REPLAY_H

#include <forage/game.h>

FORAGE_BEGIN

enum { FORAGE_MAX_ACTORS = 4, FORAGE_MAX_SIDE = 1000, FORAGE_MAX_FOOD = 3, FORAGE_WALL = 9 };

typedef struct {
    int x, y; /* across and down, from 0 */
    double score;
    const char *name; /* the first actor is the player, and needs none */
    bool out;         /* no longer on the board */
} forage_actor;

/* One moment of a game. It keeps what was last written to it. Its strings stay the game's. */
typedef struct {
    /* Set by `open`. */
    int width, height; /* 1 to FORAGE_MAX_SIDE */
    int steps;         /* the game ends after this many, unless it is over before */
    int actor_count;   /* up to FORAGE_MAX_ACTORS; 0 means 1 */
    const char *title; /* of the board; optional */

    /* Set by `look`. */
    uint8_t *cells; /* forage's memory, row by row: 0 to FORAGE_MAX_FOOD, or FORAGE_WALL */
    forage_actor actors[FORAGE_MAX_ACTORS];
    const char *action; /* what the player is about to do; optional */
    bool over;

    int step; /* how many have been taken; set by forage */
} forage_scene;

/* `state` is whatever `open` returned. Several may be open at once, on different threads. */
typedef struct forage_replay {
    /* Starts the one game of the one genome or bot in `batch`. `play` would get the generator
     * forage_rng_open(batch->stream, batch->first_game). The genome outlives the state. */
    void *(*open)(const forage_world *world, const forage_batch *batch, forage_scene *scene);
    void (*step)(void *state);
    void (*look)(const void *state, forage_scene *scene);
    void (*close)(void *state); /* NULL means free */

    /* Optional, as JSON text that forage frees and passes on in the page's data: what holds in
     * every game of the world, and what lies behind the player's next action. */
    char *(*legend)(const forage_world *world);
    char *(*reasons)(const void *state);
} forage_replay;

FORAGE_END

#endif
