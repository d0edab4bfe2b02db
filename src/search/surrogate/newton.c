#include "search/surrogate/newton.h"

#include "search/surrogate/projection.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Newton newton_new(const Model *model, double radius, double *point) {
    const Embedding *chart = model->kernel.chart;
    size_t size = chart->numbers, functions = model->constraints + size;
    Newton newton = {model,
                     radius,
                     size,
                     functions,
                     point,
                     .moved = allocate(size, sizeof(double)),
                     .limits = allocate(functions, sizeof(Interval)),
                     .values = allocate(functions, sizeof(double)),
                     .multipliers = allocate(functions, sizeof(double)),
                     .penalty = 1,
                     .gradients = matrix_new(functions, size),
                     .gradient = allocate(size, sizeof(double)),
                     .curvature = matrix_new(size, size),
                     .root = matrix_new(size, size)};
    memcpy(newton.limits, model->limits, model->constraints * sizeof(Interval));
    const Frame *frame = model->kernel.frame;
    for (size_t i = 0; i < size; i++) {
        newton.limits[model->constraints + i] =
            (Interval){chart_low(chart, i), chart_high(chart, i)};
        for (size_t k = 0; k <= i; k++)
            matrix_row(&newton.gradients, model->constraints + i)[k] =
                matrix_row(&frame->upper, k)[i] * frame->deviations[i] * model->kernel.reach;
    }
    return newton;
}

void newton_free(Newton *newton) {
    free(newton->moved);
    free(newton->limits);
    free(newton->values);
    free(newton->multipliers);
    free(newton->gradient);
    matrix_free(&newton->gradients);
    matrix_free(&newton->curvature);
    matrix_free(&newton->root);
}

double newton_merit(const Newton *newton, const double *point) {
    return model_predict(newton->model, point)
               ? model_merit(newton->model, newton->limits, newton->penalty)
               : INFINITY;
}

static void add_outer(const Matrix *matrix, double factor, const double *row) {
    for (size_t i = 0; i < matrix->rows; i++)
        add_scaled(matrix_row(matrix, i), factor * row[i], row, matrix->columns);
}

static double largest_entry(const Matrix *matrix) {
    double largest = 0;
    for (size_t i = 0; i < matrix->rows * matrix->stride; i++)
        largest = fabs(matrix->values[i]) > largest ? fabs(matrix->values[i]) : largest;
    return largest;
}

void newton_expand(Newton *newton) {
    const Model *model = newton->model;
    model_predict(model, newton->point);
    AUTO_MATRIX Matrix slopes = matrix_new(newton->size, model->count);
    AUTO_MATRIX Matrix gradients = matrix_new(model->terms, newton->size);
    AUTO_FREE double *weights = allocate(model->count, sizeof(double));
    kernel_slopes(&model->kernel, model->features, &slopes);
    memset(newton->gradient, 0, newton->size * sizeof(double));
    size_t own = 1 + model->constraints;
    for (size_t i = 0; i < model->terms; i++) {
        double *gradient = matrix_row(&gradients, i);
        for (size_t k = 0; k < newton->size; k++)
            gradient[k] = dot(matrix_row(&slopes, k), matrix_row(&model->weights, i), model->count);
        double share = !i        ? 1
                       : i < own ? newton->multipliers[i - 1]
                                 : 2 * (model->predicted[i] + model->warps[i].mean);
        add_scaled(weights, share, matrix_row(&model->weights, i), model->count);
        if (i && i < own)
            memcpy(matrix_row(&newton->gradients, i - 1), gradient, newton->size * sizeof(double));
        else add_scaled(newton->gradient, share, gradient, newton->size);
    }
    kernel_curvature(&model->kernel, model->features, weights, model->count, &newton->curvature);
    for (size_t i = own; i < model->terms; i++)
        add_outer(&newton->curvature, 2, matrix_row(&gradients, i));
    memcpy(newton->values, model->predicted + 1, model->constraints * sizeof(double));
    memcpy(newton->values + model->constraints, newton->point, newton->size * sizeof(double));
}

/* Adds curvature across each active constraint. The model's may be negative there, which is
 * harmless, but would break the factorisation. */
static void stiffen(Newton *newton) {
    double steepness = 4 * largest_entry(&newton->curvature);
    for (size_t i = 0; i < newton->functions; i++) {
        if (newton->multipliers[i] == 0) continue;
        const double *row = matrix_row(&newton->gradients, i);
        double factor = steepness / (dot(row, row, newton->size) + 1e-300);
        double limit = newton->multipliers[i] > 0 ? newton->limits[i].high : newton->limits[i].low;
        add_outer(&newton->curvature, factor, row);
        add_scaled(newton->gradient, factor * (newton->values[i] - limit), row, newton->size);
    }
}

