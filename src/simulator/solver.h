/* How a simulator is run: in which folder, and on which cores. All its slots share this. */
#ifndef SIMULATOR_SOLVER_H
#define SIMULATOR_SOLVER_H

#include "simulator/case.h"
#include "simulator/child.h"
#include "simulator/folder/source.h"
#include "simulator/seats.h"
#include "simulator/simulator.h"

#include <pthread.h>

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
    int seats, slots; /* that this rank has, and that this run wants */

    pthread_mutex_t mutex;
    int members, booked;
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

/* A slot joins before its first game. It may not yet while other runs have the seats. */
bool solver_join(Solver *solver);
void solver_leave(Solver *solver);

/* A new folder on this node for a slot that has joined. The caller frees the path. */
char *solver_make_folder(Solver *solver, const Seat *seat, forage_error *error);

#endif
