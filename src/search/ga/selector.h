/* A rule for choosing parents, and what it keeps about one population. */
#ifndef GA_SELECTOR_H
#define GA_SELECTOR_H

#include "base/population.h"

#include <forage/random.h>

typedef enum { SELECT_TOURNAMENT, SELECT_ROULETTE, SELECT_RANK, SELECT_THRESHOLD } SelectionKind;

/* Threshold selection treats any lower fitness as this. */
#define THRESHOLD_LIMIT 1e9

typedef struct {
    SelectionKind kind;
    size_t tournament_size;
    double threshold_low, threshold_high; /* whole numbers */
} Selection;

/* A selection made ready for one set of fitness values. Threads share it. */
typedef struct {
    Selection rule;
    const double *fitness;
    double *merits; /* under constraints, these stand in for the fitness */
    size_t count;   /* at least 2 */
    Ranked *ranking;
    double *running_total; /* count + 1 sums of weights, from 0 */
} Selector;

#endif
