/* Genomes that were tried, each with one number that came of it. */
#ifndef INSIGHT_TRIALS_H
#define INSIGHT_TRIALS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t levels;  /* how many evenly spaced places it has from 0 to 1; 0 for any number */
    bool is_choice; /* its places are equal or not, and never near */
} TrialAxis;

/* It owns nothing. */
typedef struct {
    size_t count, genes;
    double *places; /* a row for each trial; 0 to 1 is the range in which the search starts */
    double *values; /* higher is better; NaN for a failure */
    const TrialAxis *axes; /* by gene */
} Trials;

static inline double *trial_places(const Trials *trials, size_t trial) {
    return trials->places + trial * trials->genes;
}

/* The square of how far apart two places of a gene are. */
static inline double place_gap(bool is_choice, double a, double b) {
    return is_choice ? (a != b ? 0.25 : 0) : (a - b) * (a - b);
}

#endif
