#include "search/surrogate/fit.h"

#include "search/surrogate/targets.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double POINTS_PER_TERM = 2.3; /* of a full quadratic */
static const double FARTHEST_STEPS = 35;   /* beyond which a point only blurs the near ones */
/* In deviations of a constraint's noise, since it must hold on the few games of the finals. */
static const double NOISE_MARGIN = 1;
static const double ROUNDING = 1e-13;
static const double LEAST_CHANCE = 1e-8; /* as a share of the roughness */

/* A front is wider than a peak, and noise needs many points to even it out. */
size_t fit_room(const Results *results, bool noisy) {
    enum { MOST = 400 };
    size_t size = results->chart->size, terms = (size + 1) * (size + 2) / 2;
    size_t more = noisy ? 200 : results->goal->objectives > 1 ? 100 : 10;
    return min_size((size_t)(POINTS_PER_TERM * (double)terms) + more, MOST);
}

/* The square of a sample's usual distance from the centre, in deviations. */
static double squared_step(const Embedding *chart) { return (double)chart->numbers + 1; }

/* The nearest first, by minus the square of the distance. Another option is a step away. */
static Ranked *rank_by_distance(const Model *model, const FitRecipe *recipe) {
    const Embedding *chart = model->kernel.chart;
    size_t count = (size_t)(recipe->counts.end - recipe->counts.first);
    AUTO_FREE double *nearness = allocate(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        const double *point = result_point(model->results, recipe->counts.first + (int64_t)i);
        kernel_features(&model->kernel, point, model->features);
        nearness[i] = -dot(model->features, model->features, chart->numbers);
        for (size_t k = chart->numbers; k < chart->size; k++)
            nearness[i] -= point[k] == recipe->frame.centre[k] ? 0 : squared_step(chart);
    }
    return rank_by_fitness(nearness, count);
}

/* A cost that several results share, far above all others, is how some simulators say "invalid".
 * It would only bend the model. Infinite if there is none. */
static double find_penalty(const Model *model, const FitRecipe *recipe) {
    double least = INFINITY, top = -INFINITY, second = -INFINITY;
    size_t at_top = 0;
    for (int64_t i = recipe->counts.first; i < recipe->counts.end && model->terms == 1; i++) {
        if (!result_terms(model->results, i)) continue;
        double cost = result_cost(model->results, i);
        at_top = cost > top ? 1 : at_top + (cost == top);
        if (cost != top) second = fmax(second, fmin(cost, top));
        top = fmax(top, cost);
        least = fmin(least, cost);
    }
    return at_top > 1 && least < top && top - second > 10 * (second - least) ? top : INFINITY;
}

/* Also makes their median distance the unit of z. Results that are too far to fit still mark out
 * the invalid ground, where a search that did not know of it would spend most of its games. */
static void choose_points(Model *model, const FitRecipe *recipe) {
    enum { MOST_UNFITTED = 1500 };
    size_t room = fit_room(model->results, recipe->counts.noisy);
    size_t count = (size_t)(recipe->counts.end - recipe->counts.first), invalid_count = 0;
    AUTO_FREE Ranked *ranking = rank_by_distance(model, recipe);
    AUTO_FREE double *squares = allocate(room, sizeof(double));
    AUTO_FREE int64_t *invalid = allocate(MOST_UNFITTED, sizeof *invalid);
    model->known = allocate(room + MOST_UNFITTED, sizeof *model->known);
    double penalty = find_penalty(model, recipe);
    double farthest = FARTHEST_STEPS * FARTHEST_STEPS * squared_step(model->kernel.chart);
    for (const Ranked *next = ranking; next < ranking + count; next++) {
        int64_t result = recipe->counts.first + (int64_t)next->index;
        const double *terms = result_terms(model->results, result);
        bool is_far =
            model->count == room || (-next->fitness > farthest && 5 * model->count > 2 * room);
        if (is_far && model->valid - model->count + invalid_count >= MOST_UNFITTED) break;
        if (terms && terms[0] < penalty) {
            model->known[model->valid++] = result;
            if (!is_far) squares[model->count++] = -next->fitness;
        } else if (invalid_count < MOST_UNFITTED) {
            invalid[invalid_count++] = result;
        }
    }
    if (!invalid_count) model->valid = model->count;
    model->all = model->valid + invalid_count;
    memcpy(model->known + model->valid, invalid, invalid_count * sizeof *invalid);
    model->kernel.reach = sqrt(squares[model->count / 2]) + 1e-6;
}

typedef struct {
    Model *model;
    const FitRecipe *recipe;
    Targets targets;
    Matrix features;
    Matrix smooth, rough[2]; /* the kernel's parts between the points; rough by is_analytic */
    Matrix spare_root;
    double unlikelihood; /* of the model's levels */
} Fit;

static const Matrix *rough_part(Fit *fit, bool is_analytic) {
    Matrix *rough = &fit->rough[is_analytic];
    size_t count = fit->model->count;
    if (rough->values) return rough;
    *rough = matrix_new(count, count);
    fit->model->kernel.is_analytic = is_analytic;
    for (size_t i = 0; i < count; i++)
        kernel_parts(&fit->model->kernel, matrix_row(&fit->features, i), i, count,
                     matrix_row(&fit->smooth, i), matrix_row(rough, i));
    return rough;
}

