/* Whether a game has any chance in it. If it has none, playing a genome again teaches nothing. */
#ifndef RUN_CHANCE_H
#define RUN_CHANCE_H

#include "run/score.h"

/* Whether every game gave what that member had in training. */
bool repeats_training(const Goal *goal, const Score *score, const Population *population,
                      size_t member);

/* A game with few results, such as a win or a loss, often repeats one by luck. */
bool may_be_luck(double fitness, size_t games);

/* Replays the leader, and on a front a few others. Gives `certain` the
 * leader's games if none showed chance, and otherwise no games. False if cut short. */
bool look_for_chance(Evaluator *evaluator, const Setup *setup, forage_stream stream,
                     const Population *population, Score *certain);

#endif
