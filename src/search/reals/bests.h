/* What a search that restarts must remember: its best genomes, and whether the game is noisy. */
#ifndef SEARCH_REALS_BESTS_H
#define SEARCH_REALS_BESTS_H

#include "search/reals/space.h"

/* Until a game is seen to be noisy, the one genome kept is the record: the best that has played.
 * From then on a record would be mere luck, and each start's result is kept instead. */
typedef struct {
    Population kept;
    Population sound; /* the newest leader that was valid and feasible, or the nearest to that */
    struct {
        int64_t kept, sound, noisy;
    } counts;
    bool costly;
} Bests;

Bests bests_new(const Problem *problem);
void bests_free(Bests *bests);

/* To a search's state. */
void add_bests(Arrays *arrays, Bests *bests);

/* May give the last player's place to the record, as a probe for noise. */
void bests_probe(const Bests *bests, const Round *round, const Population *players);
/* The same, or else to a guess at a corner that `population` crowds. */
void bests_ask(const Bests *bests, const Round *round, const Space *space,
               const Population *population, const Population *players);
/* `leader` is the best of the players. Returns whether it has set a new record. */
bool bests_tell(Bests *bests, const Round *round, const Population *players, size_t leader);

/* Puts the record into a population whose leader is worse, in place of member `weakest`. */
void bests_show(const Bests *bests, const Population *population, size_t leader, size_t weakest);

/* Whether two members differ only by rounding, or by far too little to make up the record's lead.
 */
bool bests_finds_flat(const Bests *bests, const Population *population, size_t better,
                      size_t worse);

/* In a noisy game, keeps the result of a start that has ended, with a typical member's fitness. */
void bests_retire(Bests *bests, const void *genome, const Population *population, size_t typical);

/* A leader that has played, `hopefuls` blank places, what is kept, and the other members. All but
 * the last have that leader's results, since luck on other games says little and only the finals
 * can tell. */
Population bests_finalists(const Bests *bests, const Population *population, size_t hopefuls);

#endif
