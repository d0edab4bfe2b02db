#include "search/nsga2/crowding.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NOBODY SIZE_MAX

/* Keeps the search for a closest rival quick in a very large front. */
enum { MOST_STEPS = 64 };

/* A member's place along one objective, among those not yet dropped. */
typedef struct {
    double merit; /* in units of the front's extent */
    size_t better, worse;
} AxisLink;

typedef struct {
    size_t count, objectives;
    AxisLink *links; /* a row a member */
    double *rooms;   /* by member; NaN once it is dropped */
    size_t *bracket; /* a knock-out for the least room: [1] wins, and member i is at [count + i] */
} Crowd;

static void link_objective(const Crowd *crowd, const Population *population, const size_t *members,
                           size_t objective) {
    size_t count = crowd->count;
    AUTO_FREE double *merits = allocate(count, sizeof *merits);
    for (size_t i = 0; i < count; i++)
        merits[i] = population_outcomes(population, members[i])[objective] / 2; /* no overflow */
    AUTO_FREE Ranked *line = rank_by_fitness(merits, count);
    double low = line[count - 1].fitness, extent = line[0].fitness - low;
    for (size_t place = 0; place < count; place++)
        crowd->links[line[place].index * crowd->objectives + objective] =
            (AxisLink){extent > 0 ? (line[place].fitness - low) / extent : 0,
                       place ? line[place - 1].index : NOBODY,
                       place + 1 < count ? line[place + 1].index : NOBODY};
}

/* How far `rival` would have to improve to dominate `own`, squared (Li, Yang and Liu, 2014). */
static double lead_over(const AxisLink *own, const AxisLink *rival, size_t objectives) {
    double sum = 0;
    for (size_t i = 0; i < objectives; i++) {
        double lead = own[i].merit - rival[i].merit;
        sum += lead > 0 ? lead * lead : 0;
    }
    return sum;
}

/* Every rival lies below the member on some objective, and the closest not far below. */
static double least_lead(const Crowd *crowd, const AxisLink *own) {
    size_t objectives = crowd->objectives;
    double least = INFINITY;
    for (size_t i = 0; i < objectives; i++) {
        const AxisLink *rival = own;
        for (int step = 0; step < MOST_STEPS && rival[i].worse != NOBODY; step++) {
            rival = &crowd->links[rival[i].worse * objectives];
            double gap = own[i].merit - rival[i].merit, lead = lead_over(own, rival, objectives);
            if (gap * gap >= least) break;
            least = lead < least ? lead : least;
        }
    }
    return least;
}

/* With two objectives, the area that only this member dominates; with more, its least lead. Both
 * favour a member that is nearer the true front. The best on any objective is never crowded. */
static double room_of(const Crowd *crowd, size_t member) {
    const AxisLink *own = &crowd->links[member * crowd->objectives];
    for (size_t i = 0; i < crowd->objectives; i++)
        if (own[i].better == NOBODY) return INFINITY;
    if (crowd->objectives > 2) return least_lead(crowd, own);
    double area = 1;
    for (size_t i = 0; i < 2; i++)
        area *=
            own[i].worse == NOBODY ? 0 : own[i].merit - crowd->links[2 * own[i].worse + i].merit;
    return area;
}

static void play_match(const Crowd *crowd, size_t node) {
    size_t a = crowd->bracket[2 * node], b = crowd->bracket[2 * node + 1];
    crowd->bracket[node] = crowd->rooms[a] < crowd->rooms[b] || isnan(crowd->rooms[b]) ? a : b;
}

static void set_room(const Crowd *crowd, size_t member, double room) {
    crowd->rooms[member] = room;
    for (size_t node = (crowd->count + member) / 2; node; node /= 2) play_match(crowd, node);
}

static void drop(const Crowd *crowd, size_t member) {
    size_t objectives = crowd->objectives;
    const AxisLink *own = &crowd->links[member * objectives];
    set_room(crowd, member, NAN);
    for (size_t i = 0; i < objectives; i++) {
        if (own[i].better != NOBODY)
            crowd->links[own[i].better * objectives + i].worse = own[i].worse;
        if (own[i].worse != NOBODY)
            crowd->links[own[i].worse * objectives + i].better = own[i].better;
    }
}

void order_by_spread(const Population *population, size_t *members, size_t count) {
    if (count < 3) return;
    size_t objectives = population->outcome_count - 1;
    AUTO_FREE AxisLink *links = allocate(count, objectives * sizeof *links);
    AUTO_FREE double *rooms = allocate(count, sizeof *rooms);
    AUTO_FREE size_t *bracket = allocate(2 * count, sizeof *bracket);
    AUTO_FREE size_t *ordered = allocate(count, sizeof *ordered);
    const Crowd crowd = {count, objectives, links, rooms, bracket};
    for (size_t i = 0; i < objectives; i++) link_objective(&crowd, population, members, i);
    for (size_t member = 0; member < count; member++) {
        rooms[member] = room_of(&crowd, member);
        bracket[count + member] = member;
    }
    for (size_t node = count - 1; node; node--) play_match(&crowd, node);
    /* Room only grows as others go, so it need not be measured again until it is the least. */
    for (size_t left = count; left;) {
        size_t member = bracket[1];
        double room = room_of(&crowd, member);
        if (room > rooms[member]) {
            set_room(&crowd, member, room);
        } else {
            ordered[--left] = members[member];
            drop(&crowd, member);
        }
    }
    memcpy(members, ordered, count * sizeof *members);
}
