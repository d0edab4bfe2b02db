/* Learning from results in any order. The distribution has moved on since a stale sample was drawn,
 * so the sample has two sets of draws: those that made it then, and those that would make it now.
 * Each tell is a share of an update, and no sample waits. */
#include "search/cma/strategy.h"

#include "base/matrix.h"
#include "search/origin.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Batches may play different games. Where that is most of what sets results apart, those of one
 * batch stand close together in the ranking: by chance they would be a third of it apart. */
static bool batches_differ(const Population *results) {
    AUTO_FREE Ranked *ranking = population_ranking(results);
    size_t pairs = 0, distance = 0;
    for (size_t i = 0; i < results->size; i++)
        for (size_t j = 0; j < i; j++) {
            bool together = origin_of(results, ranking[i].index).batch ==
                            origin_of(results, ranking[j].index).batch;
            pairs += together;
            distance += together ? i - j : 0;
        }
    return 5 * distance < pairs * (results->size + 1);
}

static void rank_within_batches(const Population *results) {
    AUTO_FREE double *merits = allocate(results->size, sizeof *merits);
    for (size_t i = 0; i < results->size; i++) {
        double lead = 0, rivals = 0;
        for (size_t j = 0; j < results->size; j++) {
            if (origin_of(results, i).batch != origin_of(results, j).batch) continue;
            lead +=
                population_beats(results, i, results, j) - population_beats(results, j, results, i);
            rivals++;
        }
        merits[i] = isfinite(results->fitness[i]) ? lead / rivals : -INFINITY;
    }
    memcpy(results->fitness, merits, results->size * sizeof *merits);
    for (size_t i = 0; i < results->size * results->outcome_count; i++) results->outcomes[i] = 0;
}

static double *weigh(const Strategy *strategy, const Population *samples) {
    Population results = population_like(
        &(Population){.outcome_count = samples->outcome_count, .note_count = ORIGIN_NOTES},
        samples->size);
    for (size_t i = 0; i < samples->size; i++) population_copy(&results, i, samples, i);
    if (strategy->bests.counts.noisy && batches_differ(&results)) rank_within_batches(&results);
    double *weights = rates_weigh(&strategy->rates, &results);
    population_free(&results);
    return weights;
}

/* No longer than a draw could well be, or one far sample would outweigh all others. */
static void clip(double *draws, size_t size) {
    double n = (double)size, squares = 0;
    for (size_t i = 0; i < size; i++) squares += draws[i] * draws[i];
    double scale = fmin(1, (sqrt(n) + 2 * n / (n + 2)) / sqrt(squares));
    for (size_t i = 0; i < size; i++) draws[i] = isfinite(squares) ? scale * draws[i] : 0;
}

/* Folds and rounding give many points one genome. The old draws tell which of them was meant. */
static void find_draws(const Strategy *strategy, Origin origin, const double *genome, double *then,
                       double *now) {
    const Gaussian *gaussian = &strategy->gaussian;
    if (origin.role == ROLE_CHILD) strategy_draw(strategy, origin.batch, origin.place / PAIR, then);
    for (size_t i = 0; origin.place % PAIR && i < gaussian->size; i++) then[i] = -then[i];
    if (gaussian->factor.size) factor_apply(&gaussian->factor, then, 1, now, 1);
    else memcpy(now, then, gaussian->size * sizeof *now);
    for (size_t i = 0; i < gaussian->size; i++) {
        double mean = gaussian->mean[i], deviation = gaussian->deviations[i];
        double point = axis_nearest(&strategy->space, &strategy->space.axes[i], genome,
                                    mean + deviation * now[i]);
        now[i] = (point - mean) / deviation;
    }
    if (gaussian->factor.size) factor_solve(&gaussian->factor, now);
    clip(now, gaussian->size);
    if (origin.role != ROLE_CHILD) memcpy(then, now, gaussian->size * sizeof *then);
}

