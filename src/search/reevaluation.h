/* Whether parents that compete with their children play again. They must where the game is noisy,
 * or a lucky score would last for ever; elsewhere it would only double the work. */
#ifndef SEARCH_REEVALUATION_H
#define SEARCH_REEVALUATION_H

#include "search/search.h"

#include <forage/settings.h>

extern const char *const parent_fitness_names[];

/* A row for a search's table of settings. */
/* clang-format off */
#define REEVALUATION_SETTING                                                                            \
    {"parent-fitness", FORAGE_CHOICE, "replay",                                                    \
     "whether competing parents play again; auto: once a score proves noisy",                      \
     .choices = parent_fitness_names}
/* clang-format on */

typedef struct {
    bool automatic;
    int64_t replaying; /* 0 or 1 */
} Reevaluation;

Reevaluation reevaluation_open(const forage_settings *settings);
/* It is empty unless there is something to save. */
NamedArray reevaluation_state(Reevaluation *reevaluation);

/* The children and any parents that play in a generation after the first. */
static inline size_t reevaluation_players(Reevaluation reevaluation, size_t population) {
    return reevaluation.replaying ? 2 * population : population;
}

/* Puts the parents after the children. While noise is in doubt, `auto` instead puts one parent in
 * the last child's place now and then. */
void reevaluation_seat(Reevaluation reevaluation, const Round *round, const Population *parents,
                       const Population *players);

/* Once they have played, and before the parents change: whether to replay from now on. */
void reevaluation_learn(Reevaluation *reevaluation, const Round *round, const Population *parents,
                        const Population *players);

/* For a whole batch in its order: a view of the parents, with the fitness that they compete on. */
Population reevaluation_rivals(const Population *parents, const Population *players);

/* For any results: gives the parents that played again their new ones, and returns a copy of the
 * other players.  */
Population reevaluation_absorb(const Population *parents, const Population *players, bool in_order);

#endif
