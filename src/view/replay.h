/* One game that its engine plays a step at a time, in a form that any viewer can draw. */
#ifndef VIEW_REPLAY_H
#define VIEW_REPLAY_H

#include "run/score.h"

enum { SCENE_WALL = 9, MAX_ACTORS = 4, MAX_BOARD_NUMBER = 1000000000 };

typedef struct {
    const char *name; /* NULL for the player, who comes first */
    int x, y, score;
    bool alive;
} Actor;

typedef struct {
    const char *title; /* of the board; may be NULL */
    int width, height;
    uint8_t *cells; /* row by row, from the top: an amount of food, or SCENE_WALL */
    Actor actors[MAX_ACTORS];
    int actor_count;
    int step, steps;
    bool over;
    const char *action; /* what the player is about to do */
} Scene;

/* What a game adds to be watched. `state` is its own. */
typedef struct {
    const forage_game *game;
    /* Fills in the scene's title, size and number of steps. */
    void *(*open)(const Setup *setup, const Contestant *player, forage_stream stream, uint64_t game,
                  Scene *scene);
    void (*close)(void *state);
    void (*step)(void *state);
    /* Fills in the rest. */
    void (*look)(const void *state, Scene *scene);
    /* For the page: what holds in every game of the world, and what lies behind the next action. */
    json_t *(*legend)(const forage_world *world);
    json_t *(*reasons)(const void *state);
} Replayer;

extern const Replayer robi_replayer, adaptio_replayer;

/* NULL for a game that cannot be watched. */
const Replayer *replayer_of(const forage_game *game);
bool require_replayer(const forage_game *game, forage_error *error);

typedef struct {
    const Replayer *replayer;
    void *state;
    Scene scene;
} Replay;

/* Board n, from 1, is the nth game that `score` plays. The setup and player outlive the replay. */
Replay replay_open(const Setup *setup, const Contestant *player, uint64_t board);
void replay_step(Replay *replay);
void replay_close(Replay *replay);

/* A game as frames for the page (Recording in page/types.d.ts). Only the start of a very long or
 * busy one is recorded. Adds its rough size to *bytes. */
json_t *record_game(const Setup *setup, const Contestant *player, uint64_t board, size_t *bytes);

#endif
