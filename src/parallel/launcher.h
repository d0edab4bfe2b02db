/* What mpirun, srun and their kin tell a process, read without starting MPI. */
#ifndef PARALLEL_LAUNCHER_H
#define PARALLEL_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int rank;
    int copies;     /* how many were started, at least; 1 without a launcher */
    bool needs_mpi; /* there may be other copies, and the launcher offers to connect them */
} Launch;

Launch launch_of_this_process(void);

/* Whether Open MPI's mpirun started this process. It alone binds ranks to cores unasked. */
bool launcher_is_open_mpi(void);
/* Whether its command line or environment says where ranks are to be bound. */
bool launcher_was_asked_to_bind(void);

/* The CPUs that Slurm has given each of this node's ranks; 0 outside a job. */
int launcher_cpus_per_rank(int ranks_on_node);
/* Those of all the ranks together; likewise. */
int launcher_cpus_on_node(int ranks_on_node);

/* A number that ranks share if they were given the same GPUs. */
uint32_t launcher_gpu_group(void);

#endif
