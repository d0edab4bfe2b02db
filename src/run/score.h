/* A player's true score: its mean over games that played no part in finding it. */
#ifndef RUN_SCORE_H
#define RUN_SCORE_H

#include "parallel/evaluator.h"
#include "run/setup.h"

/* A genome, or one of the game's bots. */
typedef struct {
    void *genome; /* never NULL */
    int bot;      /* as in forage_batch */
} Contestant;

/* From a GENOME argument: a built-in name, a run folder, a file or the genome itself. The caller
 * frees player->genome, also on failure. */
bool contestant_read(const Setup *setup, const char *argument, Contestant *player,
                     forage_error *error);

/* Opens the setup for a GENOME argument, and reads the player. Settings that are not given come
 * from the argument if it is a run folder, or else from `companion` (optional) if that is one. A
 * name that only another game has selects that game. On failure there is nothing to free. */
bool contestant_open(const Context *context, json_t *given, const char *argument,
                     const char *companion, Setup *setup, Contestant *player, forage_error *error);

typedef struct {
    forage_tally tally;
    size_t games;
} Score;

/* Plays `games` more games of the stream. False if stopped. */
bool score_add_games(Evaluator *evaluator, const Contestant *player, forage_stream stream,
                     size_t games, Score *score);

double score_mean(const Score *score);
double score_error(const Score *score); /* the mean's standard error; NaN for one game */

/* {"mean", "stderr", "games"} and the mean of each of the game's measures. */
json_t *score_json(const forage_game *game, const Score *score);

/* A sum of scores as a fitness: one that is not finite ranks last. */
double as_fitness(double sum, size_t games);

#endif
