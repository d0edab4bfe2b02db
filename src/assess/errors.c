/* With slopes J, the covariance is s^2 / (J'J), where s^2 is the sum of squares over the degrees of
 * freedom. It is taken apart by eigenvectors, so that genes which the residuals cannot tell apart
 * spoil only their own errors. */
#include "assess/errors.h"

#include "assess/slopes.h"
#include "base/json.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { MOST_GENES = 500 };

static const char ASSUMPTIONS[] = "the residuals are independent and have one variance, and the "
                                  "model is right and nearly linear within the errors";

typedef struct {
    const forage_genome *shape;
    const double *champion;
    size_t *genes, count; /* those that are estimated */
    json_t *errors, *undetermined;
    const char *if_not_at_minimum;
    bool is_noisy;
} ErrorEstimate;

size_t games_for_errors(const Setup *setup) {
    const Problem *problem = &setup->problem;
    return problem->goal.has_residuals && problem->free_genes <= MOST_GENES
               ? 1 + GAMES_FOR_A_SLOPE * problem->free_genes
               : 0;
}

static void set_by_gene(json_t *object, const ErrorEstimate *fit, size_t gene, json_t *value) {
    json_auto_t *name = json_label(fit->shape->genes[gene].name);
    json_object_set_new(object, json_string_value(name), value);
}

static void give_up_on(const ErrorEstimate *fit, size_t gene, const char *reason) {
    set_by_gene(fit->errors, fit, gene, json_null());
    set_by_gene(fit->undetermined, fit, gene, json_string(reason));
}

/* The free reals. */
static void choose_genes(ErrorEstimate *fit) {
    for (size_t i = 0; i < fit->shape->length; i++) {
        if (fit->shape->genes[i].type != FORAGE_GENE_REAL || !gene_is_free(fit->shape, i) ||
            !gene_is_active(fit->shape, fit->champion, i))
            continue;
        set_by_gene(fit->errors, fit, i, json_null());
        fit->genes[fit->count++] = i;
    }
}

/* Why a gene takes no part in the estimate; NULL if it does. One on a bound is held there by the
 * bound, and not by the residuals. */
static const char *reason_to_drop(const forage_gene *gene, double value, double slope_squares) {
    if (slope_squares == 0) return "the residuals do not depend on it";
    if (fmin(value - gene->min, gene->max - value) <= 1e-6 * fabs(value))
        return "it lies on a bound";
    return isnan(slope_squares) ? "the games beside the champion failed" : NULL;
}

static void drop_genes(ErrorEstimate *fit, Matrix *slopes) {
    size_t kept = 0;
    for (size_t i = 0; i < fit->count; i++) {
        size_t gene = fit->genes[i];
        const double *row = matrix_row(slopes, i);
        const char *reason = reason_to_drop(&fit->shape->genes[gene], fit->champion[gene],
                                            dot(row, row, slopes->columns));
        if (reason) {
            give_up_on(fit, gene, reason);
            continue;
        }
        memmove(matrix_row(slopes, kept), row, slopes->columns * sizeof *row);
        fit->genes[kept++] = gene;
    }
    fit->count = slopes->rows = kept;
}

/* A direction that changes the residuals less than rounding does gets a variance so large that
 * every gene with a part in it counts as undetermined. */
static Matrix invert_squares(const Matrix *slopes) {
    size_t count = slopes->rows;
    AUTO_FREE double *lengths = allocate(count, sizeof(double));
    AUTO_MATRIX Matrix squares = matrix_new(count, count);
    for (size_t i = 0; i < count; i++) {
        lengths[i] = sqrt(dot(matrix_row(slopes, i), matrix_row(slopes, i), slopes->columns));
        for (size_t j = 0; j <= i; j++)
            matrix_row(&squares, i)[j] = matrix_row(&squares, j)[i] =
                dot(matrix_row(slopes, i), matrix_row(slopes, j), slopes->columns) / lengths[i] /
                lengths[j];
    }
    AUTO_MATRIX Matrix axes = matrix_diagonalise(&squares);
    Matrix inverse = matrix_new(count, count);
    for (size_t k = 0; k < count; k++) {
        const double *axis = matrix_row(&axes, k);
        for (size_t i = 0; i < count; i++)
            add_scaled(matrix_row(&inverse, i), axis[i] / fmax(matrix_row(&squares, k)[k], 1e-14),
                       axis, count);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) matrix_row(&inverse, i)[j] /= lengths[i] * lengths[j];
    return inverse;
}

/* Why the gene has no error; NULL if it has. */
static const char *doubt_about(const ErrorEstimate *fit, size_t i, const Matrix *slopes,
                               double inverse, double error) {
    const double most_inflation = 1e10;
    double squares = dot(matrix_row(slopes, i), matrix_row(slopes, i), slopes->columns);
    size_t gene = fit->genes[i];
    bool is_lost = error > gene_width(&fit->shape->genes[gene], fit->champion[gene]);
    if (inverse * squares > (is_lost ? 100 : most_inflation))
        return "other genes can make up for it";
    return is_lost ? "its error is wider than its range" : NULL;
}

/* Errors describe a minimum. There, a step of Gauss and Newton moves no gene by more than its
 * error allows, or than rounding does. A `step` that is coarser than the error hides the answer.
 * Under noise the residuals are one game's, whose own minimum lies up to an error away. */
