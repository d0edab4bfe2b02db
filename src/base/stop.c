#include "base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

static atomic_int requested;
static double deadline;

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_interruption(int reason) {
    return reason == SIGINT || reason == SIGTERM || reason == SIGHUP;
}

/* An interruption outranks a planned stop, so that a cancelled job is never requeued. */
void stop_request(int reason) {
    if (reason != STOP_NONE && !is_interruption(atomic_load(&requested)))
        atomic_store(&requested, reason);
}

void stop_on_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_handler = stop_request, .sa_flags = SA_RESTART}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sigaction(signals[i], NULL, &before);
        bool under_nohup = signals[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(signals[i], &action, NULL);
    }
    /* A file-size limit should fail a write, which is reported, and not kill the process. */
    signal(SIGXFSZ, SIG_IGN);
}

void stop_after(double seconds) {
    if (deadline == 0) deadline = clock_seconds() + seconds;
}

int stop_reason(void) {
    int reason = atomic_load_explicit(&requested, memory_order_relaxed);
    return reason == STOP_NONE && deadline > 0 && clock_seconds() >= deadline ? STOP_TIME_UP
                                                                              : reason;
}

int stop_exit_status(void) {
    int reason = stop_reason();
    return is_interruption(reason) ? 128 + reason : 0;
}
