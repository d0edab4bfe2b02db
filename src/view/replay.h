/* One game, played a step at a time through its forage_replay. */
#ifndef VIEW_REPLAY_H
#define VIEW_REPLAY_H

#include "assess/score.h"

#include <forage/replay.h>

enum { MAX_BOARD_NUMBER = 1000000000 };

bool require_replay(const forage_game *game, forage_error *error);

/* The scene is always fit to draw: its cells are in range, and its names and action are set. */
typedef struct {
    const forage_replay *hooks;
    void *state;
    forage_scene scene;
} Replay;

/* Board n, from 1, is the nth game that `score` plays. The setup and player outlive the replay. */
Replay replay_open(const Setup *setup, const Contestant *player, uint64_t board);
void replay_step(Replay *replay);
void replay_close(Replay *replay);

static inline size_t scene_area(const forage_scene *scene) {
    return (size_t)scene->width * (size_t)scene->height;
}

/* NULL for a game without a replay, and {} for one without a legend. */
json_t *replay_legend(const Setup *setup);
/* JSON's null for a game that gives none. */
json_t *replay_reasons(const Replay *replay);

#endif
