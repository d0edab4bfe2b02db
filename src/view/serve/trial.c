#include "view/serve/trial.h"

#include "base/json.h"
#include "base/random.h"
#include "base/stop.h"
#include "view/players.h"
#include "view/replay.h"
#include "view/serve/form.h"

#include <forage/toolkit.h>

/* A genome is scored for about that long, or on that many games. */
static const double SCORING_SECONDS = 0.3;
enum { MOST_SCORING_GAMES = 16384 };

static const forage_setting seed_field = {"seed", FORAGE_INTEGER, "1", .min = 1, .max = 0x1p53 - 1};
static const forage_setting board_field = {"board", FORAGE_INTEGER, "1", .min = 1,
                                           .max = MAX_BOARD_NUMBER};

/* On the games that `score` plays. */
static json_t *quick_score(const Setup *setup, const Contestant *player, forage_error *error) {
    Evaluator *evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    Score score = {0};
    double deadline = clock_seconds() + SCORING_SECONDS / 2; /* each round doubles the time */
    while (score_add_games(evaluator, setup, player, stream_for(setup->seed, STREAM_SCORE, 0),
                           max_size(score.games, setup->world.costly ? 1 : 2), &score))
        if (score.games >= MOST_SCORING_GAMES || clock_seconds() >= deadline) break;
    bool played = evaluator_check(evaluator, error);
    evaluator_close(evaluator);
    return played ? score_json(setup, &score) : NULL;
}

json_t *try_player(const Setup *setup, const json_t *request, forage_error *error) {
    json_auto_t *seed = field_read(&seed_field, request, error);
    if (!seed) return NULL;
    Setup reseeded = *setup;
    reseeded.seed = (uint64_t)json_integer_value(seed);
    const char *text = json_text_at(request, "text");
    Contestant player;
    json_t *score = contestant_read(&reseeded, text, &player, error)
                        ? quick_score(setup, &player, error)
                        : NULL;
    json_t *description =
        score ? describe_player(setup, is_built_in(setup, text) ? text : "pasted", &player) : NULL;
    json_object_set_new(description, "score", score);
    free(player.genome);
    return description;
}

json_t *try_board(const Setup *setup, const json_t *request, forage_error *error) {
    json_auto_t *board = field_read(&board_field, request, error);
    if (!board || !require_replay(setup->game, error)) return NULL;
    return record_player(setup, json_text_at(request, "text"), (uint64_t)json_integer_value(board),
                         MOST_RECORDING_BYTES, error);
}
