#include "view/recording.h"

#include "base/json.h"
#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>

enum { MOST_CELLS_COMPARED = 25000000 };

/* Brings `digits` up to date, and returns the place and new value of each that changed. */
static json_t *changed_cells(const forage_scene *scene, char *digits) {
    json_t *changes = json_array();
    for (size_t i = 0, area = scene_area(scene); i < area; i++) {
        if (digits[i] == '0' + scene->cells[i]) continue;
        digits[i] = (char)('0' + scene->cells[i]);
        json_array_append_new(changes, json_integer((json_int_t)i));
        json_array_append_new(changes, json_integer(scene->cells[i]));
    }
    return changes;
}

static json_t *score_of(const forage_actor *actor) {
    bool whole = fabs(actor->score) < 0x1p53 && actor->score == floor(actor->score);
    return whole ? json_integer((json_int_t)actor->score) : json_measure(actor->score);
}

static json_t *frame_of(const Replay *replay, char *digits) {
    const forage_scene *scene = &replay->scene;
    json_t *actors = json_array();
    for (const forage_actor *actor = scene->actors; actor < scene->actors + scene->actor_count;
         actor++)
        json_array_append_new(
            actors, json_pack("[iioi]", actor->x, actor->y, score_of(actor), !actor->out));
    return json_pack("[o o? o o]", actors, scene->over ? NULL : json_label(scene->action),
                     changed_cells(scene, digits), replay_reasons(replay));
}

/* The engine gets there far sooner than a replay would. */
static json_t *final_score(const Setup *setup, const Contestant *player, uint64_t board) {
    Evaluator *evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    forage_batch batch = {player->genome,
                          1,
                          player->bot,
                          stream_for(setup->seed, STREAM_SCORE, 0),
                          .first_game = board - 1,
                          .game_count = 1};
    const double *tallies = evaluate(evaluator, &(Request){batch});
    json_t *score = json_measure(tallies ? *tallies : NAN);
    evaluator_close(evaluator);
    return score;
}

json_t *record_game(const Setup *setup, const Contestant *player, uint64_t board,
                    size_t most_bytes) {
    Replay replay = replay_open(setup, player, board);
    const forage_scene *scene = &replay.scene;
    size_t area = scene_area(scene), frame_bytes = 0;
    AUTO_FREE char *digits = allocate(area + 1, 1);
    for (size_t i = 0; i < area; i++) digits[i] = (char)('0' + scene->cells[i]);
    json_t *names = json_array(), *frames = json_array();
    for (int i = 1; i < scene->actor_count; i++)
        json_array_append_new(names, json_label(scene->actors[i].name));
    json_t *recording = json_pack("{sI so si si si ss so so}", "board", (json_int_t)board, "title",
                                  json_label(scene->title ? scene->title : ""), "width",
                                  scene->width, "height", scene->height, "steps", scene->steps,
                                  "cells", digits, "rivals", names, "frames", frames);
    for (;; replay_step(&replay)) {
        json_t *frame = frame_of(&replay, digits);
        frame_bytes += json_dumpb(frame, NULL, 0, JSON_COMPACT);
        if (frame_bytes > most_bytes && json_array_size(frames)) {
            json_decref(frame);
            break;
        }
        json_array_append_new(frames, frame);
        if (scene->over || json_array_size(frames) * area > MOST_CELLS_COMPARED) break;
    }
    replay_close(&replay);
    const json_t *last = json_array_get(frames, json_array_size(frames) - 1);
    if (!json_is_null(json_array_get(last, 1)))
        json_object_set_new(recording, "final_score", final_score(setup, player, board));
    return recording;
}
