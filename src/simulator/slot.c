#include "simulator/slot.h"

#include "simulator/folder/changes.h"
#include "simulator/kept.h"
#include "simulator/runner.h"
#include "simulator/solver.h"
#include "simulator/sources.h"
#include "simulator/workplace.h"

#include <math.h>
#include <time.h>

static const double LEAVING_SECONDS = 2;

static bool count_slots(const forage_world *world, int threads, int *slots, forage_error *error) {
    sources_watch(world->data);
    return solver_count_slots(world->data, threads, slots, error);
}

static void *open_slot(const forage_world *world, int number) {
    (void)number;
    Runner *runner = allocate(1, sizeof *runner);
    runner->simulator = world->data;
    workplace_open(runner);
    return runner;
}

static void close_slot(void *slot) {
    Runner *runner = slot;
    workplace_resume(runner);
    child_end_input(&runner->child);
    runner_free(runner, runner_clock() + LEAVING_SECONDS);
}

/* What turns runner_clock into seconds since 1970. */
static double calendar_offset(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9 - runner_clock();
}

static CallStatus status_of(const Runner *runner, CallStatus attempt) {
    for (size_t key = 0; attempt == CALL_OK && key < runner->simulator->keys.count; key++)
        if (!isfinite(runner->reply.by_key[key])) return CALL_INVALID;
    return attempt;
}

static Result result_of(const Runner *runner, CallStatus attempt, double offset) {
    const char *errors = runner->child.last_errors.data;
    bool played = attempt == CALL_OK;
    return (Result){.status = status_of(runner, attempt),
                    .ignores_seed = runner->ignores_seed,
                    .started = runner->began + offset,
                    .seconds = runner->ended - runner->began,
                    .outputs = played ? reply_outputs(&runner->reply) : (Outputs){.names = ""},
                    .reason = played ? "" : runner->error.message,
                    .errors = played || !errors ? "" : errors,
                    .kept = ""};
}

static bool is_kept(const Runner *runner, Keep keep, CallStatus attempt) {
    if (keep == KEEP_ALWAYS || keep == KEEP_NOTHING) return keep == KEEP_ALWAYS;
    return (attempt == CALL_FAILED || attempt == CALL_TIMEOUT) &&
           (keep == KEEP_IF_FAILED ||
            solver_is_early_failure(runner->simulator->solver, runner->error.message));
}

static void play_calls(Runner *runner, const Bundle *bundle) {
    runner_begin(runner, bundle);
    double offset = calendar_offset();
    for (size_t i = 0; i < bundle->count; i++) {
        CallStatus attempt = runner_attempt(runner, bundle->calls + i, bundle->count - i);
        if (attempt == CALL_STOPPED) return;
        Result result = result_of(runner, attempt, offset);
        AUTO_FREE char *kept = is_kept(runner, bundle->keep, attempt)
                                   ? keep_folder(runner, bundle->calls + i, bundle->cases)
                                   : NULL;
        if (kept) result.kept = kept;
        bundle->report(bundle->context, &result);
        /* The rest of a batch goes on, or its games would come to share a call with others. */
        bool goes_on = runner->python.alone && (attempt == CALL_FAILED || attempt == CALL_TIMEOUT);
        if (attempt != CALL_OK && !goes_on) return;
    }
}

static void play_bundle(void *slot, const Bundle *bundle) {
    workplace_resume(slot);
    play_calls(slot, bundle);
    workplace_rest(slot);
}

static const char *score_name(const forage_world *world) {
    const Simulator *simulator = world->data;
    return simulator->keys.names[simulator->score_key];
}

static int retries(const forage_world *world) { return ((const Simulator *)world->data)->retries; }

static double timeout(const forage_world *world) {
    return ((const Simulator *)world->data)->timeout;
}

static json_t *digests(const forage_world *world, bool only_certain) {
    return sources_digests(world->data, only_certain);
}

static SlotTraits traits(const forage_world *world) {
    return solver_traits(((const Simulator *)world->data)->solver);
}

static bool has_written(const forage_world *world) {
    const Simulator *simulator = world->data;
    AUTO_FREE char *change = find_change(simulator->workdir, simulator->solver->began, true);
    return change != NULL;
}

const Slots simulator_slots = {count_slots, open_slot, play_bundle, close_slot,  score_name,
                               retries,     digests,   traits,      has_written, timeout};
