/* The first notes of every search: why it asked for a member. They let `tell` take any results in
 * any order. */
#ifndef SEARCH_ORIGIN_H
#define SEARCH_ORIGIN_H

#include "search/search.h"

#include <math.h>

typedef enum {
    ROLE_NEWCOMER, /* a founder, a random genome or a guess */
    ROLE_CHILD,    /* made by the search's own rule */
    ROLE_SETTLER,  /* a child that takes its place however poor it is */
    ROLE_REPLAY,   /* a known genome, for a result on newer games */
    ROLE_PROBE     /* a known genome, to see whether its result changes */
} Role;

typedef struct {
    Role role;
    int64_t batch; /* OUTSIDE if the search's own rule did not make it */
    size_t place;  /* among the search's members, or in its batch */
    int64_t start; /* the restarts before it */
} Origin;

enum { ORIGIN_NOTES = 4, OUTSIDE = -1 };

static inline void note_origin(const Population *players, size_t member, Origin origin) {
    double *notes = population_notes(players, member);
    notes[0] = origin.role;
    notes[1] = (double)origin.batch;
    notes[2] = (double)(int64_t)origin.place;
    notes[3] = (double)origin.start;
}

/* Gives each the role, and its own index as its place. */
static inline void note_batch(const Population *players, const Round *round, Role role,
                              int64_t start) {
    for (size_t i = 0; i < players->size; i++)
        note_origin(players, i, (Origin){role, round->batch, i, start});
}

static inline Origin origin_of(const Population *players, size_t member) {
    const double *notes = population_notes(players, member);
    if (isnan(notes[0])) return (Origin){ROLE_NEWCOMER, OUTSIDE, member};
    return (Origin){(Role)(int)notes[0], (int64_t)notes[1], (size_t)(int64_t)notes[2],
                    (int64_t)notes[3]};
}

/* Whether it was asked for before the last restart. It would lead back to the old peak. */
static inline bool is_outdated(Origin origin, int64_t restarts) {
    return origin.batch != OUTSIDE && origin.start != restarts;
}

/* Whether the players are the batch that was asked for last, whole and in its order. */
static inline bool came_in_order(const Round *round, const Population *players) {
    bool in_order = !round->pending;
    for (size_t i = 0; i < players->size; i++)
        in_order &= population_notes(players, i)[1] == (double)round->generation;
    return in_order;
}

#endif
