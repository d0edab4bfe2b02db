/* How a simulator is run: in which folder, and on which cores. All its slots share this. */
#ifndef SIMULATOR_SOLVER_H
#define SIMULATOR_SOLVER_H

#include "base/slots.h"
#include "simulator/case.h"
#include "simulator/child.h"
#include "simulator/folder/source.h"
#include "simulator/seats.h"
#include "simulator/simulator.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Solver {
    CaseNames names;
    bool has_folders; /* one for each game; otherwise all share the working folder */
    SeatSize size;

    /* Once it is prepared. */
    bool is_prepared;
    Case files;
    Source *source;
    Bytes words;    /* the simulator's, as they work from a game's folder */
    char *function; /* likewise, the value of --python */
    bool gives_seed;
    char *gpus;
    int seats; /* that this rank has */
    struct timespec began;

    atomic_int failures[1021];
    pthread_mutex_t mutex;
    char *scratch;
    int scratch_hold;
    Child janitor; /* a keeper with no simulator, which removes the scratch folder */
} Solver;

/* Reads only the settings. */
Solver *solver_new(const forage_settings *settings, const Simulator *simulator,
                   forage_error *error);
void solver_free(Solver *solver);

/* Reads its files, and says how many slots this rank has in place of that many threads. */
bool solver_count_slots(const Simulator *simulator, int threads, int *slots, forage_error *error);

SlotTraits solver_traits(const Solver *solver);

/* Counts a failure, and says whether it is among this process's first of that reason. */
bool solver_is_early_failure(Solver *solver, const char *reason);

/* A new folder on this node for a slot. The caller frees the path. */
char *solver_make_folder(Solver *solver, const CoreSeat *seat, forage_error *error);

#endif