static bool is_at_minimum(const ErrorEstimate *fit, const Matrix *slopes, const Matrix *inverse,
                          const double *residuals, const double *errors) {
    const double most_errors = fit->is_noisy ? 3 : 2;
    AUTO_FREE double *gradient = allocate(fit->count, sizeof(double));
    for (size_t i = 0; i < fit->count; i++)
        gradient[i] = dot(matrix_row(slopes, i), residuals, slopes->columns);
    bool would_move = false;
    for (size_t i = 0; i < fit->count; i++) {
        const forage_gene *gene = &fit->shape->genes[fit->genes[i]];
        if (gene->step > errors[i]) return true;
        double value = fit->champion[fit->genes[i]];
        double rounding = 1e-6 * fabs(value) + 1e-9 * gene_width(gene, value);
        would_move |= fabs(dot(matrix_row(inverse, i), gradient, fit->count)) >
                      most_errors * errors[i] + rounding;
    }
    return !would_move;
}

static json_t *report(const ErrorEstimate *fit, const Matrix *slopes, const double *residuals,
                      double scatter) {
    AUTO_MATRIX Matrix inverse = invert_squares(slopes);
    AUTO_FREE double *errors = allocate(fit->count, sizeof(double));
    AUTO_FREE double *roots = allocate(fit->count, sizeof(double)); /* 0 for the undetermined */
    for (size_t i = 0; i < fit->count; i++) errors[i] = scatter * sqrt(matrix_row(&inverse, i)[i]);
    bool has_converged = is_at_minimum(fit, slopes, &inverse, residuals, errors);
    for (size_t i = 0; i < fit->count; i++) {
        double own = matrix_row(&inverse, i)[i];
        const char *doubt =
            has_converged ? doubt_about(fit, i, slopes, own, errors[i]) : fit->if_not_at_minimum;
        if (doubt) give_up_on(fit, fit->genes[i], doubt);
        else set_by_gene(fit->errors, fit, fit->genes[i], json_measure(errors[i]));
        roots[i] = doubt ? 0 : sqrt(own);
    }
    json_t *correlations = json_object();
    for (size_t i = 0; i < fit->count; i++) {
        if (roots[i] == 0) continue;
        json_t *row = json_object();
        for (size_t j = 0; j < fit->count; j++) {
            double r = i == j ? 1
                              : matrix_row(&inverse, min_size(i, j))[max_size(i, j)] /
                                    (roots[i] * roots[j]);
            if (roots[j] > 0) set_by_gene(row, fit, fit->genes[j], json_measure(clamp(r, -1, 1)));
        }
        set_by_gene(correlations, fit, fit->genes[i], row);
    }
    return correlations;
}

static bool give_up(const ErrorEstimate *fit, const char *reason) {
    for (size_t i = 0; i < fit->count; i++) give_up_on(fit, fit->genes[i], reason);
    return true;
}

/* False if cut short. */
static bool estimate(const Assessment *assessment, ErrorEstimate *fit, const json_t *record,
                     json_t **correlations) {
    size_t residuals = 0;
    if (!fit->count) return true;
    if (!games_for_errors(assessment->setup)) return give_up(fit, "there are too many genes");
    if (!count_residuals(assessment, fit->champion, &residuals)) return false;
    if (residuals <= fit->count) return give_up(fit, "there are too few residuals");
    double squares = json_measure_at(record, "mean");
    AUTO_MATRIX Matrix slopes = {0};
    bool are_smooth;
    if (!measure_slopes(assessment, fit->champion, fit->genes, fit->count,
                        sqrt(squares / (double)residuals), &slopes, &are_smooth))
        return false;
    if (fit->is_noisy && !are_smooth)
        return give_up(fit, "the simulator is noisy even on one seed");
    drop_genes(fit, &slopes);
    if (fit->count)
        *correlations = report(fit, &slopes, champion_residuals(assessment, fit->champion),
                               sqrt(squares / (double)(residuals - fit->count)));
    return true;
}

bool add_errors(const Assessment *assessment, const double *champion, json_t *record) {
    const Problem *problem = &assessment->setup->problem;
    AUTO_FREE size_t *genes = allocate(problem->shape.length, sizeof *genes);
    json_auto_t *errors = json_object(), *undetermined = json_object(), *correlations = NULL;
    ErrorEstimate fit = {&problem->shape,
                         champion,
                         genes,
                         0,
                         errors,
                         undetermined,
                         problem->goal.constraints
                             ? "the fit has not converged, or a constraint holds it back"
                             : "the fit has not converged",
                         forage_settings_is(record, "noise", "yes")};
    AUTO_FREE char *assumptions = formatted(
        "%s%s%s", ASSUMPTIONS, fit.is_noisy ? "; the simulator's noise counts as scatter" : "",
        problem->goal.constraints ? "; they take no account of the constraints" : "");
    choose_genes(&fit);
    if (!estimate(assessment, &fit, record, &correlations)) return false;
    json_object_set_new(record, "fit",
                        json_pack("{sO sO* sO ss}", "best_errors", errors, "best_correlations",
                                  correlations, "undetermined", undetermined, "errors_assume",
                                  assumptions));
    return true;
}
