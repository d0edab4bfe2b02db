#include "search/surrogate/model.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Model *model_new(const Results *results, const Frame *frame) {
    Model *model = allocate(1, sizeof *model);
    *model = (Model){
        results, kernel_new(results->chart, frame), .objectives = results->goal->objectives,
        .constraints = (size_t)results->counts.constraints, .terms = results_term_count(results)};
    model->warps = allocate(model->terms, sizeof(Warp));
    model->limits = allocate(model->constraints, sizeof(Interval));
    model->spreads = allocate(model->terms, sizeof(double));
    model->features = allocate(model->kernel.feature_count, sizeof(double));
    model->predicted = allocate(model->terms, sizeof(double));
    return model;
}

void model_make_room(Model *model) {
    model->values = allocate(model->all, sizeof(double));
    model->scratch = allocate(model->all, sizeof(double));
    model->root = matrix_new(model->count, model->count);
    model->weights = matrix_new(model->terms, model->count);
}

void model_free(Model *model) {
    if (!model) return;
    kernel_free(&model->kernel);
    matrix_free(&model->root);
    matrix_free(&model->weights);
    free(model->known);
    free(model->warps);
    free(model->limits);
    free(model->spreads);
    free(model->features);
    free(model->values);
    free(model->scratch);
    free(model->predicted);
    free(model);
}

Interval narrowed(Interval limits, double margin) {
    margin = fmin(margin, (limits.high - limits.low) / 2);
    return (Interval){limits.low + margin, limits.high - margin};
}

bool model_predict(const Model *model, const double *point) {
    size_t all = model->all, nearest = 0;
    double *rough = model->scratch;
    kernel_features(&model->kernel, point, model->features);
    kernel_parts(&model->kernel, model->features, 0, all, model->values, rough);
    add_scaled(model->values, model->kernel.roughness, rough, model->count);
    for (size_t i = 0; i < model->terms; i++)
        model->predicted[i] = dot(matrix_row(&model->weights, i), model->values, model->count);
    for (size_t i = 1; model->valid < all && i < all; i++)
        if (rough[i] > rough[nearest]) nearest = i;
    return nearest < model->valid;
}

double model_doubt(const Model *model) {
    double *solved = memcpy(model->scratch, model->values, model->count * sizeof(double));
    divide_by_upper(&model->root, solved);
    return sqrt(
        fmax(kernel_own(&model->kernel, model->features) - dot(solved, solved, model->count), 0));
}

bool model_recall(const Model *model, int64_t result) {
    const double *terms = result_terms(model->results, result);
    for (size_t i = 0; terms && i < model->terms; i++)
        model->predicted[i] = warped(&model->warps[i], terms[i]);
    return terms != NULL;
}

double model_violation(const Model *model, const Interval *limits) {
    const double *values = model->predicted + model->objectives;
    double sum = 0;
    for (size_t i = 0; i < model->constraints; i++)
        sum += fmax(fmax(values[i] - limits[i].high, limits[i].low - values[i]), 0);
    return sum;
}

double model_merit(const Model *model, const Interval *limits, double penalty) {
    double cost = model->predicted[0];
    for (size_t i = model->objectives + model->constraints; i < model->terms; i++) {
        double residual = model->predicted[i] + model->warps[i].mean;
        cost += residual * residual;
    }
    return cost + penalty * model_violation(model, limits);
}
