/* A roll lists genomes that are out to be played, by rising id, with their games as those come in.
 */
#ifndef STUDY_ROLL_H
#define STUDY_ROLL_H

#include "base/population.h"

/* All int64, so that a checkpoint can hold them as they are. */
typedef struct {
    int64_t id;
    int64_t deal;    /* which games it plays: a generation of the stream, or a repeat's number */
    int64_t place;   /* in its batch */
    int64_t arrival; /* how many arrived before it; -1 until it has */
} RollEntry;

typedef struct {
    size_t games_in;
    bool takes_seed, has_timeout;
} Returns;

/* Set `members`, with no member, and the two sizes. */
typedef struct {
    Population members;
    size_t games, width; /* for each member, and of a game's tally */
    size_t room;
    size_t handed_out; /* games */
    RollEntry *entries;
    Returns *returns;
    double *tallies;
} Roll;

void roll_free(Roll *roll);

/* Adds that many, with blank entries, and returns the place of the first. */
size_t roll_extend(Roll *roll, size_t count);

/* The place of that id; SIZE_MAX if it is not there. */
size_t roll_find(const Roll *roll, int64_t id);

static inline double *roll_tally(const Roll *roll, size_t place, size_t game) {
    return roll->tallies + (place * roll->games + game) * roll->width;
}

static inline bool roll_is_complete(const Roll *roll, size_t place) {
    return roll->returns[place].games_in == roll->games;
}

/* Removes those with fewer than that many arrivals before them. */
void roll_remove_arrived(Roll *roll, int64_t before);

#endif
