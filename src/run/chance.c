#include "run/chance.h"

#include <forage/toolkit.h>
#include <math.h>

static bool is_alike(double a, double b) { return fabs(a - b) <= 1e-12 * fabs(b); }

bool repeats_training(const Goal *goal, const Score *score, const Population *population,
                      size_t member) {
    bool repeats = true;
    for (size_t i = 0; i < goal->objectives + goal->constraints; i++) {
        const Aim *aim = &goal->aims[i];
        repeats &= score_error(score, aim->column) == 0;
        if (i >= goal->objectives) continue;
        double trained =
            i ? population_outcomes(population, member)[i] : population->fitness[member];
        repeats &= is_alike(aim->sign * score_mean(score, aim->column), trained);
    }
    return repeats;
}

bool may_be_luck(double fitness, size_t games) {
    double hundredths = fitness * (double)games * 100;
    return is_alike(round(hundredths), hundredths);
}

static bool has_round_outcome(const Goal *goal, const Population *population, size_t member,
                              size_t games) {
    bool any = may_be_luck(population->fitness[member], games);
    for (size_t i = 1; i < goal->objectives; i++)
        any |= may_be_luck(population_outcomes(population, member)[i], games);
    return any;
}

/* One end of a front may be free of a noise that the rest has. */
bool look_for_chance(Evaluator *evaluator, const Setup *setup, forage_stream stream,
                     const Population *population, Score *certain) {
    enum { ON_A_FRONT = 6, GAMES = 2, GAMES_AGAINST_LUCK = 16 };
    const Goal *goal = &setup->problem.goal;
    AUTO_FREE Ranked *ranking = population_ranking(population);
    size_t valid = 0;
    for (size_t i = 0; i < population->size; i++) valid += isfinite(population->fitness[i]) != 0;
    size_t count = min_size(goal->objectives > 1 ? ON_A_FRONT : 1, valid),
           games = GAMES_AGAINST_LUCK;
    Population tried = population_like(population, count);
    for (size_t i = 0; i < count; i++)
        population_copy(&tried, i, population,
                        ranking[i ? i * (valid - 1) / (count - 1) : 0].index);
    for (size_t i = 0; i < count; i++)
        if (!has_round_outcome(goal, &tried, i, setup->games)) games = GAMES;
    AUTO_FREE Score *scores = allocate(count, sizeof *scores);
    Request request = {{tried.genomes, count, .stream = stream, .game_count = games},
                       .block_games = 1};
    bool played = score_request(evaluator, setup, &request, scores), repeated = played;
    for (size_t i = 0; i < count && repeated; i++)
        repeated = repeats_training(goal, &scores[i], &tried, i);
    *certain = repeated ? scores[0] : (Score){0};
    population_free(&tried);
    return played;
}
