/* A team's inside, for this folder alone. */
#ifndef PARALLEL_COMMUNICATOR_H
#define PARALLEL_COMMUNICATOR_H

#include "parallel/team.h"

#include <mpi.h>

struct Team {
    int rank, size;
    MPI_Comm communicator;
    int ranks_on_node, ranks_per_core, idle_cores;
    char *hosts;
};

#endif
