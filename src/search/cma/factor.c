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
                    panel_kernel()};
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
typedef struct PanelWork PanelWork;
struct PanelWork {
    const Factor *factor;
    /* `height` is how many rows of the triangle reach into the panel. */
    void (*work)(const PanelWork *job, size_t column, size_t height);
    const double *left, *right;
    double *out;
    size_t count;
};

static void work_on_panel(void *context, size_t index, int slot) {
    (void)slot;
    const PanelWork *job = context;
    size_t column = job->factor->stride - (index + 1) * PANEL; /* the tallest first */
    job->work(job, column, min_size(column + PANEL, job->factor->size));
}

static void run(PanelWork *job, int threads) {
    enum { PRODUCTS_WORTH_SHARING = 1 << 20 };
    const Factor *factor = job->factor;
    size_t panels = factor->stride / PANEL;
    if (job->count * factor->size * factor->size >= PRODUCTS_WORTH_SHARING)
        parallel_for(threads, panels, work_on_panel, job);
    else
        for (size_t i = 0; i < panels; i++) work_on_panel(job, i, 0);
}

static void apply_panel(const PanelWork *job, size_t column, size_t height) {
    const Factor *factor = job->factor;
    size_t stride = factor->stride;
    factor->add_panel(&(PanelProduct){job->out + column, stride, job->left, stride, 1,
                                      factor->upper + column, stride, job->count, height});
}

void factor_apply(const Factor *factor, const double *rows, size_t count, double *out,
                  int threads) {
    clear(factor, out, count);
    run(&(PanelWork){factor, apply_panel, rows, NULL, out, count}, threads);
}

static void gather_panel(const PanelWork *job, size_t column, size_t height) {
    const Factor *factor = job->factor;
    size_t stride = factor->stride;
    factor->add_panel(&(PanelProduct){factor->change + column, stride, job->left, 1, stride,
                                      job->right + column, stride, height, job->count});
}

void factor_gather(const Factor *factor, const double *weighted, const double *rows, size_t count,
                   int threads) {
    run(&(PanelWork){factor, gather_panel, weighted, rows, NULL, count}, threads);
}

static Matrix square(const Factor *factor, double *values) {
    return (Matrix){factor->size, factor->size, factor->stride, values};
}

/* U = root U, in place: a row needs only itself and those below. Then the columns are made unit. */
static void multiply_panel(const PanelWork *job, size_t column, size_t height) {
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

void factor_solve(const Factor *factor, double *row) {
    Matrix upper = square(factor, factor->upper);
    divide_by_upper(&upper, row);
}

void factor_absorb(const Factor *factor, bool risky, double *deviations, double *path,
                   int threads) {
    Matrix root = square(factor, factor->root), change = square(factor, factor->change);
    double share = 1;
    while (risky && share > 1e-3 && !matrix_root(&root, &change, share, 0.75)) share *= 0.7;
    if (matrix_root(&root, &change, share, 1)) {
        run(&(PanelWork){factor, multiply_panel, NULL, NULL, deviations, factor->size / 3},
            threads);
        divide_by_upper(&root, path);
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
