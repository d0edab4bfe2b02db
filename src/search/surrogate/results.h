/* The newest results, as a model needs them: a point, and the terms that its goal is made of.
 *
 * The terms are the objectives as costs, then the constraints, and then any residuals. With those,
 * the first term is only the part of the cost that their squares leave out. */
#ifndef SEARCH_SURROGATE_RESULTS_H
#define SEARCH_SURROGATE_RESULTS_H

#include "search/surrogate/chart.h"

typedef struct {
    double low, high;
} Interval;

typedef struct {
    const Embedding *chart;
    const Goal *goal;
    size_t pool_size; /* for rows, which are wider once the elements are known */
    double *pool;
    uint64_t *played; /* a hash table of genomes, which outlasts their rows */
    struct {
        int64_t told, played;
        int64_t has_elements, constraints;         /* the second counts terms */
        int64_t elements[FORAGE_MAX_MEASURES + 1]; /* each aim's, or 0 to take it whole */
    } counts;
} Results;

Results results_new(const Embedding *chart, const Goal *goal, size_t rows);
void results_free(Results *results);
void add_results(Arrays *arrays, Results *results);

/* If that is the first result with elements, gives each a term. Earlier rows are then lost. */
bool results_widen(Results *results, const Population *players, size_t member);
/* False if it lacks a term. Only the newest `results_room` are kept. */
bool results_add(Results *results, const Population *players, size_t member);
size_t results_room(const Results *results);
size_t results_term_count(const Results *results);

/* Results are numbered in the order in which they were told. */
const double *result_point(const Results *results, int64_t result);
/* NULL if it was not valid. */
const double *result_terms(const Results *results, int64_t result);

/* Of a valid one: the first objective, with any residuals. */
double result_cost(const Results *results, int64_t result);

/* The values at which each of the constraint terms holds. */
void results_limits(const Results *results, Interval *limits);

/* Whether a genome has played: it was added, or only noted. */
void results_note(Results *results, const void *genome);
bool results_have(const Results *results, const void *genome);

#endif
