#include "search/cma/rates.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

/* Scales the weights to a sum of 1 or -1, and returns how many equal ones they are worth. */
static double normalise(double *weights, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fabs(weights[i]);
        squares += weights[i] * weights[i];
    }
    for (size_t i = 0; i < count; i++) weights[i] /= sum;
    return sum * sum / squares;
}

/* Noise needs slower learning, and so does the rugged ground that a restart suggests. */
static Learning learning(const Rates *rates, double n, double unknowns, double worse_parents,
                         bool grown) {
    const double most_once_grown = 0.15;
    double parents = rates->parents, samples = (double)rates->samples;
    double one = 1 / (2 * (unknowns / n + 1) * forage_pow(n + 1, 0.75) + parents / 2);
    double all = 1.5 * one * (parents + 1 / parents - 2 + samples / (2 * (samples + 5)));
    all = fmin(all, grown ? most_once_grown : 1 - one);
    double care = rates->noisy ? 0.5 : 1;
    return (Learning){fmin(sqrt(parents * one * care), 1), one * care, all * care,
                      1 + fmin(one / all, 2 * worse_parents / (parents + 2))};
}

static double step_gain(const Rates *rates, double n) {
    const double most_under_noise = 0.05;
    double damping = 1 + rates->step_path + 2 * fmax(0, sqrt((rates->parents - 1) / (n + 1)) - 1);
    double gain = rates->step_path / (0.7 * damping);
    return rates->noisy ? fmin(gain, most_under_noise) : gain;
}

static void plan_absorbing(Rates *rates, double n) {
    Learning full = rates->correlations;
    /* An update takes at most this share of any direction's variance. */
    double loss = full.from_path + full.from_all * (1 + (n - 1) * full.against);
    rates->risky = loss > 0.75;
    rates->absorb_every = rates->risky ? 1 : (size_t)(0.75 / loss);
}

void rates_set(Rates *rates, size_t dimensions, size_t samples, bool grown, bool noisy) {
    if (rates->samples == samples && rates->grown == grown && rates->noisy == noisy) return;
    rates_free(rates);
    double n = (double)dimensions, *weights = allocate(samples, sizeof(double));
    for (size_t i = 0; i < samples; i++)
        weights[i] = forage_log((double)(samples + 1) / (double)(2 * i + 2));
    double parents = normalise(weights, samples / 2);
    double worse_parents = normalise(weights + samples / 2, samples - samples / 2);
    *rates = (Rates){samples, grown, noisy, weights, parents, (parents + 2) / (n + parents + 5)};
    rates->step_gain = step_gain(rates, n);
    rates->scales = learning(rates, n, n, worse_parents, grown);
    rates->correlations = learning(rates, n, n * (n + 1) / 2, worse_parents, grown);
    plan_absorbing(rates, n);
}

void rates_free(Rates *rates) { free(rates->weights); }

static Learning learning_in_part(Learning whole, double share) {
    return (Learning){whole.path * share, whole.from_path * share, whole.from_all * share,
                      whole.against};
}

Rates rates_in_part(const Rates *rates, size_t dimensions, double share) {
    Rates part = *rates;
    part.step_path *= share;
    part.step_gain *= share;
    part.scales = learning_in_part(rates->scales, share);
    part.correlations = learning_in_part(rates->correlations, share);
    plan_absorbing(&part, (double)dimensions);
    return part;
}

double *rates_weigh(const Rates *rates, const Population *samples) {
    size_t count = samples->size;
    AUTO_FREE Ranked *ranking = population_ranking(samples);
    double *weights = allocate(count, sizeof(double));
    for (size_t first = 0, end = 0, rank = 0; first < count; first = end) {
        while (end < count &&
               !population_beats(samples, ranking[first].index, samples, ranking[end].index))
            end++;
        double sum = 0;
        while (rank < end * rates->samples / count) sum += rates->weights[rank++];
        for (size_t i = first; i < end; i++)
            weights[ranking[i].index] = sum / (double)(end - first);
    }
    return weights;
}

double chance_variance(const double *weights, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double better = weights[i] > 0 ? weights[i] : 0;
        sum += better;
        squares += better * better;
    }
    double variance = squares - (sum * sum - squares) / (double)(count - 1);
    return variance > 1e-9 * squares ? variance : 0; /* all tie, but for rounding */
}
