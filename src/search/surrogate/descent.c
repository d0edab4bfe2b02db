#include "search/surrogate/descent.h"

#include "search/surrogate/newton.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 5, MOST_LAST_STEPS = 3, MOST_CHANGES = 3 };

/* The deviations of the model's error by which to stay inside a constraint. */
static const double CAUTION = 0.3;

/* The model errs a little, and a genome that is a little infeasible is worth nothing. */
static void keep_margins(Newton *newton) {
    const Model *model = newton->model;
    model_predict(model, newton->point);
    double doubt = CAUTION * model_doubt(model);
    for (size_t i = 0; i < model->constraints; i++)
        newton->limits[i] = narrowed(model->limits[i], doubt * model->spreads[1 + i] + 1e-12);
}

/* Takes the one change of a choice that the model likes best, if there is any. */
static bool change_choice(Newton *newton) {
    const Embedding *chart = newton->model->kernel.chart;
    double *point = newton->point, option = 0;
    size_t changed = chart->size;
    double best = newton_merit(newton, point);
    for (size_t i = chart->numbers; i < chart->size; i++) {
        double own = point[i];
        for (size_t k = 0; k < chart->choices[i - chart->numbers].options; k++) {
            point[i] = (double)k;
            double merit = newton_merit(newton, point);
            if (!(merit < best)) continue;
            best = merit;
            changed = i;
            option = point[i];
        }
        point[i] = own;
    }
    if (changed < chart->size) point[changed] = option;
    return changed < chart->size;
}

/* Rounds the numbers that have steps and holds them, so that the others can make up for that. */
static void hold_steps(Newton *newton) {
    const Embedding *chart = newton->model->kernel.chart;
    chart_settle(chart, newton->point);
    for (size_t i = 0; i < newton->size; i++)
        if (chart_grain(chart, i, newton->point[i]) > 0)
            newton->limits[newton->model->constraints + i] =
                (Interval){newton->point[i], newton->point[i]};
}

double descend(const Model *model, double radius, double *point, const Matrix *curvature) {
    const Embedding *chart = model->kernel.chart;
    Newton newton = newton_new(model, radius, point);
    for (int i = 0; i < MOST_CHANGES && change_choice(&newton); i++) {
    }
    newton_take_steps(&newton, MOST_STEPS);
    if (newton.size) {
        newton_expand(&newton);
        memcpy(curvature->values, newton.curvature.values,
               newton.size * curvature->stride * sizeof(double));
    }
    if (model->constraints) keep_margins(&newton);
    if (chart->reals < chart->numbers) hold_steps(&newton);
    if (chart->reals && (model->constraints || chart->reals < chart->numbers))
        newton_take_steps(&newton, MOST_LAST_STEPS);
    chart_settle(chart, point);
    double price = 0;
    for (size_t i = 0; i < model->constraints; i++)
        price = fmax(price, fabs(newton.multipliers[i]));
    newton_free(&newton);
    return price;
}
