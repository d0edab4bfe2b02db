/* Genomes as points: the place of each number, as in Space, and then each choice. */
#ifndef SEARCH_SURROGATE_CHART_H
#define SEARCH_SURROGATE_CHART_H

#include "search/reals/space.h"

#include <forage/random.h>

typedef struct {
    size_t gene, options;
} Choice;

typedef struct {
    Space space;
    size_t numbers, size; /* of a point */
    Choice *choices;
    size_t options; /* of all choices together */
    size_t reals;   /* the numbers that can take any value */
} Embedding;

Embedding chart_new(const forage_genome *shape, const Population *founders);
void chart_free(Embedding *chart);

void chart_point(const Embedding *chart, const double *genome, double *point);
/* The nearest genome. */
void chart_genome(const Embedding *chart, const double *point, double *genome);
/* Moves a point to its nearest genome's. */
void chart_settle(const Embedding *chart, double *point);

/* Evenly from the start ranges. */
void chart_draw(const Embedding *chart, forage_rng *rng, double *point);

/* The places of a number's least and greatest value. */
double chart_low(const Embedding *chart, size_t number);
double chart_high(const Embedding *chart, size_t number);
/* How far apart its values lie around that place; 0 for a real that has no step. */
double chart_grain(const Embedding *chart, size_t number, double place);

#endif
