#include "search/cma/factor.h"

#include "base/threads.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Factor factor_new(size_t size) {
    size_t stride = padded(size);
    return (Factor){size,
                    stride,
                    allocate(size * stride, sizeof(double)),
                    allocate(size * stride, sizeof(double)),
                    allocate(size * stride, sizeof(double)),
                    KERNEL_FOR(backend_at_most(FORAGE_AVX512), add_panel)};
}

void factor_free(Factor *factor) {
    free(factor->upper);
    free(factor->change);
    free(factor->root);
}

static void clear(const Factor *factor, double *rows, size_t count) {
    memset(rows, 0, count * factor->stride * sizeof(double));
}

void factor_reset(const Factor *factor) {
    clear(factor, factor->upper, factor->size);
    clear(factor, factor->change, factor->size);
    for (size_t i = 0; i < factor->size; i++) factor->upper[i * factor->stride + i] = 1;
}

/* Work on the triangle's panels of columns, which are independent. */
typedef struct Job Job;
struct Job {
    const Factor *factor;
    /* `height` is how many rows of the triangle reach into the panel. */
    void (*work)(const Job *job, size_t column, size_t height);
    const double *left, *right;
    double *out;
    size_t count;
};

static void work_on_panel(void *context, size_t index, int slot) {
    (void)slot;
    const Job *job = context;
    size_t column = job->factor->stride - (index + 1) * PANEL; /* the tallest first */
    job->work(job, column, min_size(column + PANEL, job->factor->size));
}

static void run(Job *job, int threads) {
    enum { PRODUCTS_WORTH_SHARING = 1 << 20 };
    const Factor *factor = job->factor;
    size_t panels = factor->stride / PANEL;
    if (job->count * factor->size * factor->size >= PRODUCTS_WORTH_SHARING)
        parallel_for(threads, panels, work_on_panel, job);
    else
        for (size_t i = 0; i < panels; i++) work_on_panel(job, i, 0);
}

static void apply_panel(const Job *job, size_t column, size_t height) {
    const Factor *factor = job->factor;
    size_t stride = factor->stride;
    factor->add_panel(&(PanelProduct){job->out + column, stride, job->left, stride, 1,
                                      factor->upper + column, stride, job->count, height});
}

void factor_apply(const Factor *factor, const double *rows, size_t count, double *out,
                  int threads) {
    clear(factor, out, count);
    run(&(Job){factor, apply_panel, rows, NULL, out, count}, threads);
}

static void gather_panel(const Job *job, size_t column, size_t height) {
    const Factor *factor = job->factor;
    size_t stride = factor->stride;
    factor->add_panel(&(PanelProduct){factor->change + column, stride, job->left, 1, stride,
                                      job->right + column, stride, height, job->count});
}

void factor_gather(const Factor *factor, const double *weighted, const double *rows, size_t count,
                   int threads) {
    run(&(Job){factor, gather_panel, weighted, rows, NULL, count}, threads);
}

/* Adds to some rows of the root the products that its finished rows, from `above` on, give them. */
static void add_finished_rows(const Factor *factor, size_t above, size_t row, size_t rows) {
    size_t stride = factor->stride;
    const double *finished = factor->root + above * stride;
    for (size_t column = row / PANEL * PANEL; column < stride && above < row; column += PANEL)
        factor->add_panel(&(PanelProduct){factor->root + row * stride + column, stride,
                                          finished + row, 1, stride, finished + column, stride,
                                          rows, row - above});
}

/* Cholesky: root' root = diagonal I + share change, if that is positive definite. Rows to come are
 * held negated, because the kernel only adds. */
static bool take_root(const Factor *factor, double diagonal, double share) {
    size_t size = factor->size, stride = factor->stride;
    for (size_t i = 0; i < size * stride; i++) factor->root[i] = -share * factor->change[i];
    for (size_t row = 0; row < size; row++) {
        size_t block = row / PANEL * PANEL;
        if (row == block) add_finished_rows(factor, 0, row, min_size(PANEL, size - row));
        add_finished_rows(factor, block, row, 1);
        double *values = factor->root + row * stride, pivot = diagonal - values[row];
        if (!(pivot > 0)) return false;
        double scale = -1 / sqrt(pivot);
        values[row] = -pivot;
        for (size_t i = block; i < row; i++) values[i] = 0;
        for (size_t i = row; i < size; i++) values[i] *= scale;
    }
    return true;
}

/* U = root U, in place: a row needs only itself and those below. Then the columns are made unit. */
static void multiply_panel(const Job *job, size_t column, size_t height) {
    enum { ROWS = 8 };
    const Factor *factor = job->factor;
    size_t stride = factor->stride, width = height - column;
    double *panel = factor->upper + column, lengths[PANEL] = {0};
    for (size_t row = 0; row < height; row += ROWS) {
        double tile[ROWS][PANEL] = {{0}};
        size_t rows = min_size(ROWS, height - row);
        factor->add_panel(&(PanelProduct){tile[0], PANEL, factor->root + row * stride + row, stride,
                                          1, panel + row * stride, stride, rows, height - row});
        for (size_t i = 0; i < rows; i++) {
            memcpy(panel + (row + i) * stride, tile[i], sizeof tile[i]);
            for (size_t j = 0; j < PANEL; j++) lengths[j] += tile[i][j] * tile[i][j];
        }
    }
    for (size_t j = 0; j < width; j++) {
        job->out[column + j] *= sqrt(lengths[j]);
        lengths[j] = 1 / sqrt(lengths[j]);
    }
    for (size_t row = 0; row < height; row++)
        for (size_t j = 0; j < PANEL; j++) panel[row * stride + j] *= lengths[j];
}

static void divide(const Factor *factor, const double *triangle, double *restrict row) {
    for (size_t i = 0; i < factor->size; i++) {
        const double *values = triangle + i * factor->stride;
        double solved = row[i] /= values[i];
        for (size_t j = i + 1; j < factor->size; j++) row[j] -= solved * values[j];
    }
}

void factor_solve(const Factor *factor, double *row) { divide(factor, factor->upper, row); }

void factor_absorb(const Factor *factor, bool risky, double *deviations, double *path,
                   int threads) {
    double share = 1;
    while (risky && share > 1e-3 && !take_root(factor, 0.75, share)) share *= 0.7;
    if (take_root(factor, 1, share)) {
        run(&(Job){factor, multiply_panel, NULL, NULL, deviations, factor->size / 3}, threads);
        divide(factor, factor->root, path);
    }
    clear(factor, factor->change, factor->size);
}

double factor_thinness(const Factor *factor) {
    double least = 1;
    for (size_t i = 0; i < factor->size; i++) {
        double own = factor->upper[i * factor->stride + i];
        least = own < least ? own : least;
    }
    return least;
}
