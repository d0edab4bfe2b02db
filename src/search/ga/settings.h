/* The genetic algorithm's settings. */
#ifndef GA_SETTINGS_H
#define GA_SETTINGS_H

#include "search/ga/parameters.h"
#include "search/search.h"

extern const forage_setting ga_settings[];

/* Fills in the defaults for this problem, and checks the whole. */
bool ga_prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                forage_error *error);

/* Reads prepared settings. */
Ga ga_open(const forage_settings *settings, const Problem *problem);
void ga_close(Ga *ga);

/* The fewest genomes that play in each generation after the first. */
size_t ga_players(const forage_settings *settings);

#endif
