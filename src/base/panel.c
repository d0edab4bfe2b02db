/* Compiled once for each instruction set. Lanes are columns, so their number changes no sum. */
#include "base/panel.h"

enum { MOST_ROWS = 4 };

/* A tile of `rows` by two vectors stays in registers. */
__attribute__((always_inline)) static inline void add_rows(const PanelProduct *p, size_t first,
                                                           size_t rows) {
    for (size_t column = 0; column < PANEL; column += 2 * LANES) {
        double *out = p->out + first * p->out_stride + column;
        const double *left = p->left + first * p->left_row_step, *right = p->right + column;
        Vector sums[MOST_ROWS][2];
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * rows; i++)
            sums[i / 2][i % 2] = ((Vector *)(out + i / 2 * p->out_stride))[i % 2];
        for (size_t k = 0; k < p->depth;
             k++, left += p->left_depth_step, right += p->right_stride) {
#pragma GCC unroll 8
            for (size_t i = 0; i < 2 * rows; i++)
                sums[i / 2][i % 2] +=
                    left[i / 2 * p->left_row_step] * ((const Vector *)right)[i % 2];
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * rows; i++)
            ((Vector *)(out + i / 2 * p->out_stride))[i % 2] = sums[i / 2][i % 2];
    }
}

void FOR_THIS_ISA(add_panel)(const PanelProduct *product) {
    const PanelProduct own = *product; /* which no store can alias */
    size_t row = 0;
    for (; row + MOST_ROWS <= own.rows; row += MOST_ROWS) add_rows(&own, row, MOST_ROWS);
    for (; row + 2 <= own.rows; row += 2) add_rows(&own, row, 2);
    if (row < own.rows) add_rows(&own, row, 1);
}
