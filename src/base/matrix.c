#include "base/matrix.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Matrix matrix_new(size_t rows, size_t columns) {
    return (Matrix){rows, columns, padded(columns),
                    allocate(rows * padded(columns), sizeof(double))};
}

void matrix_free(Matrix *matrix) { free(matrix->values); }

/* In several sums at once, which a compiler may turn into vectors without changing their order. */
WIDE_PART double sum_products(const double *a, const double *b, size_t count) {
    enum { SUMS = 8 };
    double sums[SUMS] = {0}, total = 0;
    size_t i = 0;
    for (; i + SUMS <= count; i += SUMS)
        for (size_t j = 0; j < SUMS; j++) sums[j] += a[i + j] * b[i + j];
    for (; i < count; i++) total += a[i] * b[i];
    for (size_t j = 0; j < SUMS / 2; j++) total += sums[j] + sums[j + SUMS / 2];
    return total;
}

WIDE double dot(const double *a, const double *b, size_t count) {
    return sum_products(a, b, count);
}

WIDE void add_scaled(double *restrict to, double factor, const double *restrict from,
                     size_t count) {
    for (size_t i = 0; i < count; i++) to[i] += factor * from[i];
}

PanelKernel *panel_kernel(void) { return KERNEL_FOR(backend_at_most(FORAGE_AVX512), add_panel); }

void matrix_multiply(const double *rows, size_t step, size_t count, const Matrix *right,
                     double *out) {
    PanelKernel *add_panel = panel_kernel();
    for (size_t i = 0; i < count; i++)
        memset(out + i * right->stride, 0, padded(right->columns) * sizeof *out);
    for (size_t column = 0; column < right->columns; column += PANEL)
        add_panel(&(PanelProduct){out + column, right->stride, rows, step, 1,
                                  right->values + column, right->stride, count, right->rows});
}

/* Adds to some rows of the root the products that its finished rows, from `above` on, give them. */
static void add_finished_rows(const Matrix *root, PanelKernel *add_panel, size_t above, size_t row,
                              size_t rows) {
    size_t stride = root->stride;
    const double *finished = matrix_row(root, above);
    for (size_t column = row / PANEL * PANEL; column < root->rows && above < row; column += PANEL)
        add_panel(&(PanelProduct){matrix_row(root, row) + column, stride, finished + row, 1, stride,
                                  finished + column, stride, rows, row - above});
}

/* Rows to come are held negated, because the kernel only adds. */
WIDE bool matrix_root(const Matrix *root, const Matrix *source, double share, double diagonal) {
    enum { ROWS = 4 };
    PanelKernel *add_panel = panel_kernel();
    size_t size = root->rows;
    for (size_t row = 0; row < size; row++) {
        double *to = matrix_row(root, row), *from = matrix_row(source, row);
        for (size_t i = row / PANEL * PANEL; i < padded(size); i++) to[i] = -share * from[i];
    }
    for (size_t row = 0; row < size; row++) {
        size_t block = row / ROWS * ROWS;
        if (row == block) add_finished_rows(root, add_panel, 0, row, min_size(ROWS, size - row));
        double *restrict values = matrix_row(root, row);
        for (size_t above = block; above < row; above++) {
            const double *restrict finished = matrix_row(root, above);
            for (size_t i = row; i < size; i++) values[i] += finished[row] * finished[i];
        }
        double pivot = diagonal - values[row];
        if (!(pivot > 0)) return false;
        double scale = -1 / sqrt(pivot);
        values[row] = -pivot;
        for (size_t i = row / PANEL * PANEL; i < row; i++) values[i] = 0;
        for (size_t i = row; i < size; i++) values[i] *= scale;
    }
    return true;
}

WIDE void divide_by_upper(const Matrix *upper, double *restrict row) {
    for (size_t i = 0; i < upper->rows; i++) {
        const double *values = matrix_row(upper, i);
        double solved = row[i] /= values[i];
        for (size_t j = i + 1; j < upper->rows; j++) row[j] -= solved * values[j];
    }
}

WIDE void divide_by_lower(const Matrix *upper, double *restrict row) {
    for (size_t i = upper->rows; i--;) {
        const double *values = matrix_row(upper, i);
        row[i] -= sum_products(values + i + 1, row + i + 1, upper->rows - i - 1);
        row[i] /= values[i];
    }
}

static void turn(double *a, double *b, size_t step, size_t count, double cosine, double sine) {
    for (size_t i = 0; i < count * step; i += step) {
        double first = a[i];
        a[i] = cosine * first - sine * b[i];
        b[i] = sine * first + cosine * b[i];
    }
}

/* Jacobi's rotation, which clears entry (p, q). False if that is as good as 0 already. */
static bool clear_entry(const Matrix *symmetric, const Matrix *vectors, size_t p, size_t q) {
    double *first = matrix_row(symmetric, p), *second = matrix_row(symmetric, q);
    if (!(fabs(first[q]) > 1e-12 * sqrt(fabs(first[p] * second[q])))) return false;
    double ratio = (second[q] - first[p]) / (2 * first[q]);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    size_t size = symmetric->rows;
    turn(first, second, 1, size, cosine, sine);
    turn(symmetric->values + p, symmetric->values + q, symmetric->stride, size, cosine, sine);
    turn(matrix_row(vectors, p), matrix_row(vectors, q), 1, size, cosine, sine);
    first[q] = second[p] = 0;
    return true;
}

Matrix matrix_diagonalise(const Matrix *symmetric) {
    enum { MOST_SWEEPS = 30 };
    size_t size = symmetric->rows;
    Matrix vectors = matrix_new(size, size);
    for (size_t i = 0; i < size; i++) matrix_row(&vectors, i)[i] = 1;
    bool turned = true;
    for (int sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (size_t p = 0; p < size; p++)
            for (size_t q = p + 1; q < size; q++) turned |= clear_entry(symmetric, &vectors, p, q);
    }
    return vectors;
}
