/* The correlations between genes, as an upper triangle U with unit columns: z U has them if z is a
 * row of independent draws. They change by a factor too, so nothing needs eigenvectors, and the
 * matrix that would square U's condition is never formed. */
#ifndef SEARCH_CMA_FACTOR_H
#define SEARCH_CMA_FACTOR_H

#include "base/matrix.h"

typedef struct {
    size_t size, stride;
    double *upper;
    double *change; /* its upper triangle: the next correlations are U' (I + change) U */
    double *root;   /* scratch */
    PanelKernel *add_panel;
} Factor;

Factor factor_new(size_t size);
void factor_free(Factor *factor);
void factor_reset(const Factor *factor);

/* out = rows U. Rows here and below are `stride` apart. */
void factor_apply(const Factor *factor, const double *rows, size_t count, double *out, int threads);

/* The reverse, for one row and in place. */
void factor_solve(const Factor *factor, double *row);

/* change += weighted' rows */
void factor_gather(const Factor *factor, const double *weighted, const double *rows, size_t count,
                   int threads);

/* Moves the change into U, and multiplies `deviations` by what that does to each gene's spread.
 * The row `path` is rewritten so that path U keeps its direction in the genes.
 * If `risky`, first scales the change down until every direction keeps a quarter of its variance.
 */
void factor_absorb(const Factor *factor, bool risky, double *deviations, double *path, int threads);

/* The least share of a gene's deviation that is left once the genes before it are known. */
double factor_thinness(const Factor *factor);

#endif
