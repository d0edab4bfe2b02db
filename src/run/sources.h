/* Where a GENOME comes from, and the notation that it is written in. */
#ifndef RUN_SOURCES_H
#define RUN_SOURCES_H

#include "genome/find.h"
#include "run/setup.h"

/* The PATH of PATH[:NUMBER], which the caller frees. The number is -1 if none is given. */
char *split_number(const char *argument, int64_t *number);

/* The folder of DIR or DIR:GENERATION, which the caller frees; NULL if there is no such folder. The
 * generation is -1 if none is given. */
char *run_reference(const char *argument, int64_t *generation);

/* The text of a GENOME that is not a built-in name: a run's best or a generation's leader, a file's
 * content, that marked for FILE:N, or the argument itself. A run's genome is labelled with its
 * notation, unless `settings` (optional) have the same. The caller frees it. */
char *genome_source_text(const Context *context, const char *argument, const json_t *settings,
                         forage_error *error);

/* Finds that text's genomes, in the world's notation; an error names the argument. Call found_free
 * whether or not it succeeds. */
bool find_in_source(const Setup *setup, const char *argument, const char *text, Found *found,
                    forage_error *error);
/* The same where there must be just one. */
bool parse_genome_source(const Setup *setup, const char *argument, const char *text, void *genome,
                         forage_error *error);

/* For a genome that has no label and plainly fits only another notation, the text with that one's
 * label, which the caller frees. Otherwise NULL. */
char *label_by_guess(const Setup *setup, const char *argument, const char *text);

/* {setting: value}, or {} for the game's default notation, which goes without saying. */
json_t *unusual_notation(const forage_game *game, const json_t *settings);
/* The genome with a label for that. The caller frees it. */
char *labelled_genome(const char *genome, json_t *notation);

/* Makes one of the game's named genomes. False if it has none of that name. */
bool make_named_genome(const Setup *setup, const char *name, void *genome);

#endif
