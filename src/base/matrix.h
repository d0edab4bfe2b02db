/* Dense linear algebra whose sums have one order on every CPU. Vectors are rows. */
#ifndef BASE_MATRIX_H
#define BASE_MATRIX_H

#include "base/panel.h"

#include <stdbool.h>

typedef struct {
    size_t rows, columns, stride;
    double *values;
} Matrix;

static inline size_t padded(size_t count) { return (count + PANEL - 1) / PANEL * PANEL; }

static inline double *matrix_row(const Matrix *matrix, size_t row) {
    return matrix->values + row * matrix->stride;
}

/* Of zeros. */
Matrix matrix_new(size_t rows, size_t columns);
void matrix_free(Matrix *matrix);
#define AUTO_MATRIX __attribute__((cleanup(matrix_free)))

double dot(const double *a, const double *b, size_t count);
/* to += factor from */
void add_scaled(double *restrict to, double factor, const double *restrict from, size_t count);

/* The CPU's best. */
PanelKernel *panel_kernel(void);

/* out = rows right, for `count` rows that lie `step` apart. Those of `out` have right's stride. */
void matrix_multiply(const double *rows, size_t step, size_t count, const Matrix *right,
                     double *out);

/* Cholesky: the upper triangle with root' root = diagonal I + share source, if that is positive
 * definite. It reads the upper triangle of `source`, which may be `root`. */
bool matrix_root(const Matrix *root, const Matrix *source, double share, double diagonal);

/* In place, row / upper and row / upper'. One after the other, they divide by a root's source. */
void divide_by_upper(const Matrix *upper, double *restrict row);
void divide_by_lower(const Matrix *upper, double *restrict row);

/* Turns a symmetric matrix until its eigenvalues stand on its diagonal, and returns the
 * eigenvectors as rows. */
Matrix matrix_diagonalise(const Matrix *symmetric);

#endif
