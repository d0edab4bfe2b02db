/* Allocation cannot fail (forage/toolkit.h), so sizes are checked before work starts. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <forage/toolkit.h>

/* The machine's memory, or less under ulimit -v or a control group, as in a Slurm job. */
double memory_limit_bytes(void);

enum { CACHE_LINE = 64 };

/* As `allocate`, but not aligned to a cache line, and a page costs time only when it is used. */
void *allocate_lazily(size_t count, size_t size);

/* Prefetches the first cache lines of some bytes. The CPU's own prefetcher finds the rest. */
static inline void prefetch(const void *bytes, size_t size) {
    for (size_t at = 0; at < min_size(size, 2048); at += CACHE_LINE)
        __builtin_prefetch((const char *)bytes + at);
}

#endif
