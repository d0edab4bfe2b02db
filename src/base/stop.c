#include "base/stop.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>
#include <unistd.h>

static atomic_int requested;
static double deadline;

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_interruption(int reason) {
    return reason == SIGINT || reason == SIGTERM || reason == SIGHUP || reason == SIGPIPE ||
           reason == SIGXCPU;
}

/* An interruption outranks a planned stop, so that a cancelled job is never requeued. */
void stop_request(int reason) {
    if (reason != STOP_NONE && !is_interruption(atomic_load(&requested)))
        atomic_store(&requested, reason);
}

/* Any other pipe or socket that breaks is left to the code that wrote to it. */
static void stop_if_output_is_gone(int reason) {
    struct pollfd outputs[] = {{STDOUT_FILENO}, {STDERR_FILENO}};
    int saved = errno;
    if (poll(outputs, 2, 0) > 0 && (outputs[0].revents | outputs[1].revents) & (POLLERR | POLLHUP))
        stop_request(reason);
    errno = saved;
}

static sighandler_t handler_of(int signal_number) {
    struct sigaction action;
    sigaction(signal_number, NULL, &action);
    return action.sa_handler;
}

/* UCX, which many MPIs use, installs a handler for HUP as it is loaded. This restores what nohup
 * had set. */
extern void ucs_debug_disable_signal(int signal_number) __attribute__((weak));

static bool is_under_nohup(void) {
    if (handler_of(SIGHUP) != SIG_IGN && handler_of(SIGHUP) != SIG_DFL && ucs_debug_disable_signal)
        ucs_debug_disable_signal(SIGHUP);
    return handler_of(SIGHUP) == SIG_IGN;
}

static void handle(int signal_number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void stop_on_signals(void) {
    static sighandler_t on_hang_up, on_broken_pipe;
    if (!on_hang_up) {
        on_hang_up = is_under_nohup() ? SIG_IGN : stop_request;
        on_broken_pipe = handler_of(SIGPIPE) == SIG_IGN ? SIG_IGN : stop_if_output_is_gone;
    }
    static const int signals[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) handle(signals[i], stop_request);
    handle(SIGHUP, on_hang_up);
    handle(SIGPIPE, on_broken_pipe);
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

const char *stop_name(void) {
    switch (stop_reason()) {
    case SIGINT: return "INT";
    case SIGTERM: return "TERM";
    case SIGHUP: return "HUP";
    case SIGUSR1: return "USR1";
    case SIGUSR2: return "USR2";
    case SIGXCPU: return "XCPU";
    case SIGPIPE: return "PIPE";
    default: return "max-time";
    }
}

double stop_seconds_left(void) {
    return deadline > 0 ? fmax(deadline - clock_seconds(), 0) : INFINITY;
}

int stop_exit_status(void) {
    int reason = stop_reason();
    return is_interruption(reason) ? 128 + reason : 0;
}