/* The expansion's best step, with a pull back to the start. Returns how far from there it ends. */
static double solve_step(const Newton *newton, double pull, double *step) {
    if (!matrix_root(&newton->root, &newton->curvature, 1, pull)) return INFINITY;
    AUTO_MATRIX Matrix rows = matrix_new(newton->functions, newton->size);
    AUTO_FREE Interval *limits = allocate(newton->functions, sizeof(Interval));
    memcpy(rows.values, newton->gradients.values, rows.rows * rows.stride * sizeof(double));
    for (size_t i = 0; i < newton->functions; i++) {
        limits[i] = (Interval){newton->limits[i].low - newton->values[i],
                               newton->limits[i].high - newton->values[i]};
        double *row = matrix_row(&rows, i), nearest = fmin(-limits[i].low, limits[i].high);
        bool is_far = nearest > 3 * newton->radius * sqrt(dot(row, row, newton->size));
        if (is_far) memset(row, 0, newton->size * sizeof(double));
        else divide_by_upper(&newton->root, row);
    }
    for (size_t i = 0; i < newton->size; i++)
        step[i] = -newton->gradient[i] - pull * newton->moved[i];
    divide_by_upper(&newton->root, step);
    project(&rows, limits, step, newton->multipliers);
    divide_by_lower(&newton->root, step);
    double squares = 0;
    for (size_t i = 0; i < newton->size; i++)
        squares += (newton->moved[i] + step[i]) * (newton->moved[i] + step[i]);
    return isnan(squares) ? INFINITY : sqrt(squares);
}

/* The least pull that keeps the step in the trust region. If only the constraints lead out of it,
 * the pull is strong, and the step just heads for them. */
static double find_pull(const Newton *newton, double *step) {
    double slope = sqrt(dot(newton->gradient, newton->gradient, newton->size)) / newton->radius;
    double steepest = (double)newton->size * largest_entry(&newton->curvature);
    double low = 1e-6 * slope + 1e-13 * steepest + 1e-30, high = 2 * (slope + steepest) + 1e-30;
    if (solve_step(newton, low, step) <= newton->radius) return low;
    while (high > 1.2 * low) {
        double middle = sqrt(low * high);
        *(solve_step(newton, middle, step) <= newton->radius ? &high : &low) = middle;
    }
    return high;
}

/* Writes where the step leads, and returns the merit there. */
static double try_step(const Newton *newton, const double *step, double *point) {
    const Interval *bounds = newton->limits + newton->model->constraints;
    kernel_step(&newton->model->kernel, step, point);
    for (size_t i = 0; i < newton->size; i++)
        point[i] = clamp(newton->point[i] + point[i], bounds[i].low, bounds[i].high);
    return newton_merit(newton, point);
}

/* A step along a curved constraint leaves it. Solving again with what was missed comes back. */
static double correct_step(Newton *newton, double pull, double *step, double *point) {
    try_step(newton, step, point);
    for (size_t i = 0; i < newton->model->constraints; i++)
        newton->values[i] = newton->model->predicted[1 + i] -
                            dot(matrix_row(&newton->gradients, i), step, newton->size);
    return solve_step(newton, pull, step);
}

/* Whether it gained enough to be worth another. */
static bool take_step(Newton *newton) {
    size_t bytes = newton->model->kernel.chart->size * sizeof(double);
    AUTO_FREE double *step = allocate(newton->size, sizeof(double));
    AUTO_FREE double *point = memcpy(allocate(1, bytes), newton->point, bytes);
    newton_expand(newton);
    stiffen(newton);
    double pull = find_pull(newton, step), distance = solve_step(newton, pull, step);
    if (newton->model->constraints && distance <= newton->radius)
        distance = correct_step(newton, pull, step, point);
    if (!isfinite(distance)) return false;
    for (size_t i = 0; i < newton->model->constraints; i++)
        newton->penalty = fmax(newton->penalty, 2 * fabs(newton->multipliers[i]));
    double before = newton_merit(newton, newton->point),
           length = sqrt(dot(step, step, newton->size));
    double left = newton->radius - sqrt(dot(newton->moved, newton->moved, newton->size));
    double share = distance > 1.2 * newton->radius ? fmax(left, 0) / length : 1;
    for (int tries = 0; tries < 5; tries++) {
        for (size_t i = 0; i < newton->size; i++) step[i] *= tries ? 0.4 : share;
        if (!(try_step(newton, step, point) < before)) continue;
        memcpy(newton->point, point, bytes);
        add_scaled(newton->moved, 1, step, newton->size);
        return dot(step, step, newton->size) >
               1e-4 * dot(newton->moved, newton->moved, newton->size);
    }
    return false;
}

void newton_take_steps(Newton *newton, int most) {
    while (most-- && newton->size && take_step(newton)) {
    }
}
