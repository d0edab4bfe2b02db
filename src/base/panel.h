/* The one kernel of the linear algebra. It stands in for BLAS, whose sums depend on the CPU. */
#ifndef BASE_PANEL_H
#define BASE_PANEL_H

#include "base/lanes.h"

/* The rows of a matrix are padded with zeros to a multiple of this. */
enum { PANEL = 16 };

/* Adds left (rows x depth) times right (depth x PANEL) to out, term by term in order of depth. */
typedef struct {
    double *out;
    size_t out_stride;
    const double *left;
    size_t left_row_step, left_depth_step;
    const double *right;
    size_t right_stride, rows, depth;
} PanelProduct;

typedef void PanelKernel(const PanelProduct *product);
PanelKernel add_panel_scalar, add_panel_avx2, add_panel_avx512;

#endif
