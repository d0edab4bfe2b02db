/* The one place where what an earlier release stored is brought up to date. It happens on reading,
 * and no sealed file is changed. */
#ifndef SETUP_MIGRATE_H
#define SETUP_MIGRATE_H

#include "search/search.h"
#include "setup/context.h"
#include "store/archive.h"

/* Release 1.1 added this to the settings of runs that 1.0 began. It is passed over. */
#define RETIRED_KEY "defaults"

/* Changes stored settings in place. Any setting that they lack gets its table's fallback, so a new
 * setting needs no line here as long as its fallback is what happened before it existed. Without
 * `games`, the game's own table is passed over. */
void migrate_settings(Games games, json_t *settings);

void migrate_snapshot(Snapshot *snapshot);

/* Fills in the state that a file of format 1 kept in its progress or did not keep. */
void migrate_foothold(const Foothold *foothold, const json_t *settings, const Arrays *search,
                      const Arrays *witnesses);

/* Format 1 stored a branch's population in the settings, as text. */
bool is_population_text(const char *input);
bool parse_population_text(const forage_genome *shape, const char *text, Population *population,
                           forage_error *error);

#endif