/* Each part learns from the draws that do not mislead it:
 * - The paths take the old draws, which by chance alone add up to nothing.
 * - The mean takes some of each. By the old alone it would overshoot, and by the new it would
 *   keep falling back.
 * - The shape takes the new, less the drift that they share. With it, the poor samples would all
 *   lie behind, and the way ahead would shrink. */
static void teach(Strategy *strategy, const Rates *rates, const Population *samples,
                  const double *weights, double haste, int threads) {
    const double share_of_old = 0.6;
    Gaussian *gaussian = &strategy->gaussian;
    size_t count = samples->size, stride = gaussian->stride;
    AUTO_FREE double *memory = allocate(2 * count + 2, stride * sizeof(double));
    double *then = memory, *now = then + count * stride, *drift = now + count * stride,
           *move = drift + stride;
    AUTO_FREE DrawWeights *verdicts = allocate(count, sizeof *verdicts);
    for (size_t k = 0; k < count; k++) {
        double *old = then + k * stride, *fresh = now + k * stride, better = fmax(weights[k], 0);
        double pull = strategy_is_wide(strategy) ? weights[k] : better;
        find_draws(strategy, origin_of(samples, k), population_genome(samples, k), old, fresh);
        for (size_t i = 0; i < gaussian->size; i++) {
            gaussian->step[i] += pull * old[i];
            move[i] += haste * pull * (fresh[i] + share_of_old * (old[i] - fresh[i]));
            drift[i] += (fresh[i] - old[i]) / (double)count;
        }
        verdicts[k] = (DrawWeights){.better = better, .worse = better - weights[k]};
    }
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < gaussian->size; i++) now[k * stride + i] -= drift[i];
    gaussian_learn(gaussian, rates, now, verdicts, count, then, threads);
    gaussian_move(gaussian, move, 1, threads);
}

/* Errors in the shape add up while their effect is not yet seen, above all those of stretching
 * single genes that are correlated. */
static Rates careful_rates(const Strategy *strategy, double share) {
    Rates rates = rates_in_part(&strategy->rates, strategy->space.count, share);
    rates.scales.against *= 0.7;
    rates.correlations.against *= 0.7;
    if (strategy->gaussian.factor.size) rates.scales.from_all *= 0.15;
    return rates;
}

/* Tells that saw the same slope line up, which is no reason for longer steps. Under noise they
 * hardly do, and to allow for it would keep narrowing the samples. */
static double step_variance(const Strategy *strategy, const double *weights, size_t count,
                            double lag) {
    const Gaussian *gaussian = &strategy->gaussian;
    return strategy_is_wide(strategy)
               ? dot(gaussian->step, gaussian->step, gaussian->size) / (double)gaussian->size
               : (1 + 0.65 * fmin(lag, 3)) * chance_variance(weights, count);
}

/* The factors here were tuned on a simulated clock, with 4 to 1,024 workers. */
bool strategy_learn_arrivals(Strategy *strategy, const Round *round, const Population *samples) {
    size_t size = strategy->population, pending = round->pending ? round->pending->size : 0;
    double lag = sqrt((double)pending / (double)size);
    size_t span = (size_t)strategy->counts.span * max_size((size_t)(lag + 0.5), 1);
    bool noisy = strategy->bests.counts.noisy;
    rates_set(&strategy->rates, strategy->space.count, size * span, span > 1, noisy);
    double share = (double)samples->size / (double)(size * span);
    Rates rates = careful_rates(strategy, share);
    AUTO_FREE double *weights = weigh(strategy, samples);
    double haste = (double)samples->size / (double)size /
                   (noisy ? (double)span : (double)strategy->counts.span);
    if (strategy_is_wide(strategy))
        haste *= wide_haste((double)strategy->counts.updates / (double)span);
    teach(strategy, &rates, samples, weights, haste, round->threads);
    pacer_watch(&strategy->pacer, samples);
    rates = pacer_steer(&strategy->pacer, &strategy->gaussian, rates, share);
    gaussian_adapt(&strategy->gaussian, &rates,
                   step_variance(strategy, weights, samples->size, lag),
                   (size_t)++strategy->counts.updates, round->threads);

    return (size_t)strategy->counts.updates % span == 0;
}
