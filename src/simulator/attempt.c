#include "simulator/attempt.h"

#include "base/stop.h"

#include <errno.h>
#include <regex.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NOT_FOUND_STATUS = 127 };      /* of env and the shells */
static const double STOP_SECONDS = 1; /* for a job's signal to reach all its processes */

double runner_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool runner_is_stopped(const Runner *runner) { return forage_batch_stopped(runner->bundle->batch); }

void runner_note_chore(const Runner *runner, bool begins) {
    runner->bundle->note_chore(runner->bundle->context, begins);
}

void runner_exchange(Runner *runner, int milliseconds) {
    Child *child = &runner->child;
    child_exchange(child, milliseconds);
    runner->may_be_signalled = stop_reason() > STOP_NONE;
    if (!child->running || !child->ending.has_survivors) return;
    runner->ended = runner_clock();
    runner_note_chore(runner, true);
    while (child->running) child_exchange(child, POLL_MILLISECONDS);
    runner_note_chore(runner, false);
}

void runner_close_child(Runner *runner) {
    runner_note_chore(runner, true);
    child_close(&runner->child);
    runner_note_chore(runner, false);
}

/* Slurm signals the simulator along with forage, and perhaps a moment sooner. */
static void await_stop(const Runner *runner, int signal) {
    bool stops_jobs = signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    double deadline = runner_clock() + STOP_SECONDS;
    while (stops_jobs && !runner_is_stopped(runner) && runner_clock() < deadline) usleep(5000);
}

/* Such a script asks for an interpreter whose name ends in CR, and so seems to be missing. */
static const char *remark_on_line_endings(const Simulator *simulator) {
    const char *program = simulator->words.data;
    AUTO_FREE char *path = formatted("%s/%s", *program == '/' ? "" : simulator->workdir, program);
    FILE *file = fopen(path, "re");
    if (!file) return "";
    char line[256];
    bool has_cr = fgets(line, sizeof line, file) && !strncmp(line, "#!", 2) && strchr(line, '\r');
    fclose(file);
    return has_cr ? "; the script has Windows line endings, which dos2unix removes" : "";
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
                      cause == E2BIG ? "; pass the genes as {genome}"
                                     : remark_on_line_endings(simulator));
    await_stop(runner, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128);
    if (WIFSIGNALED(status))
        return end_as(CALL_FAILED, runner, "it was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    int code = WEXITSTATUS(status);
    return end_as(CALL_FAILED, runner, "it exited with status %d%s", code,
                  code == NOT_FOUND_STATUS ? remark_on_line_endings(simulator)
                  : code                   ? ""
                                           : " and no result");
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

/* Words must follow, since solvers also print such figures as "L2 error: 0.003". */
static const char ERROR_LINE[] = "^([^a-z0-9\n]*(error|fatal)[^a-z\n]|.*error:).*[a-z]{3}";

void lead_with_own_error(Runner *runner) {
    enum { LONGEST_QUOTE = 200 };
    const Bytes *said = &runner->child.last_errors;
    regex_t pattern;
    regmatch_t line;
    if (!said->size || regcomp(&pattern, ERROR_LINE, REG_EXTENDED | REG_ICASE | REG_NEWLINE))
        return;
    if (!regexec(&pattern, said->data, 1, &line, 0)) {
        const char *start = said->data + line.rm_so + strspn(said->data + line.rm_so, " \t");
        int length = (int)min_size(strcspn(start, "\r\n"), LONGEST_QUOTE);
        forage_error_set(&runner->error, FORAGE_FAILED, "%.*s; %s", length, start,
                         runner->error.message);
    }
    regfree(&pattern);
}
