/* Where a start begins, and when it is over. */
#include "search/cma/strategy.h"

#include "base/random.h"
#include "genome/genome.h"
#include "genome/operators.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { FEWEST_SAMPLES = 4, MOST_SAMPLES = 8192 };

static size_t least_span(size_t population) { return divide_up(FEWEST_SAMPLES, population); }
size_t most_span(size_t population) { return max_size(MOST_SAMPLES / population, 4); }

/* As a share of each axis's width. The longer the genome, the shorter the best step. */
static double start_step(const Strategy *strategy) {
    return strategy->first_step > 0 ? strategy->first_step
                                    : fmin(0.25, 1.5 / sqrt((double)strategy->space.count));
}

/* Keeps each deviation wide enough to try an integer's neighbours, and no wider than the bounds
 * make useful. Very wide samples find distant peaks, but being reflected at the bounds they pull
 * the mean there, so restarts alternate between the two. */
static void limit_deviations(const Strategy *strategy) {
    const Gaussian *gaussian = &strategy->gaussian;
    double least = fmin(0.2, (strategy->rates.parents + 1) / (double)gaussian->size);
    for (size_t i = 0; i < gaussian->size; i++) {
        const Axis *axis = &strategy->space.axes[i];
        double *deviation = &gaussian->deviations[i];
        double most = (axis->high - axis->low) / (strategy->counts.restarts % 2 ? 10 : 3);
        if (axis->whole) {
            double unit = axis->log ? 1 / axis_value(&strategy->space, axis, gaussian->mean[i]) : 1;
            if (*deviation < least * unit) *deviation = least * unit;
        }
        if (*deviation > most) *deviation = most;
    }
}

static void forget_progress(Strategy *strategy) {
    strategy->counts.updates_since_progress = strategy->counts.flat_updates = 0;
}

/* At the mean that has been set. */
static void start(Strategy *strategy, double step, size_t span) {
    Gaussian *gaussian = &strategy->gaussian;
    gaussian_reset(gaussian);
    strategy->pacer.lead = 0;
    strategy->pacer.is_set = 0;
    for (size_t i = 0; i < gaussian->size; i++)
        gaussian->deviations[i] = step * strategy->space.axes[i].width;
    memcpy(strategy->average, gaussian->mean, gaussian->size * sizeof(double));
    strategy->counts.span = (int64_t)span;
    strategy->counts.updates = strategy->counts.waiting = 0;
    forget_progress(strategy);
}

/* As wide as those genomes lie about the mean. */
static void inherit_deviations(const Strategy *strategy, const Population *genomes) {
    const Gaussian *gaussian = &strategy->gaussian;
    const double least_step = 0.002;
    double *point = gaussian->scratch, squares = 0;
    for (size_t member = 0; member < genomes->size; member++) {
        space_point(&strategy->space, population_genome(genomes, member), point);
        for (size_t i = 0; i < gaussian->size; i++) {
            double apart = (point[i] - gaussian->mean[i]) / strategy->space.axes[i].width;
            squares += apart * apart;
        }
    }
    double step = sqrt(squares / (double)(2 * genomes->size * gaussian->size));
    /* Founders may be as far apart as random genomes, which is no size for a step. */
    if (strategy->problem->costly) step = fmin(step, start_step(strategy));
    for (size_t i = 0; i < gaussian->size; i++)
        gaussian->deviations[i] = fmax(step, least_step) * strategy->space.axes[i].width;
}

/* The better half, less those that only tie with the worst, as the invalid do. */
static size_t promising_count(const Population *players, const Ranked *ranking) {
    size_t count = players->size / 2, worst = ranking[players->size - 1].index;
    while (count > 1 && !population_beats(players, ranking[count - 1].index, players, worst))
        count--;
    return count;
}

/* Founders may sit on different peaks, so only random genomes are averaged. Where few of those are
 * of any use, their region is small. */
void strategy_begin(Strategy *strategy, const Round *round, const Population *players,
                    const Ranked *ranking) {
    const Gaussian *gaussian = &strategy->gaussian;
    const Population *founders = strategy->opening.founders;
    size_t half = players->size / 2, count = founders->size ? 1 : half;
    if (!founders->size && (round->generation || strategy->problem->costly))
        count = promising_count(players, ranking);
    rates_set(&strategy->rates, gaussian->size, count < half ? 2 * count : players->size, false,
              false);
    memset(gaussian->mean, 0, gaussian->size * sizeof(double));
    for (size_t rank = 0; rank < count; rank++) {
        space_point(&strategy->space, population_genome(players, ranking[rank].index),
                    gaussian->scratch);
        for (size_t i = 0; i < gaussian->size; i++)
            gaussian->mean[i] += strategy->rates.weights[rank] * gaussian->scratch[i];
    }
    double narrowing =
        count < half
            ? forage_pow((double)count / (double)players->size / (double)(round->generation + 1),
                         1 / (double)gaussian->size)
            : 1;
    start(strategy, founders->size ? founder_step(strategy) : narrowing * start_step(strategy),
          least_span(players->size));
    if (founders->size > 1 && strategy->first_step == 0) inherit_deviations(strategy, founders);
    rates_set(&strategy->rates, gaussian->size, players->size, false, false);
    limit_deviations(strategy);
}

