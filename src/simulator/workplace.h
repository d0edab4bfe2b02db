/* Where one slot's games run: its seat, its folder and its environment. */
#ifndef SIMULATOR_WORKPLACE_H
#define SIMULATOR_WORKPLACE_H

#include "simulator/attempt.h"
#include "simulator/environment.h"
#include "simulator/solver.h"

typedef struct Workplace {
    bool has_seat;
    CoreSeat seat;
    Environment environment; /* empty until all is set up */
    char *own;               /* the slot's folder on this node, if it needs one */
    char *folder;            /* in which games run */
    char *genome_path, *store;
    Copy copy;
    bool is_laid_out; /* for the latest game */
} Workplace;

void workplace_open(Runner *runner);

/* From the first of these to the second, nothing may touch the runner: another slot may take its
 * seat, and end its processes. */
void workplace_rest(Runner *runner);
void workplace_resume(Runner *runner);

/* Before each attempt. CALL_OK means that the game may begin. */
CallStatus workplace_lay_out(Runner *runner, const Call *call);

/* After it. False, with the runner's error, if the games have not been kept apart. A game is
 * void if it lacked something, which the next will have. */
bool workplace_inspect(Runner *runner, CallStatus attempt, bool *is_void);

/* Starts the runner's keeper there. */
bool workplace_open_child(Runner *runner);

Blanks workplace_blanks(const Runner *runner, const Call *call);

/* Once the runner's child is closed. */
void workplace_free(Runner *runner);

#endif
