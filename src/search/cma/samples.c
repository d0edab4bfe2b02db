/* Samples come in mirrored pairs, so that a pair's difference shows the slope alone. */
#include "search/cma/strategy.h"

#include "base/random.h"
#include "base/threads.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Strategy *strategy;
    int64_t generation;
    const Population *players;
} Sampling;

static size_t row_count(const Strategy *strategy) { return divide_up(strategy->population, PAIR); }

static void for_each_row(Sampling *sampling, LoopBody *body, int threads) {
    enum { GENES_WORTH_SHARING = 1 << 14 };
    size_t rows = row_count(sampling->strategy);
    if (rows * sampling->strategy->space.count >= GENES_WORTH_SHARING)
        parallel_for(threads, rows, body, sampling);
    else
        for (size_t row = 0; row < rows; row++) body(sampling, row, 0);
}

static void draw_row(void *context, size_t row, int slot) {
    (void)slot;
    const Sampling *sampling = context;
    const Strategy *strategy = sampling->strategy;
    forage_rng rng = forage_rng_open(
        stream_for(strategy->problem->seed, STREAM_BREEDING, (uint64_t)sampling->generation), row);
    rng_normals(&rng, strategy->draws + row * strategy->gaussian.stride, strategy->space.count);
}

static void place_row(void *context, size_t row, int slot) {
    (void)slot;
    const Sampling *sampling = context;
    const Strategy *strategy = sampling->strategy;
    const Gaussian *gaussian = &strategy->gaussian;
    size_t stride = gaussian->stride;
    const double *step = (gaussian->factor.size ? strategy->steps : strategy->draws) + row * stride;
    double *point = strategy->rows + row * stride;
    for (size_t member = PAIR * row; member < min_size(PAIR * row + PAIR, strategy->population);
         member++) {
        double sign = member % PAIR ? -1 : 1;
        for (size_t i = 0; i < gaussian->size; i++)
            point[i] = gaussian->mean[i] + sign * gaussian->deviations[i] * step[i];
        space_genome(&strategy->space, point, population_genome(sampling->players, member));
    }
}

void strategy_sample(const Strategy *strategy, int64_t generation, const Population *players,
                     int threads) {
    Sampling sampling = {strategy, generation, players};
    const Factor *factor = &strategy->gaussian.factor;
    for_each_row(&sampling, draw_row, threads);
    if (factor->size)
        factor_apply(factor, strategy->draws, row_count(strategy), strategy->steps, threads);
    for_each_row(&sampling, place_row, threads);
}

/* Generations play different games, so under noise a sample is known only by its rank in its own.
 * A replayed record is no sample, and takes the median's place, which weighs next to nothing. */
static void note_samples(Strategy *strategy, const Population *players, const Ranked *ranking,
                         bool replayed) {
    size_t size = players->size;
    Population noted =
        population_part(&strategy->samples, (size_t)strategy->counts.waiting++ * size, size);
    for (size_t rank = 0, first_alike = 0; rank < size; rank++) {
        size_t member = ranking[rank].index;
        if (population_beats(players, ranking[first_alike].index, players, member))
            first_alike = rank;
        population_copy(&noted, member, players, member);
        if (!strategy->keeper.counts.noisy) continue;
        noted.fitness[member] = -(double)first_alike;
        if (noted.outcome_count)
            memset(population_outcomes(&noted, member), 0, noted.outcome_count * sizeof(double));
    }
    size_t median = ranking[size / 2].index;
    if (replayed && median != size - 1) population_copy(&noted, size - 1, &noted, median);
}

/* Each sample's weight, in the order of play. Samples that tie share theirs. */
static double *weigh(const Strategy *strategy) {
    Population samples = population_part(&strategy->samples, 0, strategy->rates.samples);
    AUTO_FREE Ranked *ranking = population_ranking(&samples);
    double *weights = allocate(samples.size, sizeof(double));
    for (size_t first = 0, end = 0; first < samples.size; first = end) {
        double sum = 0;
        while (end < samples.size &&
               !population_beats(&samples, ranking[first].index, &samples, ranking[end].index))
            sum += strategy->rates.weights[end++];
        for (size_t i = first; i < end; i++)
            weights[ranking[i].index] = sum / (double)(end - first);
    }
    return weights;
}

/* Of each entry of the step, had the same weights fallen on the samples by chance. A step that is
 * shorter because both samples of a pair did well thus counts as a sign to shrink. */
static double chance_variance(const double *weights, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double better = weights[i] > 0 ? weights[i] : 0;
        sum += better;
        squares += better * better;
    }
    double variance = squares - (sum * sum - squares) / (double)(count - 1);
    return variance > 1e-9 * squares ? variance : 0; /* all tie, but for rounding */
}

static void judge_rows(const Strategy *strategy, const double *weights) {
    memset(strategy->verdicts, 0, row_count(strategy) * sizeof(Verdict));
    for (size_t member = 0; member < strategy->population; member++) {
        Verdict *verdict = &strategy->verdicts[member / PAIR];
        double weight = weights[member], better = weight > 0 ? weight : 0;
        verdict->toward += member % PAIR ? -better : better;
        verdict->better += better;
        verdict->worse += better - weight;
    }
}

bool strategy_learn(Strategy *strategy, int64_t generation, const Population *players,
                    const Ranked *ranking, int threads) {
    bool replayed = keeper_replays(&strategy->keeper, generation);
    bool was_noisy = strategy->keeper.counts.noisy;
    keeper_tell(&strategy->keeper, generation, players, ranking[0].index);
    if (strategy->keeper.counts.noisy != was_noisy) strategy->counts.waiting = 0;
    note_samples(strategy, players, ranking, replayed);
    size_t span = (size_t)strategy->counts.span, size = strategy->population;
    if ((size_t)strategy->counts.waiting < span) return false;

    rates_set(&strategy->rates, strategy->space.count, size, span, strategy->keeper.counts.noisy);
    AUTO_FREE double *weights = weigh(strategy);
    for (size_t back = 0; back < span; back++) {
        /* Drawing an earlier generation's rows again is cheaper than storing them. */
        if (back)
            for_each_row(&(Sampling){strategy, generation - (int64_t)back}, draw_row, threads);
        judge_rows(strategy, weights + (span - 1 - back) * size);
        gaussian_learn(&strategy->gaussian, &strategy->rates, strategy->draws, strategy->verdicts,
                       row_count(strategy), strategy->rows, threads);
    }
    gaussian_update(&strategy->gaussian, &strategy->rates, chance_variance(weights, span * size),
                    (size_t)++strategy->counts.updates, threads);
    strategy->counts.waiting = 0;
    return true;
}
