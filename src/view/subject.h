/* What a page is about: a run, a sweep, or only a world to play in. */
#ifndef VIEW_SUBJECT_H
#define VIEW_SUBJECT_H

#include "run/setup.h"

typedef struct {
    const char *folder;  /* NULL if there is none */
    const char *program; /* for the commands that the page suggests */
    bool is_sweep;
    Setup setup;         /* its game is NULL if this program cannot play it */
    forage_error hitch;  /* why not */
    char *other_program; /* what `program` points to then */
} Subject;

/* The world is the folder's or, without one, that of `settings`. On failure there is nothing to
 * close. */
bool subject_open(const Context *context, const char *folder, json_t *settings, const char *program,
                  Subject *subject, forage_error *error);
void subject_close(Subject *subject);

/* The folder as it stands now, with the world (Page in page/types.d.ts). */
json_t *subject_data(const Subject *subject, forage_error *error);

#endif
