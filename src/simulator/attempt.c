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

CallStatus explain_ending(Runner *runner) {
    const Simulator *simulator = runner->simulator;
    int status = runner->child.ending.status, cause = runner->child.ending.start_error;
    if (cause && access(simulator->workdir, X_OK) != 0)
        return end_as(CALL_UNSTARTED, runner, "cannot enter %s: %s; --workdir names another folder",
                      simulator->workdir, strerror(errno));
    if (cause)
        return end_as(CALL_UNSTARTED, runner, "cannot start %s in %s: %s%s", simulator->words.data,
                      simulator->workdir, strerror(cause),
                      cause == E2BIG ? "; pass the genes as {genome}" : "");
    await_stop(runner, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128);
    if (WIFSIGNALED(status))
        return end_as(CALL_FAILED, runner, "it was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    return end_as(CALL_FAILED, runner, "it exited with status %d%s", WEXITSTATUS(status),
                  WEXITSTATUS(status) ? "" : " and no result");
}

CallStatus time_out(Runner *runner) {
    return end_as(CALL_TIMEOUT, runner, "it gave no result within --timeout %s",
                  number_text(runner->simulator->timeout).text);
}

CallStatus attempt_of(ReplyKind kind) {
    static const CallStatus attempts[] = {
        [REPLY_READ] = CALL_OK, [REPLY_GARBLED] = CALL_FAILED, [REPLY_INCOMPLETE] = CALL_UNFIT};
    return attempts[kind];
}

CallStatus read_reply(Runner *runner, const char *line, size_t length) {
    return attempt_of(
        reply_read(line, length, &runner->simulator->keys, &runner->reply, &runner->error));
}

CallStatus settle_reply(Runner *runner) {
    return reply_settle(&runner->reply, &runner->simulator->keys, &runner->error) ? CALL_OK
                                                                                  : CALL_UNFIT;
}
