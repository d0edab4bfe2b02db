/* What makes one genome better than another: its score, or named objectives under constraints. */
#ifndef SEARCH_GOAL_H
#define SEARCH_GOAL_H

#include "base/batch.h"
#include "base/constraints.h"
#include "base/population.h"

typedef struct {
    const char *name;
    size_t column;    /* in a row of tallies */
    double sign;      /* times the value, higher is better */
    bool is_equality; /* a constraint that holds within `tolerance` of 0, not at 0 and below */
    double tolerance;
} Aim;

/* Without --objective, the one objective is the score. */
typedef struct {
    size_t objectives, constraints;
    Aim aims[FORAGE_MAX_MEASURES + 1]; /* in that order */
    bool has_residuals;                /* the one objective is the sum of the squares of an array */
} Goal;

static inline size_t goal_aim_count(const Goal *goal) {
    return goal->objectives + goal->constraints;
}

/* By how much a constraint with that value is broken. */
double aim_violation(const Aim *aim, double value);

/* A member's measures are its aims' values. After those may come the number of each aim's elements
 * (0 unless it is an array), and then all the elements. An aim has at most this many. */
enum { MOST_ELEMENTS = 2048 };

/* Turns --residuals NAME into the objective NAME:min, and checks --equality. */
bool goal_complete(forage_settings *settings, forage_error *error);

/* Reads complete settings. The names belong to `measures`. */
bool goal_open(const forage_settings *settings, const char *const *measures, size_t measure_count,
               Goal *goal, forage_error *error);

/* The length of NAME in NAME[:min|:max], and its sign. */
size_t split_objective(const char *text, double *sign);

/* From settings alone: 1, or -1 if the first objective is minimised. */
double goal_sign(const forage_settings *settings);

/* As in Population; 0 where the fitness says it all. */
static inline size_t goal_outcome_count(const Goal *goal) {
    return goal->objectives > 1 || goal->constraints ? goal->objectives + 1 : 0;
}

/* Whether a row of tallies is finite wherever that matters. */
bool goal_accepts(const Goal *goal, const double *tally);

/* Sets each member's fitness, outcomes and any measures from its row of tallies over `games` games.
 * A member with a value that is not finite ranks last. */
void goal_judge(const Goal *goal, const double *tallies, size_t width, size_t games,
                const Population *population);

#endif
