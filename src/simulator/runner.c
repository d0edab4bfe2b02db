#include "simulator/runner.h"

#include "base/stop.h"
#include "simulator/command.h"
#include "simulator/function.h"
#include "simulator/sources.h"
#include "simulator/worker.h"
#include "simulator/workplace.h"

static const double CHECK_SECONDS = 0.01;

/* A new process may have loaded other code. One that lasts is asked less often. */
static bool is_unchanged(Runner *runner, bool is_new, bool has_played) {
    if (!is_new && runner->ended < runner->checked + CHECK_SECONDS) return true;
    runner->checked = runner->ended;
    return sources_check(runner->simulator, has_played, &runner->error);
}

/* Where each game has a folder, none can be sent ahead. */
static CallStatus ask(Runner *runner, const Call *calls, size_t count, bool *sound) {
    const Simulator *simulator = runner->simulator;
    if (simulator->way == BY_PYTHON)
        return ask_function(runner, calls, simulator->solver->has_folders ? 1 : count, sound);
    runner->began = runner_clock();
    CallStatus attempt =
        simulator->way == BY_WORKER ? ask_worker(runner, calls) : ask_command(runner, calls);
    if (attempt == CALL_FAILED) lead_with_own_error(runner);
    return attempt;
}

/* After a signal even a result is discarded, if the simulator may have got the signal too and cut
 * its game short. For USR1 and USR2, its keeper's exit status tells. */
static bool may_be_cut_short(Runner *runner) {
    if (!runner->may_be_signalled) return false;
    runner->python.awaited = 0;
    runner_close_child(runner);
    return stop_exit_status() || runner->child.signalled;
}

static CallStatus attempt_once(Runner *runner, const Call *calls, size_t count, bool *is_void) {
    Child *child = &runner->child;
    if (!runner->python.awaited && runner_is_stopped(runner)) return CALL_STOPPED;
    child->signalled = false;
    if (!runner->python.awaited) bytes_keep_last(&child->last_errors, 0);
    runner->ignores_seed = false;
    runner->began = runner->ended = 0;
    bool sound = false, is_new = runner->simulator->way == BY_COMMAND || !child->running;
    CallStatus attempt = workplace_lay_out(runner, calls);
    if (attempt == CALL_OK) attempt = ask(runner, calls, count, &sound);
    if (runner->ended == 0) runner->ended = runner_clock();
    if (runner->began == 0) runner->began = runner->ended;
    if (!workplace_inspect(runner, attempt, is_void) ||
        !is_unchanged(runner, is_new, attempt == CALL_OK && !*is_void))
        attempt = CALL_UNFIT, sound = *is_void = false;
    if (*is_void) attempt = CALL_FAILED, sound = false;
    if (runner_is_stopped(runner) && (attempt != CALL_OK || may_be_cut_short(runner)))
        attempt = CALL_STOPPED, sound = false;
    if (attempt == CALL_OK && !child->signalled) return CALL_OK;
    runner->python.awaited = 0;
    if (!sound) runner_close_child(runner);
    return attempt;
}

/* forage lets the first games of a turn run on after USR1, so that the turn makes progress. */
static CallStatus attempt_past_signals(Runner *runner, const Call *calls, size_t count) {
    enum { MOST_SIGNALS = 3 };
    for (int signals = 0;;) {
        bool is_void = false;
        CallStatus attempt = attempt_once(runner, calls, count, &is_void);
        if (attempt == CALL_STOPPED || !(is_void || runner->child.signalled)) return attempt;
        if (!is_void && signals++ == MOST_SIGNALS)
            return end_as(CALL_FAILED, runner, "it kept getting USR1 or USR2");
    }
}

/* A batch that fails does not say which of its games did, so each is then played by itself. */
CallStatus runner_attempt(Runner *runner, const Call *calls, size_t count) {
    Exchange *python = &runner->python;
    size_t together = python->awaited ? 1 : min_size(count, runner->simulator->batch);
    if (!python->alone) {
        CallStatus attempt = attempt_past_signals(runner, calls, count);
        if (together < 2 || (attempt != CALL_FAILED && attempt != CALL_TIMEOUT)) return attempt;
        python->alone = together;
    }
    python->alone--;
    return attempt_past_signals(runner, calls, 1);
}

void runner_begin(Runner *runner, const Bundle *bundle) {
    if (!runner->bundle) sources_watch(runner->simulator);
    runner->bundle = bundle;
    runner->was_stopped = false;
    if (runner->python.awaited || (bundle->fresh && runner->has_played)) runner_close_child(runner);
    runner->python.awaited = runner->python.alone = 0;
}

void runner_free(Runner *runner, double deadline) {
    Child *child = &runner->child;
    while (child->running && runner_clock() < deadline) {
        bytes_keep_last(&child->said, 0);
        child_exchange(child, POLL_MILLISECONDS);
    }
    child_free(child);
    workplace_free(runner);
    bytes_free(&runner->python.names);
    reply_free(&runner->reply);
    free(runner);
}
