#include "simulator/runner.h"

#include "simulator/command.h"
#include "simulator/worker.h"

static Attempt attempt_once(Runner *runner, const Game *games, size_t count) {
    Child *child = &runner->child;
    child->signalled = false;
    Way way = runner->simulator->way;
    if (!runner->sent_ahead) bytes_keep_last(&child->last_errors, 0);
    bool sound = false;
    Attempt attempt = way == BY_PYTHON   ? ask_python(runner, games, count, &sound)
                      : way == BY_WORKER ? ask_worker(runner, games)
                                         : ask_command(runner, games);
    /* Even a result is void: a simulator that was told to stop may have cut its game short. */
    if (forage_batch_stopped(runner->batch)) attempt = STOPPED, sound = false;
    if (attempt == PLAYED && !child->signalled) return PLAYED;
    runner->round++;
    runner->sent_ahead = 0;
    if (!sound) child_close(child);
    return attempt;
}

/* forage lets the first games of a turn run on after USR1, so that the turn makes progress. */
Attempt runner_attempt(Runner *runner, const Game *games, size_t count) {
    enum { MOST_SIGNALS = 3 };
    for (int signals = 0;; signals++) {
        Attempt attempt = attempt_once(runner, games, count);
        if (attempt == STOPPED || !runner->child.signalled) return attempt;
        if (signals == MOST_SIGNALS) return end_as(FAILED, runner, "it kept getting USR1 or USR2");
    }
}

void runner_free(Runner *runner, double deadline) {
    Child *child = &runner->child;
    while (child->running && runner_clock() < deadline) {
        bytes_keep_last(&child->said, 0);
        child_exchange(child, POLL_MILLISECONDS);
    }
    child_close(child);
    bytes_free(&child->last_errors);
    free(runner->genome_path);
    free(runner);
}
