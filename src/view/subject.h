/* What a page is about: a run, a sweep, or only a world to play in. */
#ifndef VIEW_SUBJECT_H
#define VIEW_SUBJECT_H

#include "setup/setup.h"

typedef struct {
    char *folder;  /* NULL if there is none */
    char *program; /* for the commands that the page suggests */
    bool is_sweep;
    unsigned identity; /* changes when the folder is made anew under other settings */
    Setup setup;       /* its game is NULL if this program cannot play it */
    forage_error why_no_world;
} Subject;

/* The world is the folder's or, without one, that of `settings`. On failure there is nothing to
 * close. */
bool subject_open(const Context *context, const char *folder, json_t *settings, const char *program,
                  Subject *subject, forage_error *error);
void subject_close(Subject *subject);

/* The folder as it stands now, with the world (Page in page/types.d.ts). */
json_t *subject_data(const Subject *subject, forage_error *error);

#endif
