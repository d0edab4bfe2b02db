/* A team's inside, for this folder alone. */
#ifndef PARALLEL_COMMUNICATOR_H
#define PARALLEL_COMMUNICATOR_H

#include "parallel/team.h"

#include <mpi.h>

struct Team {
    int rank, size;
    MPI_Comm communicator;
    Node *nodes;
    int node_count;
    char *hosts;
};

#endif
