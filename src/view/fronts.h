/* What the pages show of the fronts of a run with several objectives, before it has its last. */
#ifndef VIEW_FRONTS_H
#define VIEW_FRONTS_H

#include "insight/lens.h"

/* The front of a generation's population, or of the last before it that was kept. Returns which
 * that is; -1, with nothing to free, if there is none. */
int64_t read_front(const Archive *archive, int64_t generation, Population *front);

/* Against a contest's "reference"; NaN if that has no values yet. */
double front_hypervolume(const Population *front, const json_t *settings, json_t *reference);

/* A list of each member's objectives, in their own signs. A large front is thinned evenly. */
json_t *front_points(const Population *front, const json_t *settings, size_t most);

/* Member[] in page/types.d.ts. It is of all the record's rows, if there is a lens and a genome
 * plays only one game, and otherwise of the newest population. */
json_t *front_so_far(const Archive *archive, const json_t *status, const forage_genome *shape,
                     const Lens *lens);

/* Gives "constraints" to the members that lack them, as the mean of their rows in the record. */
void add_constraints(json_t *members, const Lens *lens);

/* FrontRow[], for some of the generations. `reference` may be NULL. */
json_t *front_history(const Archive *archive, const json_t *settings, json_t *reference);

#endif
