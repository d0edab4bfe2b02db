#include "base/ticks.h"

#include "base/threads.h"

#include <unistd.h>

_Alignas(64) _Atomic uint64_t tick_count;

static void *tick_for_ever(void *unused) {
    for (;; atomic_fetch_add(&tick_count, 1)) usleep(1000000 / TICKS_PER_SECOND);
    return unused;
}

void ticks_start(void) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    if (!IS_SIMULATED && !atomic_flag_test_and_set(&started)) thread_start(tick_for_ever, NULL);
}
