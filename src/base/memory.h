/* Allocation that cannot fail: sizes are checked against the machine before work starts. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <forage/toolkit.h>

/* The machine's memory, or less under ulimit -v. */
double memory_limit_bytes(void);

#endif
