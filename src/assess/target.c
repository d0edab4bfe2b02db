#include "assess/target.h"

#include "assess/repeats.h"
#include "assess/score.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* The chance of a false confirmation in a whole run, if no disaster is too rare to be seen. */
static const double RISK = 0.005;

/* No sample shows a disaster that it has not met, so nothing is confirmed on fewer games than meet
 * one of 1 in 1000, or for a costly game of 1 in 100, with a chance of 99.99%. */
enum { FEWEST_GAMES = 10240, FEWEST_COSTLY_GAMES = 1024, LOOKS = 4 };
enum { BLOCK_GAMES = 64, FIRST_COSTLY_GAMES = 2 };

/* Bernstein's bound, which allows for skew. Trial k gets the share 1 / (k (k + 1)) of the risk. */
static double margin(const Score *score, size_t column, const TargetRecord *record) {
    double k = (double)record->trials, rarity = forage_log(LOOKS * k * (k + 1) / RISK);
    return score_error(score, column) * sqrt(2 * rarity) +
           record->deepest * rarity / (double)score->blocks;
}

static bool is_feasible(const Goal *goal, const Score *score) {
    bool feasible = true;
    for (size_t i = goal->objectives; i < goal_aim_count(goal); i++)
        feasible &= aim_violation(&goal->aims[i], score_mean(score, goal->aims[i].column)) == 0;
    return feasible;
}

/* The games double until the mean is below the target, or far enough above it. */
static bool try_under_noise(const Assessment *assessment, const Population *leader, double target,
                            TargetRecord *record) {
    const Setup *setup = assessment->setup;
    const Aim *aim = setup->problem.goal.aims;
    bool costly = setup->world.costly;
    size_t fewest = costly ? FEWEST_COSTLY_GAMES : FEWEST_GAMES;
    Request request = {{leader->genomes, 1, .stream = fresh_games(assessment, STREAM_TARGET)},
                       costly ? 1 : BLOCK_GAMES,
                       .purpose = PURPOSE_CHECK};
    Score score = {0};
    for (int looks = 0; looks < LOOKS && !record->confirmed;) {
        size_t doubled = max_size(score.games, costly ? FIRST_COSTLY_GAMES : BLOCK_GAMES);
        request.batch.first_game = score.games + score.failed;
        request.batch.game_count = looks ? doubled : min_size(doubled, fewest - score.games);
        if (!score_request(assessment->evaluator, setup, &request, &score)) return false;
        double mean = aim->sign * score_mean(&score, aim->column);
        if (!isfinite(mean) || score.failed > score.games ||
            !is_feasible(&setup->problem.goal, &score))
            break;
        if (score_error(&score, aim->column) != 0)
            record->deepest = fmax(record->deepest, fmax(mean, costly ? *leader->fitness : mean) -
                                                        score.worst_block);
        if (mean < target) break;
        if (score.games < fewest) continue;
        record->trials += !looks++;
        record->confirmed = mean - margin(&score, aim->column, record) >= target;
    }
    return true;
}

bool try_target(const Assessment *assessment, const Population *players, TargetRecord *record) {
    const Setup *setup = assessment->setup;
    const NoiseJudge *judge = assessment->judge;
    double target =
        setup->problem.goal.aims[0].sign * forage_settings_real(setup->settings, "target");
    Population leader = population_part(players, population_leader(players), 1);
    if (!(*leader.fitness >= target) || population_violation(&leader, 0) > 0) return true;

    TargetRecord after = *record;
    after.confirmed = judge->given == NOISE_NO;
    if (setup->world.costly && noise_is_open(judge)) {
        Request request = {{.stream = fresh_games(assessment, STREAM_TARGET),
                            .game_count = repeats_for_target(judge)},
                           .purpose = PURPOSE_CHECK};
        size_t same;
        if (!play_repeats(assessment, &leader, request, &same)) return false;
        after.repeats = (int64_t)same;
        after.confirmed = same > 0;
        after.saw_noise = !same;
    }
    if (!after.confirmed && !try_under_noise(assessment, &leader, target, &after)) return false;
    *record = after;
    return true;
}
