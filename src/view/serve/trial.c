#include "view/serve/trial.h"

#include "base/json.h"
#include "base/random.h"
#include "base/stop.h"
#include "store/summary.h"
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

/* A failure says more than a score without a number. The queue's own probes are of other genomes.
 */
static void note_failure(void *context, const Evaluation *row, bool is_champions) {
    (void)is_champions;
    json_t *trial = context;
    if (row->result.status == CALL_OK || row->purpose != PURPOSE_FINAL) return;
    json_object_update_missing_new(trial, json_pack("{s{so so}}", "failure", "reason",
                                                    json_label(row_reason(row)), "stderr",
                                                    json_label(row->result.errors)));
}

/* Adds its "score" on the games that `score` plays, and the first "failure". */
static bool add_score(const Setup *setup, const Contestant *player, json_t *trial,
                      forage_error *error) {
    Evaluator *evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    Queue *queue = evaluator_queue(evaluator);
    if (queue) *queue_bookkeeping(queue) = (Bookkeeping){.observe = note_failure, .context = trial};
    Score score = {0};
    double deadline = clock_seconds() + SCORING_SECONDS / 2; /* each round doubles the time */
    while (score_add_games(evaluator, setup, player, stream_for(setup->seed, STREAM_SCORE, 0),
                           max_size(score.games, setup->world.costly ? 1 : 2), &score))
        if (score.failed || score.games >= MOST_SCORING_GAMES || clock_seconds() >= deadline) break;
    bool played = evaluator_check(evaluator, error);
    evaluator_close(evaluator);
    json_object_set_new(trial, "score", score_json(setup, &score));
    return played || json_object_get(trial, "failure");
}

static json_t *broken_constraints(const Goal *goal, const json_t *score) {
    json_t *names = json_array();
    for (const Aim *aim = goal->aims + goal->objectives; aim < goal->aims + goal_aim_count(goal);
         aim++)
        if (aim_violation(aim, json_measure_at(json_object_get(score, "measures"), aim->name)) > 0)
            json_array_append_new(names, json_label(aim->name));
    return names;
}

json_t *try_player(const Setup *setup, const json_t *request, forage_error *error) {
    json_auto_t *seed = field_read(&seed_field, request, error);
    if (!seed) return NULL;
    Setup reseeded = *setup;
    reseeded.seed = (uint64_t)json_integer_value(seed);
    const char *text = json_text_at(request, "text");
    Contestant player;
    json_auto_t *trial =
        contestant_read(&reseeded, text, &player, error)
            ? describe_player(setup, is_built_in(setup, text) ? text : "pasted", &player)
            : NULL;
    bool played = trial && add_score(setup, &player, trial, error);
    free(player.genome);
    if (!played) return NULL;
    json_object_set_new(trial, "broken",
                        broken_constraints(&setup->problem.goal, json_object_get(trial, "score")));
    return json_incref(trial);
}

json_t *try_board(const Setup *setup, const json_t *request, forage_error *error) {
    json_auto_t *board = field_read(&board_field, request, error);
    if (!board || !require_replay(setup->game, error)) return NULL;
    return record_player(setup, json_text_at(request, "text"), (uint64_t)json_integer_value(board),
                         MOST_RECORDING_BYTES, error);
}
