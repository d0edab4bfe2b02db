#include "search/surrogate/targets.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TINY = 1e-200; /* keeps a constant term's logarithms finite */

static void read_term(const Model *model, size_t term, double *values) {
    for (size_t i = 0; i < model->count; i++)
        values[i] = result_terms(model->results, model->known[i])[term];
}

/* If most values are penalties, their median would hide the others. */
static ValueSpread range_of(const double *values, size_t count) {
    AUTO_FREE Ranked *ranking = rank_by_fitness(values, count);
    double least = ranking[count - 1].fitness, low = ranking[count - 2 - count / 8].fitness;
    double highest_median = low > least ? least + WIDEST_RATIO * (low - least) : INFINITY;
    return (ValueSpread){least, fmin(ranking[count / 2].fitness, highest_median),
                         ranking[0].fitness};
}

/* A constraint may soar on either side, and its warp must reach as far as its limit. */
static void offer_warps(const Targets *targets, size_t term, const double *raw) {
    const Model *model = targets->model;
    size_t count = model->count, first = (term - targets->first_free) * WARPS;
    bool is_constraint = term >= model->objectives;
    ValueSpread range = range_of(raw, count);
    if (is_constraint)
        range = (ValueSpread){fmin(range.least, 0), range.median, fmax(range.most, 0)};
    double plainest = INFINITY;
    for (WarpKind kind = 0; kind < WARPS; kind++) {
        Option *option = &targets->options[first + kind];
        *option = (Option){warp_new(kind, range), INFINITY};
        if (is_constraint ? kind == WARP_ROOT || kind == WARP_SQUARE : kind == WARP_MIRRORED_LOG)
            continue;
        double *values =
            memcpy(matrix_row(&targets->optional, first + kind), raw, count * sizeof(double));
        option->handicap = -2 * warp_all(&option->warp, values, count) / (double)count;
        plainest = fmin(plainest, forage_log(dot(values, values, count) + TINY) + option->handicap);
    }
    for (size_t i = first; i < first + WARPS; i++) targets->options[i].handicap -= plainest;
}

/* Residuals keep their proportions, so that their squares still add up to the cost. */
static void scale_residuals(Targets *targets) {
    const Model *model = targets->model;
    size_t first = targets->end_free, count = model->count;
    AUTO_FREE double *costs = allocate(count, sizeof(double));
    for (size_t i = 0; i < count; i++) costs[i] = result_cost(model->results, model->known[i]);
    double unit = warp_new(WARP_NONE, range_of(costs, count)).unit;
    for (size_t i = 0; i < model->terms; i = i ? i + 1 : first) {
        double *values = matrix_row(&model->weights, i);
        model->warps[i] = (Warp){WARP_NONE, 0, i ? sqrt(unit) : unit};
        read_term(model, i, values);
        warp_all(&model->warps[i], values, count);
        targets->residual_squares += i ? dot(values, values, count) : 0;
    }
}

/* A cost often strays from a quadratic by a share of its height above the lowest. */
static void loosen_poor_points(const Targets *targets, const double *costs) {
    size_t count = targets->model->count;
    ValueSpread range = range_of(costs, count);
    double unit = warp_new(WARP_NONE, range).unit;
    for (size_t i = 0; i < count; i++) {
        double height = fmin((costs[i] - range.least) / unit, WIDEST_RATIO) + 0.01;
        targets->looseness[i] = height * height;
    }
}

Targets targets_new(Model *model, bool noisy) {
    size_t end = model->objectives + model->constraints, first = end < model->terms;
    Targets targets = {model,
                       first,
                       end,
                       allocate((end - first) * WARPS, sizeof(Option)),
                       matrix_new((end - first) * WARPS, model->count),
                       TINY,
                       allocate(model->count, sizeof(double))};
    for (size_t i = 0; i < model->count; i++) targets.looseness[i] = 1;
    if (first) scale_residuals(&targets);
    for (size_t term = first; term < end; term++) {
        read_term(model, term, model->values);
        offer_warps(&targets, term, model->values);
    }
    if (model->terms == 1 && !noisy) loosen_poor_points(&targets, model->values);
    return targets;
}

void targets_free(Targets *targets) {
    free(targets->options);
    free(targets->looseness);
    matrix_free(&targets->optional);
}

/* The mean square of the values, once the root has made them independent. */
static double misfit(const Model *model, const Matrix *root, const double *values) {
    divide_by_upper(root, memcpy(model->scratch, values, root->rows * sizeof(double)));
    return dot(model->scratch, model->scratch, root->rows) / (double)root->rows + TINY;
}

static double choose_option(const Targets *targets, const Matrix *root, size_t term,
                            size_t *chosen) {
    double best = INFINITY;
    size_t first = *chosen = (term - targets->first_free) * WARPS;
    for (size_t i = first; i < first + WARPS; i++) {
        double score = targets->options[i].handicap;
        if (isfinite(score))
            score += forage_log(misfit(targets->model, root, matrix_row(&targets->optional, i)));
        if (!(score < best)) continue;
        best = score;
        *chosen = i;
    }
    return best;
}

double targets_unlikelihood(const Targets *targets, const Matrix *root) {
    const Model *model = targets->model;
    double worst = -INFINITY, residuals = 0, logs = 0;
    for (size_t i = targets->first_free, chosen; i < targets->end_free; i++)
        worst = fmax(worst, choose_option(targets, root, i, &chosen));
    for (size_t i = targets->end_free; i < model->terms; i++)
        residuals += misfit(model, root, matrix_row(&model->weights, i));
    for (size_t i = 0; i < root->rows; i++) logs += forage_log(matrix_row(root, i)[i]);
    return fmax(worst, forage_log(residuals / targets->residual_squares)) +
           2 * logs / (double)root->rows;
}

void targets_solve(const Targets *targets) {
    const Model *model = targets->model;
    size_t bytes = model->count * sizeof(double);
    for (size_t i = targets->first_free, chosen; i < targets->end_free; i++) {
        choose_option(targets, &model->root, i, &chosen);
        model->warps[i] = targets->options[chosen].warp;
        memcpy(matrix_row(&model->weights, i), matrix_row(&targets->optional, chosen), bytes);
    }
    for (size_t i = 0; i < model->terms; i++) {
        double *weights = matrix_row(&model->weights, i);
        model->spreads[i] = sqrt(misfit(model, &model->root, weights));
        divide_by_lower(&model->root, memcpy(weights, model->scratch, bytes));
    }
}
