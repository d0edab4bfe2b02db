#include "search/surrogate/kernel.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The variances of the quadratic's coefficients, where those of its mixed terms are 1. A bowl that
 * is round in the frame, or in which each number acts alone, is likelier than any other. */
static const double CONSTANT = 10;
static const double LINEAR = 3;
static const double ROUND = 1;
static const double SEPARATE = 2.5;

static const double OPTION = 1;           /* the feature of the option that a point has */
static const double PACE = 1.6;           /* at which the rough term fades, if it is not analytic */
static const double ANALYTIC_PACE = 0.14; /* likewise, for the square of the distance */

Covariance kernel_new(const Embedding *chart, const Frame *frame) {
    size_t size = chart->numbers + chart->options;
    return (Covariance){chart, frame, 1, size, size + chart->numbers};
}

void kernel_free(Covariance *kernel) {
    matrix_free(&kernel->positions);
    matrix_free(&kernel->squares);
    free(kernel->lengths);
    free(kernel->dots);
    free(kernel->square_dots);
}

void kernel_know(Covariance *kernel, const Matrix *features) {
    size_t count = features->rows, size = kernel->position_size;
    kernel->positions = matrix_new(size, count);
    kernel->squares = matrix_new(kernel->chart->numbers, count);
    kernel->lengths = allocate(padded(count), sizeof(double));
    kernel->dots = allocate(padded(count), sizeof(double));
    kernel->square_dots = allocate(padded(count), sizeof(double));
    for (size_t i = 0; i < count; i++) {
        const double *row = matrix_row(features, i);
        for (size_t k = 0; k < size; k++) matrix_row(&kernel->positions, k)[i] = row[k];
        for (size_t k = size; k < kernel->feature_count; k++)
            matrix_row(&kernel->squares, k - size)[i] = row[k];
        kernel->lengths[i] = dot(row, row, size);
    }
}

void kernel_features(const Covariance *kernel, const double *point, double *features) {
    const Embedding *chart = kernel->chart;
    const Frame *frame = kernel->frame;
    double *options = memset(features + chart->numbers, 0, chart->options * sizeof(double));
    for (size_t i = 0; i < chart->numbers; i++) {
        features[i] = (point[i] - frame->centre[i]) / (frame->deviations[i] * kernel->reach);
        features[kernel->position_size + i] = features[i] * features[i];
    }
    divide_by_upper(&frame->upper, features);
    for (size_t i = chart->numbers; i < chart->size; i++) {
        options[(size_t)point[i]] += OPTION;
        options[(size_t)frame->centre[i]] -= OPTION;
        options += chart->choices[i - chart->numbers].options;
    }
}

void kernel_step(const Covariance *kernel, const double *z, double *step) {
    const Frame *frame = kernel->frame;
    size_t count = kernel->chart->numbers;
    memset(step, 0, count * sizeof *step);
    for (size_t i = 0; i < count; i++)
        add_scaled(step + i, z[i], matrix_row(&frame->upper, i) + i, count - i);
    for (size_t i = 0; i < count; i++) step[i] *= frame->deviations[i] * kernel->reach;
}

/* Fills `dots` and `square_dots`, and returns the position's squared length. */
static double take_dots(const Covariance *kernel, const double *features, size_t first,
                        size_t end) {
    Matrix positions = kernel->positions, squares = kernel->squares;
    first = first / PANEL * PANEL;
    positions.values += first;
    squares.values += first;
    positions.columns = squares.columns = end - first;
    matrix_multiply(features, 0, 1, &positions, kernel->dots + first);
    matrix_multiply(features + kernel->position_size, 0, 1, &squares, kernel->square_dots + first);
    return dot(features, features, kernel->position_size);
}

/* The rough term is Gauss's or Matern's of order 5/2, averaged over scales from a gamma
 * distribution. That leaves powers of these in place of the exponential, and no library call. */
WIDE_PART double analytic_fading(double square) { return 1 / (1 + ANALYTIC_PACE * square); }
WIDE_PART double fading(double paced_distance) { return 1 / (1 + paced_distance / 4); }

WIDE void kernel_parts(const Covariance *kernel, const double *features, size_t first, size_t end,
                       double *restrict smooth, double *restrict rough) {
    double length = take_dots(kernel, features, first, end);
    const double *dots = kernel->dots, *square_dots = kernel->square_dots;
    const double *lengths = kernel->lengths;
    for (size_t i = first; i < end; i++) {
        smooth[i] = CONSTANT + (LINEAR + dots[i]) * dots[i] + ROUND * length * lengths[i] +
                    SEPARATE * square_dots[i];
        rough[i] = fabs(length + lengths[i] - 2 * dots[i]);
    }
    if (kernel->is_analytic) {
        for (size_t i = first; i < end; i++) {
            double u = analytic_fading(rough[i]);
            rough[i] = u * u;
        }
        return;
    }
    for (size_t i = first; i < end; i++) {
        double r = PACE * sqrt(rough[i]), u = fading(r), ru = r * u;
        rough[i] = u * u * (u * u) * (1 + ru + 5.0 / 12 * ru * ru);
    }
}

