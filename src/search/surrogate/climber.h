/* The search for one objective. Each generation plays the model's best point within a trust region,
 * and samples around the leader that keep the model informed. Their distribution follows the
 * model's steps and curvature where the model is good. Where it is poor, CMA-ES shapes it. */
#ifndef SEARCH_SURROGATE_CLIMBER_H
#define SEARCH_SURROGATE_CLIMBER_H

#include "search/opening.h"
#include "search/reals/bests.h"
#include "search/surrogate/learning.h"

typedef struct {
    const Problem *problem;
    Modeller *modeller;
    double first_step; /* 0 unless it was given */
    Rates rates;

    Opening opening;
    Bests bests;
    Gaussian gaussian;
    double *leader; /* the best point of this start */
    double *goal;   /* the model's best point near it */
    double radius;  /* within which the model is trusted, in z */
    struct {
        int64_t restarts;
        int64_t has_step;   /* the goal is worth a game */
        int64_t has_gained; /* a step has beaten the leader since the last fit */
    } counts;
} Climber;

static inline size_t point_bytes(const Climber *climber) {
    return climber->modeller->chart.size * sizeof(double);
}

/* An Origin's place says which of these a genome was. */
enum { PLAYS_SAMPLE, PLAYS_STEP, PLAYS_SCOUT };

/* For an Origin. It counts down, so that no other search takes these genomes for its own. */
static inline int64_t climber_start(const Climber *climber) {
    return -1 - climber->counts.restarts;
}

Climber climber_new(const forage_settings *settings, const Problem *problem,
                    const Population *founders, Modeller *modeller);
void climber_free(Climber *climber);
void add_climber(Arrays *arrays, Climber *climber);

/* Begins again about the leader, with that share of each axis's width for a deviation. */
void climber_begin(Climber *climber, double step);

/* Writes the best genome, as far as it can tell. */
void climber_guess(const Climber *climber, double *genome);
/* As in Search. */
Population climber_finalists(const Climber *climber, const Population *population);
/* The mean deviation, as a share of each axis's width. */
double climber_step(const Climber *climber);

static const double FRESH_STEP = 0.18; /* wide enough to see most of a range from its middle */
static const double GUESS_STEP = 0.1;  /* about a founder */

#endif
