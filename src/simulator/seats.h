/* A seat is the part of a node that one slot's games get: a number, cores and GPUs. The ranks of a
 * node divide the seats without a word, and a process hands its own out to the slots of all runs.
 */
#ifndef SIMULATOR_SEATS_H
#define SIMULATOR_SEATS_H

#include "parallel/cores.h"

#include <forage/error.h>

/* For each game; 0 where the user has not said. */
typedef struct {
    int cores, gpus;
} SeatSize;

typedef struct {
    int place;  /* among this process's */
    int number; /* among the node's */
    bool is_sized;
    cpu_set_t cores;
    int core_count, most_ranks; /* that a game should use, and that its launcher may start */
    char *gpus;                 /* for CUDA_VISIBLE_DEVICES; NULL leaves that alone */
} Seat;

/* The GPUs that this process may use, with commas between. The caller frees the list. */
char *visible_gpus(void);

/* How many seats the rank has, which may be none; INT_MAX if they have no size. Fails if the node
 * has no room for one. */
bool seats_count(const NodeShare *node, const char *gpus, SeatSize size, int *count,
                 forage_error *error);

/* `place` is below that count. The caller frees its `gpus`. */
Seat seat_at(const NodeShare *node, const char *gpus, SeatSize size, int place);

/* A run books all its seats at once, or runs that had some would wait for each other's. False while
 * other runs have too many of the `count`. */
bool seats_book(int wanted, int count);
void seats_cancel(int booked);

/* The first place that is free. */
int seat_take(void);
void seat_leave(int place);

#endif
