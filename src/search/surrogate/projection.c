/* Lawson and Hanson's active sets, on the dual problem. */
#include "search/surrogate/projection.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every limit gives way a very little, so that limits which contradict each other have an answer.
 */
static const double GIVE = 1e-11;

typedef struct {
    size_t row;
    double sign, excess; /* at the point as it was given */
} Binding;

typedef struct {
    const Matrix *rows;
    const Interval *limits;
    double *multipliers, *lengths;
    Binding *bindings;
    size_t count;
} Projection;

/* The limit that lies farthest away, if any is broken. */
static bool bind_worst(Projection *p, const double *start, const double *point) {
    double worst = 0;
    for (size_t i = 0; i < p->rows->rows; i++) {
        if (p->multipliers[i] != 0 || p->lengths[i] == 0) continue;
        const double *row = matrix_row(p->rows, i);
        double value = dot(row, point, p->rows->columns);
        double sign = value > p->limits[i].high ? 1 : -1;
        double limit = sign > 0 ? p->limits[i].high : p->limits[i].low;
        double distance = sign * (value - limit) / p->lengths[i];
        if (!(distance > worst)) continue;
        worst = distance;
        p->bindings[p->count] = (Binding){i, sign, dot(row, start, p->rows->columns) - limit};
    }
    p->count += worst > 0;
    return worst > 0;
}

/* The multipliers with which every binding holds exactly. */
static bool solve_bindings(const Projection *p, double *wanted) {
    AUTO_MATRIX Matrix gram = matrix_new(p->count, p->count);
    for (size_t i = 0; i < p->count; i++) {
        const double *row = matrix_row(p->rows, p->bindings[i].row);
        for (size_t j = i; j < p->count; j++)
            matrix_row(&gram, i)[j] =
                dot(row, matrix_row(p->rows, p->bindings[j].row), p->rows->columns);
        matrix_row(&gram, i)[i] *= 1 + GIVE;
        wanted[i] = p->bindings[i].excess;
    }
    if (!matrix_root(&gram, &gram, 1, 0)) return false;
    divide_by_upper(&gram, wanted);
    divide_by_lower(&gram, wanted);
    return true;
}

/* Goes toward those until one would change its sign, and lets that one go. True if none would. */
static bool approach(Projection *p, const double *wanted) {
    double share = 1;
    size_t dropped = p->count;
    for (size_t i = 0; i < p->count; i++) {
        double now = p->multipliers[p->bindings[i].row];
        if (p->bindings[i].sign * wanted[i] > 0) continue;
        double own = now == 0 ? 0 : now / (now - wanted[i]);
        if (own > share) continue;
        share = own;
        dropped = i;
    }
    for (size_t i = 0; i < p->count; i++) {
        double *now = &p->multipliers[p->bindings[i].row];
        *now = i == dropped ? 0 : *now + share * (wanted[i] - *now);
    }
    if (dropped == p->count) return true;
    p->bindings[dropped] = p->bindings[--p->count];
    return false;
}

void project(const Matrix *rows, const Interval *limits, double *point, double *multipliers) {
    size_t size = rows->columns, most = rows->rows + 1;
    AUTO_FREE double *start = memcpy(allocate(size, sizeof(double)), point, size * sizeof(double));
    AUTO_FREE double *lengths = allocate(most, sizeof(double));
    AUTO_FREE double *wanted = allocate(most, sizeof(double));
    AUTO_FREE Binding *bindings = allocate(most, sizeof(Binding));
    Projection p = {rows, limits, multipliers, lengths, bindings};
    for (size_t i = 0; i < rows->rows; i++) {
        multipliers[i] = 0;
        lengths[i] = sqrt(dot(matrix_row(rows, i), matrix_row(rows, i), size));
    }
    for (size_t turn = 0;
         turn < 3 * size + 3 && p.count < rows->rows && bind_worst(&p, start, point); turn++) {
        do
            if (!solve_bindings(&p, wanted)) return;
        while (!approach(&p, wanted));
        memcpy(point, start, size * sizeof(double));
        for (size_t i = 0; i < p.count; i++)
            add_scaled(point, -multipliers[bindings[i].row], matrix_row(rows, bindings[i].row),
                       size);
    }
}
