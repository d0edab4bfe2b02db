#include "assess/finals.h"

#include "assess/score.h"
#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { MOST_FINALISTS = 256, KEPT_ONE_IN = 4, BLOCKS_A_ROUND = 16 };

static size_t rounds_for(size_t finalists) {
    size_t rounds = 0;
    for (; finalists > 1; finalists = divide_up(finalists, KEPT_ONE_IN)) rounds++;
    return rounds;
}

/* As many as can play twice a generation's games in the first round. */
static size_t finalist_count(const Setup *setup, size_t candidates, size_t budget) {
    size_t count = min_size(candidates, MOST_FINALISTS);
    while (count > 2 && count * rounds_for(count) * 2 * setup->games > budget) count--;
    return count;
}

/* Under a noisy constraint the best in training are the luckiest, and may all be infeasible. So
 * half the places go to others from all through the ranking. */
static void choose_finalists(const Goal *goal, Population *finalists, size_t count) {
    population_keep_best(finalists, finalists->size);
    size_t feasible = 0, top = divide_up(count, 2);
    while (feasible < finalists->size && population_violation(finalists, feasible) == 0) feasible++;
    for (size_t i = top; goal->constraints && i < count && count < feasible; i++) {
        size_t from = top - 1 + (i + 1 - top) * (feasible - top) / (count - top);
        if (from != i) population_copy(finalists, i, finalists, from);
    }
    finalists->size = count;
}

/* With `caution`, a constraint must hold by that many standard errors. */
static void judge(const Goal *goal, const Score *scores, double caution,
                  const Population *finalists) {
    for (size_t i = 0; i < finalists->size; i++) {
        Score score = scores[i];
        /* Its failed games count as its average, unless they are most of them. */
        for (size_t column = 0; score.failed && column < MAX_TALLY_WIDTH; column++)
            score.sums[column] =
                score.failed > score.games
                    ? NAN
                    : score_mean(&scores[i], column) * (double)(score.games + score.failed);
        for (size_t aim = goal->objectives; aim < goal->objectives + goal->constraints; aim++) {
            size_t column = goal->aims[aim].column;
            score.sums[column] +=
                caution * fmax(score_error(&scores[i], column), 0) * (double)score.games;
        }
        Population member = population_part(finalists, i, 1);
        goal_judge(goal, score.sums, MAX_TALLY_WIDTH, 1, &member);
    }
}

/* Keeps the best quarter of the finalists, and of their scores. */
static void knock_out(const Goal *goal, Population *finalists, Score *scores) {
    const double caution = 2;
    judge(goal, scores, caution, finalists);
    AUTO_FREE Ranked *ranking = population_ranking(finalists);
    AUTO_FREE Score *all = allocate(finalists->size, sizeof *all);
    memcpy(all, scores, finalists->size * sizeof *all);
    population_keep_best(finalists, divide_up(finalists->size, KEPT_ONE_IN));
    for (size_t i = 0; i < finalists->size; i++) scores[i] = all[ranking[i].index];
    judge(goal, scores, 0, finalists);
}

static bool play_round(const Assessment *assessment, forage_batch batch, size_t games,
                       Score *scores) {
    const Setup *setup = assessment->setup;
    size_t width = evaluator_tally_width(assessment->evaluator);
    batch.game_count = field_games(setup, games);
    size_t block =
        setup->problem.goal.constraints ? divide_up(batch.game_count, BLOCKS_A_ROUND) : 0;
    Request request = {batch, block_for(setup, batch.game_count, block), .purpose = PURPOSE_FINAL};
    AUTO_FREE double *against_rivals = allocate(batch.genome_count, width * sizeof(double));
    if (!score_request(assessment->evaluator, setup, &request, scores) ||
        !rivals_add_games(assessment->rivals, assessment->evaluator, assessment->generation, &batch,
                          games, against_rivals))
        return false;
    for (size_t i = 0; i < batch.genome_count * width; i++)
        scores[i / width].sums[i % width] += against_rivals[i];
    return true;
}

bool play_finals(const Assessment *assessment, size_t budget, Population *finalists,
                 size_t *games_played) {
    const Setup *setup = assessment->setup;
    choose_finalists(&setup->problem.goal, finalists,
                     finalist_count(setup, finalists->size, budget));
    size_t games_per_round = budget / max_size(rounds_for(finalists->size), 1);
    AUTO_FREE Score *scores = allocate(finalists->size, sizeof *scores);
    forage_batch batch = {.stream = fresh_games(assessment, STREAM_FINALS)};
    while (finalists->size > 1) {
        size_t games = max_size(games_per_round / finalists->size, setup->games);
        batch.genomes = finalists->genomes;
        batch.genome_count = finalists->size;
        if (!play_round(assessment, batch, games, scores)) return false;
        batch.first_game += games;
        *games_played += batch.genome_count * games;
        knock_out(&setup->problem.goal, finalists, scores);
    }
    return true;
}
