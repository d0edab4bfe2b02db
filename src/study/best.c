#include "study/best.h"

#include "search/front.h"
#include "search/nsga2/crowding.h"

#include <forage/toolkit.h>
#include <math.h>

/* With real genes a front grows for ever. Past this, the most crowded members go. */
enum { LARGEST_FRONT = 5000, LARGEST_FRONT_BYTES = 64 << 20, FEWEST_CANDIDATES = 256 };

static Population sorted_out(const Population *candidates) {
    Population front = front_of(candidates);
    size_t most = min_size(LARGEST_FRONT, 2 + LARGEST_FRONT_BYTES / front.genome_bytes);
    if (front.size <= most) return front;
    AUTO_FREE size_t *places = allocate(front.size, sizeof *places);
    for (size_t i = 0; i < front.size; i++) places[i] = i;
    order_by_spread(&front, places, front.size);
    Population spread = population_like(&front, most);
    for (size_t i = 0; i < most; i++) population_copy(&spread, i, &front, places[i]);
    population_free(&front);
    population_keep_best(&spread, most);
    return spread;
}

static void note_candidate(Best *best, const Population *played, size_t member) {
    Population *members = &best->members;
    population_copy(members, population_append(members, 1), played, member);
    if (members->size < 2 * best->settled + FEWEST_CANDIDATES) return;
    Population front = sorted_out(members);
    population_free(members);
    *members = front;
    best->settled = front.size;
}

void best_note(Best *best, const Population *played) {
    Population *members = &best->members;
    for (size_t i = 0; best->is_front && i < played->size; i++)
        if (population_violation(played, i) == 0) note_candidate(best, played, i);
    if (best->is_front || !played->size) return;
    size_t leader = population_leader(played);
    if (!isfinite(played->fitness[leader]) ||
        (members->size && !population_beats(played, leader, members, 0)))
        return;
    population_resize(members, 1);
    population_copy(members, 0, played, leader);
}

Population best_members(const Best *best) {
    const Population *members = &best->members;
    return best->is_front && members->size ? sorted_out(members)
                                           : population_best(members, members->size);
}
