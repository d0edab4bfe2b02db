/* A point here is a row of heights above the reference point. */
#include "search/front.h"

#include <forage/random.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EXACT_WORK = 100000, RAYS = 2048 };

static int highest_first(const void *left, const void *right, void *axis) {
    const double *a = *(const double *const *)left, *b = *(const double *const *)right;
    size_t i = *(const size_t *)axis;
    return a[i] != b[i] ? (a[i] > b[i] ? -1 : 1) : (a > b) - (a < b);
}

/* What some points dominate on the first two axes. Its corners rise in x and fall in y. */
typedef struct {
    size_t count;
    const double **corners;
    double area;
} Staircase;

/* Returns the new area. */
static double add_step(Staircase *stairs, const double *point) {
    const double **corners = stairs->corners;
    size_t end = 0; /* of the corners that lie left of the point */
    for (size_t high = stairs->count; end < high;) {
        size_t middle = (end + high) / 2;
        if (corners[middle][0] < point[0]) end = middle + 1;
        else high = middle;
    }
    double right = point[0], level = end < stairs->count ? corners[end][1] : 0;
    if (level >= point[1]) return stairs->area;
    size_t first = end;
    for (; first && corners[first - 1][1] <= point[1]; first--) {
        stairs->area += (right - corners[first - 1][0]) * (point[1] - level);
        right = corners[first - 1][0];
        level = corners[first - 1][1];
    }
    stairs->area += (right - (first ? corners[first - 1][0] : 0)) * (point[1] - level);
    memmove(corners + first + 1, corners + end, (stairs->count - end) * sizeof *corners);
    corners[first] = point;
    stairs->count += 1 + first - end;
    return stairs->area;
}

/* In slices along the last axis, each of which is as wide as the points above it make it. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each axis */
static double exact_volume(const double *const *given, size_t count, size_t axes) {
    AUTO_FREE const double **points = allocate(count, sizeof *points);
    AUTO_FREE const double **corners = allocate(count, sizeof *corners);
    memcpy(points, given, count * sizeof *points);
    size_t last = axes - 1;
    qsort_r(points, count, sizeof *points, highest_first, &last);
    Staircase stairs = {.corners = corners};
    double volume = 0, width = axes == 1;
    for (size_t i = 0; i < count; i++) {
        if (axes == 2) width = fmax(width, points[i][0]);
        else if (axes == 3) width = add_step(&stairs, points[i]);
        else if (axes > 3) width = exact_volume(points, i + 1, last);
        volume += width * (points[i][last] - (i + 1 < count ? points[i + 1][last] : 0));
    }
    return volume;
}

/* Rays go from the reference point to the far faces of the points' box. If one leaves what they
 * dominate at the share t of its length, that share to the power `axes` of its cone is dominated.
 */
static double estimated_volume(const double *const *points, size_t count, size_t axes) {
    AUTO_FREE double *box = allocate(axes, sizeof *box), *steepness = allocate(axes, sizeof *box);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < axes; axis++) box[axis] = fmax(box[axis], points[i][axis]);
    forage_rng rng = {0};
    double sum = 0;
    for (size_t ray = 0; ray < RAYS; ray++) {
        for (size_t axis = 0; axis < axes; axis++)
            steepness[axis] =
                1 / (box[axis] * (axis == ray % axes ? 1 : 1 - forage_rng_uniform(&rng)));
        double farthest = 0, cone = 1;
        for (size_t i = 0; i < count; i++) {
            double reach = 1;
            for (size_t axis = 0; axis < axes; axis++) {
                double along = points[i][axis] * steepness[axis];
                reach = along < reach ? along : reach;
            }
            farthest = reach > farthest ? reach : farthest;
        }
        for (size_t axis = 0; axis < axes; axis++) cone *= farthest * box[axis];
        sum += cone;
    }
    return sum / RAYS;
}

double hypervolume(const Population *population, const double *reference) {
    size_t axes = population->outcome_count - 1, count = 0;
    AUTO_FREE double *heights = allocate(population->size, axes * sizeof *heights);
    AUTO_FREE const double **points = allocate(population->size, sizeof *points);
    for (size_t i = 0; i < population->size; i++) {
        double *point = heights + count * axes;
        bool counts = population_violation(population, i) == 0;
        for (size_t axis = 0; axis < axes; axis++) {
            point[axis] = population_outcomes(population, i)[axis] - reference[axis];
            counts &= point[axis] > 0;
        }
        if (counts) points[count++] = point;
    }
    double work = 1;
    for (size_t axis = 2; axis < axes; axis++) work *= (double)count;
    return axes <= 3 || work <= MOST_EXACT_WORK ? exact_volume(points, count, axes)
                                                : estimated_volume(points, count, axes);
}
