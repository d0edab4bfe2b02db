/* Differential evolution's state, and the making of its trials. */
#ifndef SEARCH_DE_BREEDER_H
#define SEARCH_DE_BREEDER_H

#include "search/de/trial.h"
#include "search/opening.h"
#include "search/origin.h"
#include "search/reals/bests.h"
#include "search/reals/space.h"

enum { MEMORIES = 6, QUANTILES = 256 };

typedef struct {
    double weight, crossing;
} Controls;

/* A trial's notes end with its controls. */
enum { WEIGHT_NOTE = ORIGIN_NOTES, CROSSING_NOTE, TRIAL_NOTES };

typedef struct {
    const Problem *problem;
    Opening opening;
    Space space;
    double *low, *high;             /* by gene */
    size_t *awkward, awkward_count; /* the axes that the kernel cannot do */
    double cauchy[QUANTILES];
    TrialKernel *make_trial;

    Population members; /* without the record, which would draw a new start back to the old peak */
    Bests bests;
    Controls memory[MEMORIES];
    struct {
        int64_t restarts, age; /* the generations since the members were drawn; 0: draw them now */
        int64_t next_memory, since_progress;
    } counts;
    int64_t drawn; /* at age 0, the members that have arrived */

    size_t *guides; /* scratch */
    double success; /* the share of the newest trials that won */
} Breeder;

/* The members that meet a trial in a batch: `count` from `first` on, around the end. Trial k
 * is player k. Under noise a parent must play the same games, so only half of them take their turn,
 * and the players after the trials are these parents. */
typedef struct {
    size_t first, count;
} Parents;

static inline Parents turn_of(const Breeder *breeder, int64_t batch) {
    size_t size = breeder->members.size, half = size / 2;
    if (!breeder->bests.counts.noisy) return (Parents){0, size};
    return (Parents){(size_t)batch % size * half % size, half};
}

static inline size_t member_in(Parents turn, size_t k, size_t size) {
    return turn.first + k < size ? turn.first + k : turn.first + k - size;
}

/* Fills in the tables. */
void breeder_prepare_trials(Breeder *breeder);
void breed_trials(const Breeder *breeder, const Round *round, const Population *players);

#endif
