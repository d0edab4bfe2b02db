/* Keeps a model of the results up to date, and measures its skill: how far to believe it. */
#ifndef SEARCH_SURROGATE_MODELLER_H
#define SEARCH_SURROGATE_MODELLER_H

#include "search/surrogate/fit.h"

typedef struct {
    Embedding chart;
    Results results;
    FitRecipe recipe;
    size_t founders; /* how many */
    /* How well each model ranked the results that came after it: 1 at best, and 0 by chance. */
    double skill;
    double penalty; /* for each unit of violation, in a merit */

    Model *model; /* follows from the recipe */
    int64_t model_fits;
} Modeller;

/* In place, since its parts point to each other. */
void modeller_open(Modeller *modeller, const Problem *problem, const Population *founders);
void modeller_close(Modeller *modeller);
void add_modeller(Arrays *arrays, Modeller *modeller);

/* NULL while there is none. */
const Model *modeller_model(Modeller *modeller);

/* Adds a result, after testing the model on it. False if it has nothing to add. */
bool modeller_hear(Modeller *modeller, const Population *players, size_t member, bool noisy);
/* The results that the model has not seen. */
size_t modeller_news(const Modeller *modeller);
static inline size_t in_flight(const Round *round) {
    return round->pending ? round->pending->size : 0;
}

/* From 0 to 1: how stale a result will be when it comes. */
static inline double staleness(const Round *round) {
    return (double)in_flight(round) / (double)(in_flight(round) + 32);
}

/* Whether any of them was asked for by the search. */
bool has_own_results(const Population *players);
/* Whether to fit again. The more games are in flight, the less a few results change. */
bool modeller_is_due(const Modeller *modeller, const Round *round, bool is_own);
/* In the recipe's frame, which the caller has set. */
const Model *modeller_fit(Modeller *modeller, bool noisy);
/* Forgets the model and its results. */
void modeller_forget(Modeller *modeller);

/* One number for a point, as predicted, and for a result. Lower is better, and what is invalid is
 * infinite. They need a model. */
double point_merit(const Modeller *modeller, const double *point);
double result_merit(const Modeller *modeller, int64_t result);

/* Whether a genome is none that has played, is in flight, or is among the first `count` players. */
bool is_new(const Modeller *modeller, const Round *round, const Population *players, size_t count,
            const void *genome);

/* Puts new genomes from anywhere in the place of players that are not, while there are any. */
void replace_repeats(const Modeller *modeller, const Round *round, uint64_t seed,
                     const Population *players);

#endif
