/* CMA's state. An update learns from the samples of one or more whole generations, so its
 * population can grow while every generation plays --population genomes. */
#ifndef SEARCH_CMA_STRATEGY_H
#define SEARCH_CMA_STRATEGY_H

#include "search/cma/pacer.h"
#include "search/opening.h"
#include "search/reals/bests.h"
#include "search/reals/space.h"

#include <math.h>

enum { PAIR = 2 }; /* the samples that one row of draws gives */

typedef struct {
    const Problem *problem;
    Opening opening;
    size_t population;
    double first_step; /* 0 unless it was given */
    bool keeps_wide;
    Space space;

    Gaussian gaussian;
    Pacer pacer;
    Bests bests;
    double *average; /* of the recent means, which evens out the noise of a game */
    /* Without genomes: the samples that wait for the next update, and the best of the medians. */
    Population samples, best_median;
    struct {
        int64_t restarts;
        int64_t span, waiting; /* the generations in an update, and those played toward the next */
        int64_t updates, updates_since_progress, flat_updates;
    } counts;

    /* Scratch, for one generation. */
    Rates rates;
    double *draws, *steps, *rows; /* a row for each pair: z, z U, and any other use */
    DrawWeights *verdicts;
    int64_t drawn_batch; /* whose rows `draws` has; -1 for none */
} Strategy;

static inline double founder_step(const Strategy *strategy) {
    return strategy->first_step > 0 ? strategy->first_step : FOUNDER_STEP;
}

/* Noise keeps the mean jittering, and samples that narrow to still it end in the nearest dip. Under
 * --keep-wide the mean learns from the worse half too, and slows down instead. */
static inline bool strategy_is_wide(const Strategy *strategy) {
    return strategy->keeps_wide && strategy->bests.counts.noisy;
}

/* The share of its step that the mean then takes, after that many whole updates. */
static inline double wide_haste(double updates) { return 1 / sqrt(1 + updates / 100); }

/* The most generations that an update spans. */
size_t most_span(size_t population);

/* From players that were not drawn from the distribution, such as generation 0. */
void strategy_begin(Strategy *strategy, const Round *round, const Population *players,
                    const Ranked *ranking);
/* Begins again at the players' leader, which came from outside and is the best so far. */
void strategy_follow(Strategy *strategy, const Population *players, const Ranked *ranking);

/* After an update, with its last generation: restarts or takes more samples, if it is time. */
void strategy_review(Strategy *strategy, int64_t generation, const Population *players,
                     const Ranked *ranking);

/* Part of that review: corrects the mean near bounds, and extends its average. */
void strategy_centre(const Strategy *strategy, const Population *players, const Ranked *ranking);

/* The mean deviation, as a share of each axis's width. */
double strategy_step(const Strategy *strategy);

/* The draws of one pair. */
void strategy_draw(const Strategy *strategy, int64_t batch, size_t row, double *z);
void strategy_sample(Strategy *strategy, const Round *round, const Population *players);

/* These learn from a whole batch in its order, and from any samples. Each returns whether that
 * completed an update. */
bool strategy_learn(Strategy *strategy, const Round *round, const Population *players,
                    const Ranked *ranking);
bool strategy_learn_arrivals(Strategy *strategy, const Round *round, const Population *samples);

#endif
