/* The one place where what an earlier release stored is brought up to date. It happens on reading,
 * and no sealed file is changed. */
#ifndef SETUP_MIGRATE_H
#define SETUP_MIGRATE_H

#include "search/search.h"
#include "setup/context.h"
#include "store/archive.h"

/* Changes stored settings in place. Any setting that they lack gets its table's fallback, so a new
 * setting needs no line here as long as its fallback is what happened before it existed. Without
 * `games`, the game's own table is passed over. */
void migrate_settings(Games games, json_t *settings);

void migrate_snapshot(Snapshot *snapshot);

/* Fills in the state that a file of format 1 kept in its progress or did not keep. */
void migrate_foothold(const Foothold *foothold, const json_t *settings, const Arrays *search,
                      const Arrays *witnesses);

/* Where the settings continue a run of an earlier release, suggests that release's defaults for
 * the search in place of today's, so that the command that began the run still means that run. */
void suggest_earlier_defaults(json_t *settings, const json_t *given, const Problem *problem);

/* Format 1 stored a branch's population in the settings, as text. */
bool is_population_text(const char *input);
bool parse_population_text(const forage_genome *shape, const char *text, Population *population,
                           forage_error *error);

#endif
