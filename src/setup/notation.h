/* Reading a genome into a world, whichever notation it is written in, and labelling one with its
 * own. */
#ifndef SETUP_NOTATION_H
#define SETUP_NOTATION_H

#include "genome/find.h"
#include "setup/setup.h"

/* Finds the text's genomes, in the world's notation; an error names the argument. `found` starts
 * as for find_genomes. Call found_free whether or not it succeeds. */
bool find_in_source(const Setup *setup, const char *argument, const char *text, Found *found,
                    forage_error *error);
/* The same where there must be just one. */
bool parse_genome_source(const Setup *setup, const char *argument, const char *text, void *genome,
                         forage_error *error);

/* For genomes that have no label and plainly fit only another notation, the text with that one's
 * label, which the caller frees. Otherwise NULL. */
char *label_by_guess(const Setup *setup, const char *argument, const char *text);

/* {setting: value}, or {} for the game's default notation, which goes without saying. */
json_t *unusual_notation(const forage_game *game, const json_t *settings);
/* The genome with a label for that. The caller frees it. */
char *labelled_genome(const char *genome, json_t *notation);

/* Makes one of the game's named genomes. False if it has none of that name. */
bool make_named_genome(const Setup *setup, const char *name, void *genome);

/* Labels a text from a run with those settings, unless it has a label or `settings` (optional) have
 * the same notation. */
void label_as_in_run(Games games, const json_t *run, const json_t *settings, char **text);

#endif
