/* Samples come in mirrored pairs, so that a pair's difference shows the slope alone. */
#include "search/cma/strategy.h"

#include "base/random.h"
#include "base/threads.h"
#include "search/origin.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Until then --keep-wide waits, since the first step may be far too wide. */
enum { NARROWING_UPDATES = 250 };

typedef struct {
    const Strategy *strategy;
    int64_t batch;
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

void strategy_draw(const Strategy *strategy, int64_t batch, size_t row, double *z) {
    if (!row && strategy->pacer.is_set) {
        memcpy(z, strategy->pacer.heading, strategy->space.count * sizeof *z);
        return;
    }
    forage_rng rng =
        forage_rng_open(stream_for(strategy->problem->seed, STREAM_BREEDING, (uint64_t)batch), row);
    rng_normals(&rng, z, strategy->space.count);
}

static void draw_row(void *context, size_t row, int slot) {
    (void)slot;
    const Sampling *sampling = context;
    const Strategy *strategy = sampling->strategy;
    strategy_draw(strategy, sampling->batch, row,
                  strategy->draws + row * strategy->gaussian.stride);
}

/* Drawing an earlier batch's rows again is cheaper than storing them. */
static void draw_rows(Strategy *strategy, int64_t batch, int threads) {
    if (strategy->drawn_batch != batch)
        for_each_row(&(Sampling){strategy, batch}, draw_row, threads);
    strategy->drawn_batch = batch;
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

void strategy_sample(Strategy *strategy, const Round *round, const Population *players) {
    const Factor *factor = &strategy->gaussian.factor;
    draw_rows(strategy, round->batch, round->threads);
    if (factor->size)
        factor_apply(factor, strategy->draws, row_count(strategy), strategy->steps, round->threads);
    for_each_row(&(Sampling){strategy, round->batch, players}, place_row, round->threads);
}

/* Generations play different games, so under noise a sample is known only by its rank in its own.
 * A probe or a guess is no sample, and takes the median's place, which weighs next to nothing. */
static void note_samples(Strategy *strategy, const Population *players, const Ranked *ranking) {
    size_t size = players->size;
    Population noted =
        population_part(&strategy->samples, (size_t)strategy->counts.waiting++ * size, size);
    for (size_t rank = 0, first_alike = 0; rank < size; rank++) {
        size_t member = ranking[rank].index;
        if (population_beats(players, ranking[first_alike].index, players, member))
            first_alike = rank;
        population_copy(&noted, member, players, member);
        if (!strategy->bests.counts.noisy) continue;
        noted.fitness[member] = -(double)first_alike;
        if (noted.outcome_count)
            memset(population_outcomes(&noted, member), 0, noted.outcome_count * sizeof(double));
    }
    size_t median = ranking[size / 2].index;
    if (origin_of(players, size - 1).role != ROLE_CHILD && median != size - 1)
        population_copy(&noted, size - 1, &noted, median);
}

/* As at a net's weights of 0. The pairs' steps would cancel for ever, so the first of each leads.
 * The last pair may hold a guess. */
static bool is_on_saddle(const Strategy *strategy, const double *weights) {
    bool pairs_tie = strategy->problem->costly && strategy->population > 2 * PAIR;
    for (size_t member = 0; member + PAIR < strategy->population; member += PAIR)
        pairs_tie &= weights[member] == weights[member + 1];
    return pairs_tie;
}

static void judge_rows(const Strategy *strategy, const double *weights, bool is_wide) {
    bool on_saddle = is_on_saddle(strategy, weights);
    memset(strategy->verdicts, 0, row_count(strategy) * sizeof(DrawWeights));
    for (size_t member = 0; member < strategy->population; member++) {
        DrawWeights *verdict = &strategy->verdicts[member / PAIR];
        double weight = weights[member], better = weight > 0 ? weight : 0;
        verdict->toward += (is_wide ? weight : better) * (member % PAIR && !on_saddle ? -1 : 1);
        verdict->better += better;
        verdict->worse += better - weight;
    }
}

bool strategy_learn(Strategy *strategy, const Round *round, const Population *players,
                    const Ranked *ranking) {
    note_samples(strategy, players, ranking);
    pacer_watch(&strategy->pacer, players);
    size_t span = (size_t)strategy->counts.span, size = strategy->population;
    if ((size_t)strategy->counts.waiting < span) return false;

    int threads = round->threads;
    bool is_wide = strategy_is_wide(strategy) && strategy->counts.updates >= NARROWING_UPDATES;
    Population samples = population_part(&strategy->samples, 0, span * size);
    rates_set(&strategy->rates, strategy->space.count, samples.size, span > 1,
              strategy->bests.counts.noisy);
    AUTO_FREE double *weights = rates_weigh(&strategy->rates, &samples);
    for (size_t back = 0; back < span; back++) {
        draw_rows(strategy, round->generation - (int64_t)back, threads);
        judge_rows(strategy, weights + (span - 1 - back) * size, is_wide);
        gaussian_learn(&strategy->gaussian, &strategy->rates, strategy->draws, strategy->verdicts,
                       row_count(strategy), strategy->rows, threads);
    }
    gaussian_move(&strategy->gaussian, strategy->gaussian.step,
                  is_wide ? wide_haste((double)strategy->counts.updates) : 1, threads);
    Rates rates = pacer_steer(&strategy->pacer, &strategy->gaussian, strategy->rates, 1);
    /* Held against its own variance alone, a short step is no sign to narrow. */
    double variance = is_wide ? 0 : chance_variance(weights, span * size);
    gaussian_adapt(&strategy->gaussian, &rates, variance, (size_t)++strategy->counts.updates,
                   threads);
    strategy->counts.waiting = 0;
    return true;
}
