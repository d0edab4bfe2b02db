/* Differential evolution's state, and the making of its trials. */
#ifndef SEARCH_DE_BREEDER_H
#define SEARCH_DE_BREEDER_H

#include "search/de/trial.h"
#include "search/reals/keeper.h"
#include "search/reals/space.h"

enum { MEMORIES = 6, QUANTILES = 256 };

typedef struct {
    double weight, crossing;
} Controls;

typedef struct {
    const Problem *problem;
    const Population *founders;
    Space space;
    double *low, *high;             /* by gene */
    size_t *awkward, awkward_count; /* the axes that the kernel cannot do */
    double cauchy[QUANTILES];
    TrialKernel *make_trial;

    Population members; /* without the record, which would draw a new start back to the old peak */
    Keeper keeper;
    Controls memory[MEMORIES];
    struct {
        int64_t restarts, age; /* the generations since the members were drawn; 0: draw them now */
        int64_t next_memory, since_progress;
    } counts;

    size_t *guides;  /* scratch */
    Controls *tried; /* scratch: by trial */
    double success;  /* the share of the newest trials that won */
} Breeder;

/* The members that meet a trial in a generation: `count` from `first` on, around the end. Trial k
 * is player k. Under noise a parent must play the same games, so only half of them take their turn,
 * and the players after the trials are these parents. */
typedef struct {
    size_t first, count;
} Turn;

static inline Turn turn_of(const Breeder *breeder, int64_t generation) {
    size_t size = breeder->members.size, half = size / 2;
    if (!breeder->keeper.counts.noisy) return (Turn){0, size};
    return (Turn){(size_t)generation % size * half % size, half};
}

static inline size_t member_in(Turn turn, size_t k, size_t size) {
    return turn.first + k < size ? turn.first + k : turn.first + k - size;
}

/* Fills in the tables. */
void breeder_prepare_trials(Breeder *breeder);
void breed_trials(const Breeder *breeder, int64_t generation, const Population *players,
                  int threads);

#endif
