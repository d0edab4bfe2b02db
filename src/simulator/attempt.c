#include "simulator/attempt.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const double STOP_SECONDS = 1; /* for a job's signal to reach all its processes */

double runner_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Slurm signals the simulator along with forage, and perhaps a moment sooner. */
static void await_stop(const Runner *runner, int signal) {
    bool stops_jobs = signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    double deadline = runner_clock() + STOP_SECONDS;
    while (stops_jobs && !forage_batch_stopped(runner->batch) && runner_clock() < deadline)
        usleep(5000);
}

Attempt explain_ending(Runner *runner) {
    const Simulator *simulator = runner->simulator;
    int status = runner->child.ending.status, cause = runner->child.ending.start_error;
    if (cause && access(simulator->workdir, X_OK) != 0)
        return end_as(NOT_STARTED, runner, "cannot enter %s: %s; --workdir names another folder",
                      simulator->workdir, strerror(errno));
    if (cause)
        return end_as(NOT_STARTED, runner, "cannot start %s in %s: %s%s", simulator->words.data,
                      simulator->workdir, strerror(cause),
                      cause == E2BIG ? "; pass the genes as {genome}" : "");
    await_stop(runner, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128);
    if (WIFSIGNALED(status))
        return end_as(FAILED, runner, "it was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    return end_as(FAILED, runner, "it exited with status %d%s", WEXITSTATUS(status),
                  WEXITSTATUS(status) ? "" : " and no result");
}

Attempt time_out(Runner *runner) {
    return end_as(TIMED_OUT, runner, "it gave no result within --timeout %s",
                  number_text(runner->simulator->timeout).text);
}

Attempt attempt_of(ReplyKind kind) {
    static const Attempt attempts[] = {
        [REPLY_READ] = PLAYED, [REPLY_GARBLED] = FAILED, [REPLY_INCOMPLETE] = UNFIT};
    return attempts[kind];
}

Attempt read_reply(Runner *runner, const char *line, size_t length) {
    return attempt_of(
        reply_read(line, length, &runner->simulator->keys, &runner->reply, &runner->error));
}

Attempt settle_reply(Runner *runner) {
    return reply_settle(&runner->reply, &runner->simulator->keys, &runner->error) ? PLAYED : UNFIT;
}
