/* The workbench's evolution: one at a time, in memory, and slowed down so that the eye can follow.
 * It gives the champion that `run` gives under the same settings. One thread works; another may
 * call the rest meanwhile. */
#ifndef VIEW_SERVE_NURSERY_H
#define VIEW_SERVE_NURSERY_H

#include "view/subject.h"

typedef struct Nursery Nursery;

/* Evolves in the subject's world. Both arguments outlive the nursery. */
Nursery *nursery_new(const Context *context, const Subject *subject);
void nursery_free(Nursery *nursery);

/* Does whatever is started, until the process is told to stop. */
void nursery_work(Nursery *nursery);

/* The numbers that nursery_start takes, with their limits (Field in page/types.d.ts). */
json_t *nursery_form(const Nursery *nursery);

/* Drops the evolution in progress, if there is one. */
bool nursery_start(Nursery *nursery, json_t *request, forage_error *error);

/* Ends it with the generation in progress, and chooses its champion. */
void nursery_stop(Nursery *nursery);

/* Its run_data; NULL until one has a first generation. */
json_t *nursery_data(Nursery *nursery);

#endif
