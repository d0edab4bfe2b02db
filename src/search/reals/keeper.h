/* What a search that restarts must remember: its best genomes, and whether the game is noisy. */
#ifndef SEARCH_REALS_KEEPER_H
#define SEARCH_REALS_KEEPER_H

#include "search/search.h"

/* Until a game is seen to be noisy, the one genome kept is the record: the best that has played.
 * Now and then it plays again, and another result gives the noise away. From then on a record
 * would be mere luck, and each start's result is kept instead. */
typedef struct {
    Population kept;
    Population sound; /* the newest leader that was valid and feasible, or the nearest to that */
    struct {
        int64_t kept, sound, noisy;
    } counts;
} Keeper;

Keeper keeper_new(const Problem *problem);
void keeper_free(Keeper *keeper);

/* These add to a search's state. An empty array is left out. */
void add_reals(Arrays *arrays, const char *name, size_t count, void *values);
#define ADD_POPULATION(arrays, prefix, population)                                                 \
    add_population(arrays, population, prefix "_genomes", prefix "_fitness", prefix "_outcomes")
void add_population(Arrays *arrays, const Population *population, const char *genomes,
                    const char *fitness, const char *outcomes);
void add_keeper(Arrays *arrays, Keeper *keeper);

/* Whether the last player of that generation is the record. keeper_ask puts it there. */
bool keeper_replays(const Keeper *keeper, int64_t generation);
void keeper_ask(const Keeper *keeper, int64_t generation, const Population *players);
/* `leader` is the best of the players. */
void keeper_tell(Keeper *keeper, int64_t generation, const Population *players, size_t leader);

/* Puts the record into a population whose leader is worse, in place of member `weakest`. */
void keeper_show(const Keeper *keeper, const Population *population, size_t leader, size_t weakest);

/* Whether two members differ only by rounding, or by far too little to make up the record's lead.
 */
bool keeper_finds_flat(const Keeper *keeper, const Population *population, size_t better,
                       size_t worse);

/* In a noisy game, keeps the result of a start that has ended, with a typical member's fitness. */
void keeper_retire(Keeper *keeper, const void *genome, const Population *population,
                   size_t typical);

/* A leader that has played, `hopefuls` blank places, what is kept, and the other members. All but
 * the last have that leader's results, since luck on other games says little and only the finals
 * can tell. */
Population keeper_finalists(const Keeper *keeper, const Population *population, size_t hopefuls);

#endif
