/* The commands that a page offers. They work in any folder. The caller frees each. */
#ifndef VIEW_COMMANDS_H
#define VIEW_COMMANDS_H

#include <jansson.h>

/* Where this program is, since the PATH may not lead to it. */
char *own_program(const char *as_typed);

/* PROGRAM VERB FOLDER */
char *folder_command(const char *program, const char *verb, const char *folder);

/* Makes the run of that status again, in a folder of its own, even once it has been extended.
 * `folder` is the run's, if it has one. */
char *reproducing_command(const json_t *status, const char *folder, const char *program);

/* Takes a stopped or finished run further; NULL for one that is running. */
char *continuing_command(const json_t *status, const char *folder, const char *program);

/* Goes on from its results, under a genes file that the user has yet to write. */
char *widening_command(const json_t *status, const char *folder, const char *program);

#endif
