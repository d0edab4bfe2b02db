/* The root's view of the crews (crew.h): who is in which, and how much to give each. */
#ifndef EVALUATE_TILES_ROSTERS_H
#define EVALUATE_TILES_ROSTERS_H

#include <stdbool.h>
#include <stddef.h>

enum { LARGEST_CREW = 64 };

typedef struct {
    int leader, members; /* a rank, and how many after it */
    size_t players;      /* the members' threads */
} Roster;

typedef struct {
    Roster *rosters; /* the caller frees these */
    size_t count;    /* 0 among few ranks; otherwise every rank but the root is in a crew */
    size_t players, most_members;
} Crews;

/* Takes each rank's threads. */
Crews crews_form(const int *threads, int rank_count);
const Roster *crew_led_by(const Crews *crews, int rank);

typedef struct {
    size_t all, left;    /* tiles of the request, and those not yet given out */
    double tile_seconds; /* on one thread; infinite if nobody knows */
    size_t group;        /* tiles that play best together, or 0 */
    bool splits_games;
    double root_busy_seconds; /* before it could answer the crew again */
} Backlog;

/* Shares shrink toward the end, so that all crews end together. A request that is too short for
 * several goes out in one round. */
size_t crew_share_tiles(const Crews *crews, const Roster *crew, Backlog backlog);

#endif
