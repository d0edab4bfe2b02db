/* The files, genomes and other runs that settings name. */
#ifndef RUN_INPUTS_H
#define RUN_INPUTS_H

#include "base/population.h"
#include "run/settings.h"

/* The text of a GENOME that is not a built-in name: a run's best, a file's content, or the
 * argument itself. The caller frees it. */
char *genome_source_text(const char *argument, forage_error *error);

/* Parses that text; an error names the argument. */
bool parse_genome_source(const forage_genome *shape, const char *argument, const char *text,
                         void *genome, forage_error *error);

/* Makes one of the game's named genomes. False if it has none of that name. */
bool make_named_genome(const forage_game *game, const forage_world *world, const char *name,
                       uint64_t seed, void *genome);

/* Adds to `settings` each value of `base` that it lacks, with its input; but no length, stopping
 * rule or first population, and nothing if the games differ. */
void inherit_settings(json_t *settings, json_t *base, bool search_too);

/* If the settings start or branch from a run, adds that run's. `stored` is as below. */
bool inherit_from_source(json_t *settings, json_t *stored, forage_error *error);

/* Makes "inputs" hold exactly what the settings name. Content that is there already stays. `stored`
 * (optional) are the settings of the run being continued: its copy serves for a file that has gone,
 * and for a run folder, which may have moved on. */
bool load_inputs(const forage_game *game, json_t *settings, const json_t *stored,
                 forage_error *error);

/* The genomes from --start-from or --branch-from, at most `most`; size 0 if there are none. */
bool read_founders(const forage_game *game, const forage_world *world, const json_t *settings,
                   size_t most, Population *founders, forage_error *error);

#endif
