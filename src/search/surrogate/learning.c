#include "search/surrogate/learning.h"

#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const double FLATTEST = 0.1; /* the least curvature believed, as a share of the greatest */
static const double LEAST_GRAINS = 0.25; /* deviation */
static const double WIDEST = 0.4;        /* deviation, as a share of the bounds */

static double mirrored(double x, double low, double high) {
    if (x < low) x = low + (low - x);
    if (x > high) x = high - (x - high);
    return clamp(x, low, high);
}

void place_sample(const Gaussian *gaussian, const Embedding *chart, const double *z,
                  double *point) {
    AUTO_FREE double *step = allocate(gaussian->stride, sizeof(double));
    factor_apply(&gaussian->factor, z, 1, step, 1);
    for (size_t i = 0; i < gaussian->size; i++) {
        const Axis *axis = &chart->space.axes[i];
        point[i] =
            mirrored(gaussian->mean[i] + gaussian->deviations[i] * step[i], axis->low, axis->high);
    }
}

void limit_spread(const Gaussian *gaussian, const Embedding *chart) {
    for (size_t i = 0; i < chart->numbers; i++) {
        const Axis *axis = &chart->space.axes[i];
        gaussian->mean[i] = clamp(gaussian->mean[i], axis->low, axis->high);
        gaussian->deviations[i] =
            clamp(gaussian->deviations[i], LEAST_GRAINS * chart_grain(chart, i, gaussian->mean[i]),
                  WIDEST * (axis->high - axis->low));
    }
}

void stretch(const Gaussian *gaussian, double factor) {
    for (size_t i = 0; i < gaussian->size; i++) gaussian->deviations[i] *= factor;
}

/* The draws that would have given the point, cut to a length that chance might give them. */
static void find_draws(const Gaussian *gaussian, const double *point, double *z) {
    double n = (double)gaussian->size;
    for (size_t i = 0; i < gaussian->size; i++)
        z[i] = (point[i] - gaussian->mean[i]) / gaussian->deviations[i];
    factor_solve(&gaussian->factor, z);
    z[0] += 1e-100; /* even the mean needs a direction */
    double share = fmin(1, (sqrt(n) + 2 * n / (n + 2)) / sqrt(dot(z, z, gaussian->size)));
    for (size_t i = 0; i < gaussian->size; i++) z[i] *= share;
}

double learn_from_samples(Gaussian *gaussian, const Rates *rates, const Modeller *modeller,
                          const double *first, forage_rng *rng) {
    size_t bytes = modeller->chart.size * sizeof(double), count = rates->samples;
    AUTO_MATRIX Matrix draws = matrix_new(count, gaussian->size);
    AUTO_MATRIX Matrix scratch = matrix_new(count, gaussian->size);
    AUTO_FREE double *point = memcpy(allocate(1, bytes), first, bytes);
    Population samples = population_new(count, 0);
    for (size_t i = 0; i < count; i++) {
        double *z = matrix_row(&draws, i);
        rng_normals(rng, z, gaussian->size);
        if (i) place_sample(gaussian, &modeller->chart, z, point);
        samples.fitness[i] = -point_merit(modeller, point);
        find_draws(gaussian, point, z);
    }
    AUTO_FREE double *weights = rates_weigh(rates, &samples);
    AUTO_FREE DrawWeights *verdicts = allocate(count, sizeof *verdicts);
    for (size_t i = 0; i < count; i++)
        verdicts[i] = (DrawWeights){fmax(weights[i], 0), fmax(weights[i], 0), fmax(-weights[i], 0)};
    gaussian_learn(gaussian, rates, draws.values, verdicts, count, scratch.values, 1);
    gaussian_update(gaussian, rates, chance_variance(weights, count), 0, 1);
    limit_spread(gaussian, &modeller->chart);
    AUTO_FREE Ranked *ranking = population_ranking(&samples);
    population_free(&samples);
    return ranking[0].fitness - ranking[count / 2].fitness;
}

void learn_from_curvature(Gaussian *gaussian, const Matrix *curvature, double share) {
    size_t size = gaussian->size;
    AUTO_MATRIX Matrix axes = matrix_diagonalise(curvature);
    AUTO_MATRIX Matrix weighted = matrix_new(size, size);
    AUTO_FREE double *logs = allocate(size, sizeof(double));
    double steepest = 0, mean = 0;
    for (size_t i = 0; i < size; i++) steepest = fmax(steepest, fabs(matrix_row(curvature, i)[i]));
    for (size_t i = 0; i < size; i++) {
        logs[i] = forage_log(fabs(matrix_row(curvature, i)[i]) / steepest + FLATTEST);
        mean += logs[i] / (double)size;
    }
    if (!isfinite(mean)) return;
    for (size_t i = 0; i < size; i++)
        add_scaled(matrix_row(&weighted, i), forage_exp(share * (mean - logs[i])) - 1,
                   matrix_row(&axes, i), size);
    factor_gather(&gaussian->factor, weighted.values, axes.values, size, 1);
    factor_absorb(&gaussian->factor, false, gaussian->deviations,
                  gaussian->paths + CORRELATION_PATH * gaussian->stride, 1);
}
