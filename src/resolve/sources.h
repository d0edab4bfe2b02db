/* Where a GENOME comes from. */
#ifndef RESOLVE_SOURCES_H
#define RESOLVE_SOURCES_H

#include "setup/notation.h"

/* The PATH of PATH[:NUMBER], which the caller frees. The number is -1 if none is given. */
char *split_number(const char *argument, int64_t *number);

/* The folder of DIR or DIR:GENERATION, which the caller frees; NULL if there is no such folder. The
 * generation is -1 if none is given. */
char *run_reference(const char *argument, int64_t *generation);

/* If that is a champion's file in its run's folder, the run's settings; otherwise NULL. */
json_t *run_beside(const char *path);

/* The folder, if the argument names a simulator's front or a member of one: its objectives could be
 * given in no other way. Otherwise NULL. The caller frees it. */
char *run_of_front(Games games, const char *argument);

/* Whether a run's genome comes with the description of its genes (GENES_MARK). A game's own setting
 * gets it without. */
typedef enum { BARE, WITH_GENES } Marking;

/* The text of a GENOME that is not a built-in name: a run's best or a generation's leader, a file's
 * content, that marked for FILE:N, or the argument itself. A run's genome is labelled with its
 * notation, unless `settings` (optional) have the same. The caller frees it. */
char *genome_source_text(const Context *context, const char *argument, const json_t *settings,
                         Marking marking, forage_error *error);

#endif