double kernel_own(const Covariance *kernel, const double *features) {
    const double *squares = features + kernel->position_size;
    double length = dot(features, features, kernel->position_size);
    return CONSTANT + (LINEAR + (1 + ROUND) * length) * length +
           SEPARATE * dot(squares, squares, kernel->chart->numbers) + kernel->roughness;
}

/* The rough term's gradient is `first` d, and its curvature `first` I + `second` d' d, where d is
 * the offset from a known point. */
typedef struct {
    double first, second;
} Bend;

WIDE_PART Bend rough_bend(const Covariance *kernel, double length, size_t known) {
    double square = fabs(length + kernel->lengths[known] - 2 * kernel->dots[known]);
    if (kernel->is_analytic) {
        double u = analytic_fading(square),
               first = -4 * ANALYTIC_PACE * kernel->roughness * u * u * u;
        return (Bend){first, -6 * ANALYTIC_PACE * first * u};
    }
    double r = PACE * sqrt(square), u = fading(r), cube = u * u * u;
    double common = kernel->roughness * PACE * PACE / 3 * cube * cube;
    return (Bend){-common * (5.0 / 4 + 15.0 / 8 * r * u), common * PACE * PACE * 105 / 32 * u * u};
}

WIDE void kernel_slopes(const Covariance *kernel, const double *features, const Matrix *slopes) {
    const Matrix *upper = &kernel->frame->upper;
    size_t count = slopes->columns, numbers = slopes->rows;
    double length = take_dots(kernel, features, 0, count);
    AUTO_FREE double *along_known = allocate(count, sizeof(double));
    AUTO_FREE double *along_own = allocate(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double first = rough_bend(kernel, length, i).first;
        along_known[i] = LINEAR + 2 * kernel->dots[i] - first;
        along_own[i] = 2 * ROUND * kernel->lengths[i] + first;
    }
    AUTO_FREE double *own = allocate(numbers, sizeof(double)); /* z upper */
    for (size_t k = 0; k < numbers; k++)
        add_scaled(own, features[k], matrix_row(upper, k), numbers);
    for (size_t k = 0; k < numbers; k++) {
        double *row = matrix_row(slopes, k);
        const double *known = matrix_row(&kernel->positions, k);
        for (size_t i = 0; i < count; i++)
            row[i] = along_known[i] * known[i] + along_own[i] * features[k];
        for (size_t j = k; j < numbers; j++)
            add_scaled(row, 2 * SEPARATE * own[j] * matrix_row(upper, k)[j],
                       matrix_row(&kernel->squares, j), count);
    }
}

WIDE void kernel_curvature(const Covariance *kernel, const double *features, const double *weights,
                           size_t count, const Matrix *curvature) {
    const Matrix *upper = &kernel->frame->upper, *positions = &kernel->positions;
    size_t numbers = curvature->rows;
    double length = take_dots(kernel, features, 0, count), diagonal = 0, bends = 0;
    AUTO_MATRIX Matrix rows = matrix_new(3, max_size(count, numbers));
    double *bend = matrix_row(&rows, 0), *weighted = matrix_row(&rows, 1);
    double *separate = matrix_row(&rows, 2);
    for (size_t i = 0; i < count; i++) {
        Bend rough = rough_bend(kernel, length, i);
        diagonal += weights[i] * (2 * ROUND * kernel->lengths[i] + rough.first);
        bends += bend[i] = weights[i] * rough.second;
    }
    AUTO_FREE double *pulls = allocate(numbers, sizeof(double));
    for (size_t k = 0; k < numbers; k++) {
        pulls[k] = dot(bend, matrix_row(positions, k), count);
        separate[k] = 2 * SEPARATE * dot(weights, matrix_row(&kernel->squares, k), count);
    }
    for (size_t k = 0; k < numbers; k++) {
        for (size_t i = 0; i < count; i++)
            weighted[i] = (2 * weights[i] + bend[i]) * matrix_row(positions, k)[i];
        for (size_t j = 0; j <= k; j++) {
            double sum = dot(weighted, matrix_row(positions, j), count) +
                         bends * features[k] * features[j] - pulls[k] * features[j] -
                         pulls[j] * features[k] + (j == k ? diagonal : 0);
            for (size_t i = k; i < numbers; i++)
                sum += separate[i] * matrix_row(upper, k)[i] * matrix_row(upper, j)[i];
            matrix_row(curvature, k)[j] = matrix_row(curvature, j)[k] = sum;
        }
    }
}
