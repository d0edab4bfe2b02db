/* A seat is the part of a node that one slot's games get: a number, cores and GPUs. The ranks of a
 * node each work out the same division, with no message. A process lends its seats to the slots of
 * all its runs. */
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
} CoreSeat;

/* The GPUs that this process may use, with commas between. The caller frees the list. */
char *visible_gpus(void);

/* How many seats the rank has, which may be none; INT_MAX if they have no size. Fails if the node
 * has no room for one. */
bool seats_count(const NodeShare *node, const char *gpus, SeatSize size, int *count,
                 forage_error *error);

/* As in SlotTraits (base/slots.h). */
void seats_spread(const NodeShare *node, const char *gpus, SeatSize size, int *seats_a_rank,
                  int *ranks_a_seat);

/* `place` is below that count. The caller frees its `gpus`. */
CoreSeat seat_at(const NodeShare *node, const char *gpus, SeatSize size, int place);

/* Takes one of the first `count` places for the slot whose keeper has that socket, and returns it;
 * -1 while all are in use. It may take the place of a slot that is between games, whose keeper is
 * then ended. */
int seat_take(const int *socket, int count);
/* Between games, when the slot leaves its keeper alone. */
void seat_rest(int place);
/* False if it has been lost meanwhile. */
bool seat_resume(int place, const int *socket);
void seat_leave(int place);

#endif
