/* The folder that games get copies of, as all of a process's slots share it: its latest listing,
 * the one copy of its large things, and a watch on all that games reach through links. */
#ifndef SIMULATOR_FOLDER_SOURCE_H
#define SIMULATOR_FOLDER_SOURCE_H

#include "simulator/folder/copy.h"

typedef struct Source Source;

/* What `original` points to must outlive it. */
Source *source_new(Original original);
void source_free(Source *source);

/* Makes the copy fresh, for a game. */
bool source_refresh(Source *source, Copy *copy, forage_error *error);

/* When the copy is no longer needed. */
void source_release(Source *source, Copy *copy);

/* After a game: fails if something has changed that games reach through a link. A game that
 * `was_lacking` something large is void, and can now be played again. */
bool source_check(Source *source, const Copy *copy, bool *was_lacking, forage_error *error);

#endif
