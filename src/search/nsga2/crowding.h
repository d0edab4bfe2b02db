/* Which members of one front matter least. NSGA-II measures their crowding once, and so can drop
 * all of a close group and leave a hole. This drops one at a time and measures its neighbours
 * again (Kukkonen and Deb, 2006). */
#ifndef NSGA2_CROWDING_H
#define NSGA2_CROWDING_H

#include "base/population.h"

/* `members` are the places of one front in `population`. Puts them in the reverse of the order in
 * which they would be dropped, so that any number of the first are well spread. */
void order_by_spread(const Population *population, size_t *members, size_t count);

#endif
