/* A player's true score: its mean over games that played no part in finding it. */
#ifndef ASSESS_SCORE_H
#define ASSESS_SCORE_H

#include "evaluate/evaluator.h"
#include "setup/contestant.h"

enum { MAX_TALLY_WIDTH = TALLY_MEASURES + FORAGE_MAX_MEASURES };

/* Start from {0}. The arrays are by column of a tally. */
typedef struct {
    size_t games, blocks;
    size_t failed;     /* slow games with no finite result, which the rest leaves out */
    bool is_champions; /* as in Request; for the caller to set */
    double sums[MAX_TALLY_WIDTH];
    /* Over the blocks: their games times the square of their mean's distance from the whole's. */
    double deviations[MAX_TALLY_WIDTH];
    double worst_block; /* its mean of the first objective, turned so that higher is better */
} Score;

/* The block for a request of that many games: a slow game's are kept apart, so that one that fails
 * does not spoil the others. */
size_t block_for(const Setup *setup, size_t games, size_t if_quick);

/* Adds the request's games to a score for each of its genomes. False if cut short. */
bool score_request(Evaluator *evaluator, const Setup *setup, const Request *request, Score *scores);

/* Plays `games` more games of the stream. False if cut short. */
bool score_add_games(Evaluator *evaluator, const Setup *setup, const Contestant *player,
                     forage_stream stream, size_t games, Score *score);

double score_mean(const Score *score, size_t column);
double score_error(const Score *score, size_t column); /* the mean's; NaN for one game */

/* {"mean", "stderr", "games"} for the first objective, and the mean of each measure: beside those,
 * or under "measures" where a goal names them or a name is taken. */
json_t *score_json(const Setup *setup, const Score *score);

#endif
