#include "run/target.h"

#include "base/random.h"
#include "run/chance.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* The chance of a false confirmation in a whole run, if no disaster is too rare to be seen. */
static const double RISK = 0.005;

/* No sample shows a disaster that it has not met, so nothing is confirmed on fewer games than meet
 * one of 1 in 1000, or for a costly game of 1 in 100, with a chance of 99.99%. */
enum { FEWEST_GAMES = 10240, FEWEST_COSTLY_GAMES = 1024, LOOKS = 4 };
enum { BLOCK_GAMES = 64, FIRST_COSTLY_GAMES = 2, GAMES_AGAINST_LUCK = 32 };

/* Bernstein's bound, which allows for skew. Trial k gets the share 1 / (k (k + 1)) of the risk. */
static double margin(const Score *score, size_t column, const TargetRecord *record) {
    double k = (double)record->trials, rarity = forage_log(LOOKS * k * (k + 1) / RISK);
    return score_error(score, column) * sqrt(2 * rarity) +
           record->deepest * rarity / (double)score->blocks;
}

static bool is_feasible(const Goal *goal, const Score *score) {
    bool feasible = true;
    for (size_t i = 0; i < goal->constraints; i++)
        feasible &= score_mean(score, goal->aims[goal->objectives + i].column) <= 0;
    return feasible;
}

/* The games double until the mean is below the target, or far enough above it. */
bool try_target(Evaluator *evaluator, const Setup *setup, int64_t generation,
                const Population *players, TargetRecord *record) {
    const Aim *aim = setup->problem.goal.aims;
    double target = aim->sign * forage_settings_real(setup->settings, "target");
    size_t leader = population_leader(players);
    double fitness = players->fitness[leader];
    if (!(fitness >= target) || population_violation(players, leader) > 0) return true;

    bool costly = setup->world.costly;
    size_t fewest = costly ? FEWEST_COSTLY_GAMES : FEWEST_GAMES;
    Request request = {{population_genome(players, leader), 1,
                        .stream = stream_for(setup->seed, STREAM_TARGET, (uint64_t)generation)},
                       costly ? 1 : BLOCK_GAMES};
    TargetRecord after = *record;
    Score score = {0};
    for (int looks = 0; looks < LOOKS && !after.confirmed;) {
        size_t doubled = max_size(score.games, costly ? FIRST_COSTLY_GAMES : BLOCK_GAMES);
        request.batch.first_game = score.games;
        request.batch.game_count = looks ? doubled : min_size(doubled, fewest - score.games);
        if (!score_request(evaluator, setup, &request, &score)) return false;
        double mean = aim->sign * score_mean(&score, aim->column);
        if (!isfinite(mean) || !is_feasible(&setup->problem.goal, &score)) break;
        bool repeats = repeats_training(&setup->problem.goal, &score, players, leader);
        if (!repeats)
            after.deepest =
                fmax(after.deepest, fmax(mean, costly ? fitness : mean) - score.worst_block);
        if (mean < target) break;
        if (costly && repeats && after.deepest == 0 &&
            (score.games >= GAMES_AGAINST_LUCK || !may_be_luck(fitness, setup->games))) {
            after.confirmed = true;
        } else if (score.games >= fewest) {
            after.trials += !looks++;
            after.confirmed = mean - margin(&score, aim->column, &after) >= target;
        }
    }
    *record = after;
    return true;
}
