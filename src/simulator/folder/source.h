/* The folder that games get copies of, as all of a process's slots share it: its latest listing,
 * and a watch on the large things that games reach through links. */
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

/* After a game: fails if something has changed that games reach through a link. */
bool source_check(Source *source, const Copy *copy, forage_error *error);

#endif
