/* A coarse clock that costs one load, for loops whose steps may take nanoseconds or hours. It
 * stands still while the process does. */
#ifndef BASE_TICKS_H
#define BASE_TICKS_H

#include <stdatomic.h>
#include <stdint.h>

enum { TICKS_PER_SECOND = 50 };

extern _Atomic uint64_t tick_count;

/* Until this is first called, the clock reads 0. */
void ticks_start(void);

static inline uint64_t ticks_now(void) {
    return atomic_load_explicit(&tick_count, memory_order_relaxed);
}

#endif