static double power_of_ten(int64_t level) { return forage_pow(10, (double)level); }

static bool factorise(Fit *fit, Levels levels) {
    const Matrix *rough = rough_part(fit, levels.is_analytic), *root = &fit->spare_root;
    double roughness = power_of_ten(levels.roughness), chance = power_of_ten(levels.chance);
    for (size_t i = 0; i < root->rows; i++) {
        double *row =
            memcpy(matrix_row(root, i), matrix_row(&fit->smooth, i), root->stride * sizeof(double));
        add_scaled(row + i, roughness, matrix_row(rough, i) + i, root->rows - i);
        row[i] += ROUNDING * row[i] + LEAST_CHANCE * roughness + chance * fit->targets.looseness[i];
    }
    return matrix_root(root, root, 1, 0);
}

/* Takes them if they are likelier than the model's. */
static bool try_levels(Fit *fit, Levels levels) {
    Model *model = fit->model;
    if (levels.roughness < -10 || levels.roughness > 3 || levels.chance < -12 ||
        levels.chance > (fit->recipe->counts.noisy ? 6 : 3) || !factorise(fit, levels))
        return false;
    double unlikelihood = targets_unlikelihood(&fit->targets, &fit->spare_root);
    if (!(unlikelihood < fit->unlikelihood)) return false;
    fit->unlikelihood = unlikelihood;
    model->levels = levels;
    Matrix root = model->root;
    model->root = fit->spare_root;
    fit->spare_root = root;
    return true;
}

static bool try_change(Fit *fit, Levels change, int64_t sign) {
    Levels now = fit->model->levels;
    return try_levels(fit, (Levels){now.roughness + sign * change.roughness,
                                    now.chance + sign * change.chance,
                                    now.is_analytic != change.is_analytic});
}

/* Each try costs a factorisation. So a fit makes few, and leaves the rest to the fits that follow:
 * the last fit's levels, some at random, and one kind of change in both directions. */
static bool choose_levels(Fit *fit) {
    enum { MOST_CHANGES = 4 };
    static const Levels changes[] = {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}};
    uint64_t turn = (uint64_t)fit->recipe->counts.fits;
    if (!try_levels(fit, fit->recipe->counts.levels)) try_levels(fit, (Levels){0});
    forage_rng rng = {turn << 20};
    Levels drawn = {2 - (int64_t)forage_rng_below(&rng, 8)};
    drawn.chance = drawn.roughness + 2 - (int64_t)forage_rng_below(&rng, 6);
    drawn.is_analytic = forage_rng_below(&rng, 2);
    try_levels(fit, drawn);
    Levels change = changes[turn % COUNT_OF(changes)];
    if (change.is_analytic) try_change(fit, change, 1);
    for (int sign = -1, made = 0; sign <= 1 && !made && !change.is_analytic; sign += 2)
        while (made < MOST_CHANGES && try_change(fit, change, sign)) made++;
    return fit->unlikelihood < INFINITY;
}

static void warp_limits(const Model *model) {
    results_limits(model->results, model->limits);
    for (size_t i = 0; i < model->constraints; i++) {
        const Warp *warp = &model->warps[model->objectives + i];
        Interval *limit = &model->limits[i];
        *limit = (Interval){isfinite(limit->low) ? warped(warp, limit->low) : -INFINITY,
                            warped(warp, limit->high)};
        *limit =
            narrowed(*limit, NOISE_MARGIN * model->noise * model->spreads[model->objectives + i]);
    }
}

static bool fit_points(Model *model, const FitRecipe *recipe) {
    size_t count = model->count;
    Fit fit = {model,
               recipe,
               targets_new(model, recipe->counts.noisy),
               matrix_new(model->all, model->kernel.feature_count),
               matrix_new(count, count),
               .spare_root = matrix_new(count, count),
               .unlikelihood = INFINITY};
    for (size_t i = 0; i < fit.features.rows; i++)
        kernel_features(&model->kernel, result_point(model->results, model->known[i]),
                        matrix_row(&fit.features, i));
    kernel_know(&model->kernel, &fit.features);
    bool fits = choose_levels(&fit);
    if (fits) {
        model->kernel.roughness = power_of_ten(model->levels.roughness);
        model->kernel.is_analytic = model->levels.is_analytic;
        model->noise = recipe->counts.noisy ? sqrt(power_of_ten(model->levels.chance)) : 0;
        targets_solve(&fit.targets);
        warp_limits(model);
    }
    targets_free(&fit.targets);
    Matrix *matrices[] = {&fit.features, &fit.smooth, &fit.rough[0], &fit.rough[1],
                          &fit.spare_root};
    for (size_t i = 0; i < COUNT_OF(matrices); i++) matrix_free(matrices[i]);
    return fits;
}

Model *fit_model(const Results *results, const FitRecipe *recipe) {
    enum { FEWEST_POINTS = 3 };
    Model *model = model_new(results, &recipe->frame);
    choose_points(model, recipe);
    model_make_room(model);
    if (model->count >= FEWEST_POINTS && fit_points(model, recipe)) return model;
    model_free(model);
    return NULL;
}
