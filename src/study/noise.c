#include "study/noise.h"

#include "base/json.h"

#include <forage/toolkit.h>
#include <math.h>

/* Thirty repeats miss a disaster that strikes one seed in ten once in 25 runs. A simulator that is
 * not given the seed has only itself to disagree with. */
enum { REPEATS = 30, REPEATS_FOR_TARGET = 34, REPEATS_WITHOUT_SEED = 3, GAMES_A_REPEAT = 10 };

/* Repeats are asked for in a few lots, each time that the run doubles in length. One extra game in
 * every generation would cost a whole round where the population just fills the cores. */
int64_t repeats_due(const NoiseJudge *judge, int64_t games) {
    int64_t due = games > 0;
    for (int64_t mark = 32; mark <= games; mark *= 2)
        due = mark / GAMES_A_REPEAT < REPEATS ? mark / GAMES_A_REPEAT : due + 1;
    return judge->takes_seed || due < REPEATS_WITHOUT_SEED ? due : REPEATS_WITHOUT_SEED - 1;
}

size_t repeats_for_champion(const NoiseJudge *judge, int64_t games) {
    int64_t in_all = games / GAMES_A_REPEAT < REPEATS ? games / GAMES_A_REPEAT : REPEATS;
    return judge->takes_seed && in_all > judge->same ? (size_t)(in_all - judge->same) : 1;
}

size_t repeats_for_target(const NoiseJudge *judge) {
    return judge->takes_seed ? REPEATS_FOR_TARGET : REPEATS_WITHOUT_SEED;
}

size_t most_repeats(int64_t games) {
    NoiseJudge judge = {.takes_seed = true};
    judge.same = repeats_due(&judge, games);
    return (size_t)judge.same + repeats_for_champion(&judge, games);
}

/* A penalty is a whole number, or at least a large one, and says nothing of the other values. */
double round_off_scale(double value) {
    const double largest = 1e6;
    return isfinite(value) && value != round(value) ? fmin(fabs(value), largest) : 0;
}

void noise_calibrate(NoiseJudge *judge, const Population *population, size_t member) {
    for (size_t i = 0; i < min_size(population->measure_count, COUNT_OF(judge->scales)); i++)
        if (judge->scales[i] == 0)
            judge->scales[i] = round_off_scale(population_measures(population, member)[i]);
}

/* A count that happens to fit is not the result of arithmetic in single precision. */
static bool are_single(double a, double b) {
    return (float)a == a && (float)b == b && (a != round(a) || b != round(b));
}

static bool is_round_off(double a, double b, double scale) {
    double share = are_single(a, b) ? 2e-6 : 1e-9;
    return isfinite(a - b) && fabs(a - b) <= share * fmax(fabs(a), fabs(b)) + 1e-14 * scale;
}

bool noise_agrees(const NoiseJudge *judge, const Goal *goal, const Population *population,
                  size_t member, const double *tally) {
    double fitness, outcomes[FORAGE_MAX_MEASURES + 2];
    Population game = {1, .fitness = &fitness, population->outcome_count, outcomes};
    goal_judge(goal, tally, 0, 1, &game);
    if (!isfinite(fitness) || !isfinite(population->fitness[member]))
        return fitness == population->fitness[member];
    bool agrees = is_round_off(fitness, population->fitness[member], judge->scales[0]);
    for (size_t i = 1; i < goal->objectives; i++)
        agrees &=
            is_round_off(outcomes[i], population_outcomes(population, member)[i], judge->scales[i]);
    const double *measures =
        population->measure_count ? population_measures(population, member) : NULL;
    if (!measures || isnan(measures[0]))
        return agrees && is_round_off(population_violation(&game, 0),
                                      population_violation(population, member), 0);
    for (size_t i = goal->objectives; i < goal_aim_count(goal); i++)
        agrees &= is_round_off(tally[goal->aims[i].column], measures[i], judge->scales[i]);
    return agrees;
}

json_t *noise_json(const NoiseJudge *judge) {
    return json_pack("{sb sb sI sI}", "has_differed", judge->has_differed, "takes_seed",
                     judge->takes_seed, "asked", (json_int_t)judge->asked, "same",
                     (json_int_t)judge->same);
}

void noise_restore(NoiseJudge *judge, const json_t *saved) {
    judge->has_differed = json_is_true(json_object_get(saved, "has_differed"));
    judge->takes_seed = json_is_true(json_object_get(saved, "takes_seed"));
    judge->asked = json_integer_at(saved, "asked");
    judge->same = json_integer_at(saved, "same");
}
