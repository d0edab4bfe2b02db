/* A game's own mpirun or srun. Left alone, each would ask for the whole job, which forage holds.
 * They are steered by variables only, so it makes no difference how deep in a script they are. */
#ifndef SIMULATOR_LAUNCHERS_H
#define SIMULATOR_LAUNCHERS_H

#include "simulator/bytes.h"
#include "simulator/environment.h"
#include "simulator/seats.h"

/* Whether the words start ranks themselves. */
bool launchers_are_named(const Bytes *words);

/* Refuses words that ask a launcher for several nodes. */
bool launchers_check(const Bytes *words, forage_error *error);

/* Whether steering them takes files. */
bool launchers_need_folder(const Seat *seat);

/* Keeps them to the seat. `folder` is the slot's own, or NULL. */
bool launchers_confine(Environment *environment, const Seat *seat, const char *folder,
                       forage_error *error);

/* Does not return in a process that Slurm started as the prolog of a game's task. */
void become_prolog_if_asked(char **argv);

#endif
