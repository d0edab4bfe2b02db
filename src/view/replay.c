#include "view/replay.h"

#include "base/json.h"
#include "base/random.h"

#include <forage/toolkit.h>

/* With the first frame, which holds the whole board, a recording stays below 300 kB. */
enum { MOST_FRAME_BYTES = 160000, MOST_CELLS_COMPARED = 25000000 };

const Replayer *replayer_of(const forage_game *game) {
    static const Replayer *const replayers[] = {&robi_replayer, &adaptio_replayer, NULL};
    for (size_t i = 0; replayers[i]; i++)
        if (replayers[i]->game == game) return replayers[i];
    return NULL;
}

bool require_replayer(const forage_game *game, forage_error *error) {
    return replayer_of(game) ||
           bad_input(error,
                     "the game %s has no replay; score measures a genome, and report draws a run",
                     game->name);
}

static size_t area_of(const Scene *scene) { return (size_t)scene->width * (size_t)scene->height; }

Replay replay_open(const Setup *setup, const Contestant *player, uint64_t board) {
    Replay replay = {replayer_of(setup->game)};
    if (!replay.replayer) fatal("a replay was asked of a game that has none");
    replay.state = replay.replayer->open(setup, player, stream_for(setup->seed, STREAM_SCORE, 0),
                                         board - 1, &replay.scene);
    replay.scene.cells = allocate(area_of(&replay.scene), 1);
    replay.replayer->look(replay.state, &replay.scene);
    return replay;
}

void replay_step(Replay *replay) {
    replay->replayer->step(replay->state);
    replay->replayer->look(replay->state, &replay->scene);
}

void replay_close(Replay *replay) {
    replay->replayer->close(replay->state);
    free(replay->scene.cells);
}

/* Brings `digits` up to date, and returns the place and new value of each that changed. */
static json_t *changed_cells(const Scene *scene, char *digits) {
    json_t *changes = json_array();
    for (size_t i = 0, area = area_of(scene); i < area; i++) {
        if (digits[i] == '0' + scene->cells[i]) continue;
        digits[i] = (char)('0' + scene->cells[i]);
        json_array_append_new(changes, json_integer((json_int_t)i));
        json_array_append_new(changes, json_integer(scene->cells[i]));
    }
    return changes;
}

static json_t *frame_of(const Replay *replay, char *digits) {
    const Scene *scene = &replay->scene;
    json_t *actors = json_array();
    for (const Actor *actor = scene->actors; actor < scene->actors + scene->actor_count; actor++)
        json_array_append_new(actors,
                              json_pack("[iiii]", actor->x, actor->y, actor->score, actor->alive));
    return json_pack("[o s? o o]", actors, scene->over ? NULL : scene->action,
                     changed_cells(scene, digits), replay->replayer->reasons(replay->state));
}

json_t *record_game(const Setup *setup, const Contestant *player, uint64_t board, size_t *bytes) {
    Replay replay = replay_open(setup, player, board);
    const Scene *scene = &replay.scene;
    size_t area = area_of(scene), frame_bytes = 0;
    AUTO_FREE char *digits = allocate(area + 1, 1);
    for (size_t i = 0; i < area; i++) digits[i] = (char)('0' + scene->cells[i]);
    json_t *names = json_array(), *frames = json_array();
    for (int i = 1; i < scene->actor_count; i++)
        json_array_append_new(names, json_string(scene->actors[i].name));
    json_t *recording = json_pack("{sI so si si si ss so so}", "board", (json_int_t)board, "title",
                                  json_label(scene->title ? scene->title : ""), "width",
                                  scene->width, "height", scene->height, "steps", scene->steps,
                                  "cells", digits, "rivals", names, "frames", frames);
    for (;; replay_step(&replay)) {
        json_t *frame = frame_of(&replay, digits);
        frame_bytes += json_dumpb(frame, NULL, 0, JSON_COMPACT);
        if (frame_bytes > MOST_FRAME_BYTES) {
            json_decref(frame);
            break;
        }
        json_array_append_new(frames, frame);
        if (scene->over || json_array_size(frames) * area > MOST_CELLS_COMPARED) break;
    }
    replay_close(&replay);
    *bytes += area + frame_bytes;
    return recording;
}
