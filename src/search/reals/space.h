/* The genes that a search over numbers may change, as the axes of an unbounded space. A point
 * beyond a bound is reflected back, so each bound acts as a mirror. */
#ifndef SEARCH_REALS_SPACE_H
#define SEARCH_REALS_SPACE_H

#include "search/search.h"

/* Its figures are places: a gene's value, or the logarithm of that for a log gene. */
typedef struct {
    size_t gene;
    double low, high;
    double straight_low, straight_high; /* between these, a point's coordinate is its place */
    double start, width;                /* of the start range; the width is never 0 */
    bool log, whole;
} Axis;

typedef struct {
    const forage_genome *shape;
    size_t count;
    Axis *axes;
    double *fixed; /* a genome that has the other genes' values */
} Space;

/* Whether the problem has such a space, and one objective. */
bool space_fits(const Problem *problem, forage_error *why_not);
size_t space_dimensions(const forage_genome *shape);

/* Suggests --population, and as long a run as a space of this size usually needs. */
void suggest_effort(forage_settings *settings, const Problem *problem, size_t population);

/* The mean difference of two genomes' free genes as a share of their bounds, on a small sample. */
double space_diversity(const Problem *problem, const Population *population);

/* Held genes keep the first founder's values, if there is one. */
Space space_new(const forage_genome *shape, const Population *founders);
void space_free(Space *space);

double axis_place(const Axis *axis, double value);
/* The gene's nearest allowed value. */
double axis_value(const Space *space, const Axis *axis, double place);

/* Of all coordinates that give the same value, the one nearest to the bounds. */
double axis_mirrored(const Axis *axis, double x);

double axis_coordinate(const Axis *axis, const double *genome);
/* The image of the coordinate `own` that lies between the same mirrors as `x`. */
double axis_beside(const Axis *axis, double own, double x);
/* Of all coordinates that give the genome's value, the one nearest to `x`. */
double axis_nearest(const Space *space, const Axis *axis, const double *genome, double x);

/* Every point has a valid genome: space is folded back at the bounds. The folds are rounded, so
 * that a best genome on a bound is as smooth a peak as any other. */
void space_genome(const Space *space, const double *point, double *genome);
void space_point(const Space *space, const double *genome, double *point);

/* How far a founder's mutants lie from it, as a share of each axis's width. */
static const double FOUNDER_STEP = 0.05;

/* That batch of the founders and then mutants of them, or else of draws from the start ranges. */
void space_populate(const Space *space, uint64_t seed, int64_t batch, const Population *founders,
                    double step, const Population *players);

#endif
