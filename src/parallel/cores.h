/* The cores that this process runs on, and how many threads suit them. */
#ifndef PARALLEL_CORES_H
#define PARALLEL_CORES_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* What a rank was given. */
typedef struct {
    cpu_set_t cores;
    uint32_t gpus; /* the same for ranks that see the same GPUs */
} Grant;
Grant cores_granted(void);

/* Takes this rank's share of the node, given the grants of all its `ranks`; `mine` is this one's
 * place among them. If `may_unbind`, cores that mpirun's binding left idle are used too. Call it
 * once, before any parallel loop. */
void cores_settle(const Grant *grants, int ranks, int mine, bool may_unbind);

/* This process's share of its cores, unless OMP_NUM_THREADS says otherwise. */
int cores_default_threads(void);
/* The cores that this node's ranks may run on between them. */
int cores_in_use(void);
/* The cores of this node that binding has left to no rank. */
int cores_left_idle(void);

/* What a node's ranks have between them, and this one's place. */
typedef struct {
    int cores[CPU_SETSIZE], core_count; /* with a core's hardware threads next to each other */
    int granted; /* by Slurm, which may count more CPUs than there are; or core_count */
    cpu_set_t own;
    int rank, ranks;
    int gpu_rank, gpu_ranks; /* among those that see the same GPUs */
} NodeShare;
const NodeShare *cores_of_node(void);

#endif
