/* Allocation cannot fail (forage/toolkit.h), so sizes are checked before work starts. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <forage/toolkit.h>

/* The machine's memory, or less under ulimit -v or a control group, as in a Slurm job. */
double memory_limit_bytes(void);

#endif
