#include "search/cma/gaussian.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Gaussian gaussian_new(size_t size, bool correlated) {
    size_t stride = padded(size);
    return (Gaussian){.size = size,
                      .stride = stride,
                      .mean = allocate(stride, sizeof(double)),
                      .deviations = allocate(stride, sizeof(double)),
                      .paths = allocate(PATHS * stride, sizeof(double)),
                      .factor = factor_new(correlated ? size : 0),
                      .step = allocate(stride, sizeof(double)),
                      .spreads = allocate(stride, sizeof(double)),
                      .scratch = allocate(stride, sizeof(double))};
}

void gaussian_free(Gaussian *gaussian) {
    factor_free(&gaussian->factor);
    free(gaussian->mean);
    free(gaussian->deviations);
    free(gaussian->paths);
    free(gaussian->step);
    free(gaussian->spreads);
    free(gaussian->scratch);
}

void gaussian_reset(Gaussian *gaussian) {
    memset(gaussian->paths, 0, PATHS * gaussian->stride * sizeof(double));
    memset(gaussian->fills, 0, sizeof gaussian->fills);
    factor_reset(&gaussian->factor);
}

/* In several sums at once, which a compiler may turn into vectors without changing their order. */
static double squared_length(const double *row, size_t stride) {
    enum { SUMS = 8 };
    double sums[SUMS] = {0}, total = 0;
    for (size_t i = 0; i < stride; i += SUMS)
        for (size_t j = 0; j < SUMS; j++) sums[j] += row[i + j] * row[i + j];
    for (size_t j = 0; j < SUMS; j++) total += sums[j];
    return total;
}

void gaussian_learn(Gaussian *gaussian, const Rates *rates, const double *draws,
                    const DrawWeights *verdicts, size_t rows, double *weighted, int threads) {
    size_t size = gaussian->size, stride = gaussian->stride;
    double *restrict step = gaussian->step, *restrict spreads = gaussian->spreads;
    for (size_t row = 0; row < rows; row++) {
        const double *z = draws + row * stride;
        DrawWeights verdict = verdicts[row];
        /* A long draw is often bad for its length alone, so the worse ones count by direction. */
        double squared = squared_length(z, stride);
        double worse = squared > 1e-100 ? verdict.worse * (double)size / squared : 0;
        double for_scales = verdict.better - rates->scales.against * worse;
        for (size_t i = 0; i < size; i++) {
            step[i] += verdict.toward * z[i];
            spreads[i] += for_scales * z[i] * z[i];
        }

        gaussian->step_variance += verdict.toward * verdict.toward;
        gaussian->weight_for_scales += verdict.better - rates->scales.against * verdict.worse;
        if (!gaussian->factor.size) continue;
        const Learning *learning = &rates->correlations;
        double weight = learning->from_all * (verdict.better - learning->against * worse);
        for (size_t i = 0; i < stride; i++) weighted[row * stride + i] = weight * z[i];
        gaussian->weight_for_correlations += verdict.better - learning->against * verdict.worse;
    }
    if (gaussian->factor.size) factor_gather(&gaussian->factor, weighted, draws, rows, threads);
}

void gaussian_move(const Gaussian *gaussian, const double *step, double share, int threads) {
    if (gaussian->factor.size) {
        factor_apply(&gaussian->factor, step, 1, gaussian->scratch, threads);
        step = gaussian->scratch;
    }
    for (size_t i = 0; i < gaussian->size; i++)
        gaussian->mean[i] += share * gaussian->deviations[i] * step[i];
}

static double *extend_path(Gaussian *gaussian, int which, double rate, bool takes_step) {
    double *path = gaussian->paths + (size_t)which * gaussian->stride;
    double fresh = takes_step && gaussian->step_variance > 0 ? rate * (2 - rate) : 0;
    double share = fresh > 0 ? sqrt(fresh / gaussian->step_variance) : 0;
    for (size_t i = 0; i < gaussian->size; i++)
        path[i] = (1 - rate) * path[i] + share * gaussian->step[i];
    gaussian->fills[which] = (1 - rate) * (1 - rate) * gaussian->fills[which] + fresh;
    return path;
}

/* Where genes are closely correlated, stretching one would throw the distribution off its ridge. */
static void learn_scales(Gaussian *gaussian, const Learning *learning, bool steady, double growth) {
    double *path = extend_path(gaussian, SCALE_PATH, learning->path, steady);
    double damping = fmax(1, 5 / factor_thinness(&gaussian->factor) - 4);
    double from_path = learning->from_path / (2 * damping);
    double from_all = learning->from_all / (2 * damping);
    double by_chance =
        from_path * gaussian->fills[SCALE_PATH] + from_all * gaussian->weight_for_scales;
    for (size_t i = 0; i < gaussian->size; i++) {
        double x = from_path * path[i] * path[i] + from_all * gaussian->spreads[i] - by_chance;
        double stretch = 1 + x + x * x / 2; /* near e^x, and above 0 */
        gaussian->deviations[i] *= growth * stretch;
        path[i] /= stretch;
    }
}

static void learn_correlations(Gaussian *gaussian, const Learning *learning, bool steady) {
    const Factor *factor = &gaussian->factor;
    const double *path = extend_path(gaussian, CORRELATION_PATH, learning->path, steady);
    for (size_t i = 0; i < gaussian->size; i++)
        gaussian->scratch[i] = learning->from_path * path[i];
    factor_gather(factor, gaussian->scratch, path, 1, 1);
    double by_chance = learning->from_path * gaussian->fills[CORRELATION_PATH] +
                       learning->from_all * gaussian->weight_for_correlations;
    for (size_t i = 0; i < factor->size; i++) factor->change[i * factor->stride + i] -= by_chance;
}

void gaussian_adapt(Gaussian *gaussian, const Rates *rates, double chance_variance, size_t updates,
                    int threads) {
    /* Each generation's games have a slope of their own, which is no reason for longer steps. */
    if (!rates->noisy || chance_variance > gaussian->step_variance)
        gaussian->step_variance = chance_variance;

    /* Steps that line up should have been longer, and steps that cancel shorter. */
    const double *path = extend_path(gaussian, STEP_PATH, rates->step_path, true);
    double n = (double)gaussian->size, fill = gaussian->fills[STEP_PATH];
    double squared = squared_length(path, gaussian->stride);
    double usual_length = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    double excess = sqrt(squared) / usual_length - sqrt(fill);
    double growth = forage_exp(fmin(1, excess * rates->step_gain));
    /* While the step size is far too small, the other paths would learn only that. */
    bool steady = squared < (2 + 4 / (n + 1)) * n * fill;

    learn_scales(gaussian, &rates->scales, steady, growth);
    if (gaussian->factor.size) {
        learn_correlations(gaussian, &rates->correlations, steady);
        if (updates % rates->absorb_every == 0)
            factor_absorb(&gaussian->factor, rates->risky, gaussian->deviations,
                          gaussian->paths + CORRELATION_PATH * gaussian->stride, threads);
    }
    memset(gaussian->step, 0, gaussian->stride * sizeof(double));
    memset(gaussian->spreads, 0, gaussian->stride * sizeof(double));
    gaussian->step_variance = gaussian->weight_for_scales = gaussian->weight_for_correlations = 0;
}

void gaussian_update(Gaussian *gaussian, const Rates *rates, double chance_variance, size_t updates,
                     int threads) {
    gaussian_move(gaussian, gaussian->step, 1, threads);
    gaussian_adapt(gaussian, rates, chance_variance, updates, threads);
}
