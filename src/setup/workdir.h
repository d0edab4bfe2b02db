/* The setting `workdir`, of a game that runs other programs: the folder from which their relative
 * paths start. It says where a run is and not which run it is, so it may change between turns. */
#ifndef SETUP_WORKDIR_H
#define SETUP_WORKDIR_H

#include <forage/error.h>
#include <jansson.h>

#define WORKDIR_KEY "workdir"
#define WORKDIR_FILE "workdir.json"

/* Makes the setting absolute, if there is one. */
void workdir_resolve(json_t *settings);

/* Notes in the run's folder the way from there to the workdir, if there is one. */
bool workdir_remember(const char *folder, const json_t *settings, forage_error *error);

/* Changes to that folder if it has the files that the settings name, as a copy of the project does,
 * or if theirs is gone. */
void workdir_prefer(const char *folder, json_t *settings);

/* For settings read from a run's folder: follows a project that was moved or copied with it. */
void workdir_follow(const char *folder, json_t *settings);

#endif