void strategy_follow(Strategy *strategy, const Population *players, const Ranked *ranking) {
    space_point(&strategy->space, population_genome(players, ranking[0].index),
                strategy->gaussian.mean);
    start(strategy, founder_step(strategy), least_span(players->size));
    Population better = population_best(players, divide_up(players->size, 2));
    if (strategy->first_step == 0) inherit_deviations(strategy, &better);
    population_free(&better);
    rates_set(&strategy->rates, strategy->space.count, players->size, false, false);
    limit_deviations(strategy);
}

static bool can_grow(const Strategy *strategy) {
    return 2 * (size_t)strategy->counts.span <= most_span(strategy->population);
}

static void restart(Strategy *strategy, int64_t generation, const Population *players,
                    const Ranked *ranking, const double *result) {
    const Space *space = &strategy->space;
    AUTO_FREE double *genome = allocate(1, genome_bytes(space->shape));
    space_genome(space, result, genome);
    bests_retire(&strategy->bests, genome, players, ranking[players->size / 2].index);
    forage_rng rng = forage_rng_open(
        stream_for(strategy->problem->seed, STREAM_REFOUNDING, (uint64_t)generation), 0);
    genome_draw(space->shape, &rng, genome);
    space_point(space, genome, strategy->gaussian.mean);
    start(strategy, start_step(strategy),
          can_grow(strategy) ? 2 * (size_t)strategy->counts.span
                             : least_span(strategy->population));
    strategy->counts.restarts++;
}

/* Its steps are down to the last digits of the real genes, or it has lost its shape. */
static bool has_collapsed(const Strategy *strategy) {
    const Gaussian *gaussian = &strategy->gaussian;
    size_t reals = 0, settled = 0;
    for (size_t i = 0; i < gaussian->size; i++) {
        const Axis *axis = &strategy->space.axes[i];
        double least =
            2e-15 * fabs(gaussian->mean[i]) + 1e-14 * (axis->width < 1 ? axis->width : 1);
        if (!isfinite(gaussian->mean[i] + gaussian->deviations[i])) return true;
        reals += !axis->whole;
        settled += !axis->whole && gaussian->deviations[i] < least;
    }
    return (reals && settled == reals) || factor_thinness(&gaussian->factor) < 1e-13;
}

static void note_progress(Strategy *strategy, const Population *players, const Ranked *ranking) {
    size_t median = ranking[players->size / 2].index, last = ranking[players->size - 1].index;
    if (!strategy->counts.updates_since_progress++ ||
        population_beats(players, median, &strategy->best_median, 0)) {
        population_copy(&strategy->best_median, 0, players, median);
        strategy->counts.updates_since_progress = 1;
    }
    /* Under noise, a few failures among many full scores still have something to teach. */
    if (bests_finds_flat(&strategy->bests, players, ranking[0].index,
                         strategy->bests.counts.noisy ? last : median))
        strategy->counts.flat_updates++;
    else if (strategy->counts.flat_updates) strategy->counts.flat_updates--;
}

double strategy_step(const Strategy *strategy) {
    double sum = 0;
    for (size_t i = 0; i < strategy->space.count; i++)
        sum += strategy->gaussian.deviations[i] / strategy->space.axes[i].width;
    return sum / (double)strategy->space.count;
}

/* For when noise hides the slope: averages more samples, and moves the step size half the way back
 * to its first value, on a log scale. */
static void grow(Strategy *strategy) {
    double widening = sqrt(fmax(1, start_step(strategy) / strategy_step(strategy)));
    for (size_t i = 0; i < strategy->space.count; i++) strategy->gaussian.deviations[i] *= widening;
    strategy->counts.span *= 2;
    forget_progress(strategy);
}

void strategy_review(Strategy *strategy, int64_t generation, const Population *players,
                     const Ranked *ranking) {
    bool noisy = strategy->bests.counts.noisy;
    strategy_centre(strategy, players, ranking);
    note_progress(strategy, players, ranking);

    /* About the updates that it takes to shrink the steps a thousandfold. */
    int64_t patience = 10 + (int64_t)(30 * strategy->space.count / strategy->rates.samples);
    bool stalled = strategy->counts.updates_since_progress > patience + (noisy ? 20 : 120);
    if (strategy->counts.flat_updates > patience || has_collapsed(strategy))
        restart(strategy, generation, players, ranking, strategy->gaussian.mean);
    else if (stalled && noisy && can_grow(strategy)) grow(strategy);
    else if (stalled) restart(strategy, generation, players, ranking, strategy->average);
    limit_deviations(strategy);
}
