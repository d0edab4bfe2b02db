/* A game's own mpirun or srun. Left alone, each would ask for the whole job, which forage holds.
 * They are steered by variables only, so it makes no difference how deep in a script they are. */
#ifndef SIMULATOR_LAUNCHERS_H
#define SIMULATOR_LAUNCHERS_H

#include "simulator/bytes.h"
#include "simulator/environment.h"
#include "simulator/seats.h"

/* Whether the words start ranks themselves. */
bool launchers_are_named(const Bytes *words);

/* These refuse words that ask srun for several nodes, and for more than the seat holds. */
bool launchers_check_nodes(const Bytes *words, forage_error *error);
bool launchers_check_tasks(const Bytes *words, const CoreSeat *seat, forage_error *error);

/* Whether they must be kept from the rest of a Slurm job, which takes files. */
bool launchers_are_confined(const CoreSeat *seat);

/* Keeps them to the seat. `folder` is the slot's own, or NULL. */
bool launchers_confine(Environment *environment, const CoreSeat *seat, const char *folder,
                       forage_error *error);

/* Does not return in a process that Slurm started as the prolog of a game's task. */
void become_prolog_if_asked(char **argv);

#endif
