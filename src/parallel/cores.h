/* The cores that this process runs on, and how many threads suit them. */
#ifndef PARALLEL_CORES_H
#define PARALLEL_CORES_H

#include <sched.h>
#include <stdbool.h>

/* The whole process's, even where OpenMP has bound the calling thread to one of them. */
cpu_set_t cores_allowed(void);

/* Takes this rank's share of the node, given cores_allowed of all its `ranks`; `mine` is this one's
 * place among them. If `may_unbind`, cores that mpirun's binding left idle are used too. Call it
 * once, before any parallel loop. */
void cores_settle(const cpu_set_t *allowed, int ranks, int mine, bool may_unbind);

/* This process's share of its cores, unless OMP_NUM_THREADS says otherwise. */
int cores_default_threads(void);
/* The cores that this node's ranks may run on between them. */
int cores_in_use(void);
/* The cores of this node that binding has left to no rank. */
int cores_left_idle(void);

#endif
