/* The workbench's evolutions: in memory, and slowed down so that the eye can follow. Each gives the
 * champion that `run` gives under the same settings. One thread takes them forward in turn; any
 * other may call the rest meanwhile. */
#ifndef VIEW_SERVE_EVOLUTIONS_H
#define VIEW_SERVE_EVOLUTIONS_H

#include "setup/setup.h"

typedef struct Evolutions Evolutions;

/* Both arguments outlive the result. */
Evolutions *evolutions_new(const Context *context, const char *program);
void evolutions_free(Evolutions *all);

/* Does whatever is started, until the process is told to stop. */
void evolutions_work(Evolutions *all);

/* Returns the new one's number, or 0. The oldest that has ended may make room for it. */
int64_t evolutions_start(Evolutions *all, json_t *settings, double pace, forage_error *error);

/* The pace is in generations a second. */
void evolutions_set_pace(Evolutions *all, int64_t number, double pace);

/* Ends it with the generation in progress, and chooses its champion. */
void evolutions_stop(Evolutions *all, int64_t number);

/* Followed in page/types.d.ts. */
json_t *evolutions_data(Evolutions *all, int64_t number);

#endif
