#include "simulator/slot.h"

#include "simulator/runner.h"

#include <math.h>
#include <time.h>

static const double LEAVING_SECONDS = 2;

static bool count_slots(const forage_world *world, int threads, int *slots, forage_error *error) {
    (void)world, (void)error;
    *slots = threads;
    return true;
}

static void *open_slot(const forage_world *world, int number) {
    (void)number;
    Runner *runner = allocate(1, sizeof *runner);
    runner->simulator = world->data;
    return runner;
}

static void close_slot(void *slot) {
    Runner *runner = slot;
    child_end_input(&runner->child);
    runner_free(runner, runner_clock() + LEAVING_SECONDS);
}

static double calendar_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static CallStatus status_of(const Runner *runner, Attempt attempt) {
    if (attempt == NOT_STARTED) return CALL_UNSTARTED;
    if (attempt == UNFIT) return CALL_UNFIT;
    if (attempt == FAILED)
        return strstr(runner->error.message, "within --timeout") ? CALL_TIMEOUT : CALL_FAILED;
    for (size_t key = 0; key < runner->simulator->keys.count; key++)
        if (!isfinite(runner->values[key])) return CALL_INVALID;
    return CALL_OK;
}

static void play_bundle(void *slot, const Bundle *bundle) {
    Runner *runner = slot;
    const Keys *keys = &runner->simulator->keys;
    AUTO_BYTES names = {0};
    for (size_t key = 0; key < keys->count; key++)
        bytes_add(&names, keys->names[key], strlen(keys->names[key]) + 1);
    AUTO_FREE Game *games = allocate(bundle->count, sizeof *games);
    for (size_t i = 0; i < bundle->count; i++)
        games[i] = (Game){bundle->calls[i].genome, call_seed(&bundle->calls[i])};
    runner->batch = bundle->batch;
    if (bundle->fresh) child_close(&runner->child);
    Attempt attempt = PLAYED;
    for (size_t i = 0; i < bundle->count && attempt == PLAYED; i++) {
        double started = calendar_seconds();
        attempt = runner_attempt(runner, games + i, bundle->count - i);
        if (attempt == STOPPED) return;
        const char *errors = runner->child.last_errors.data;
        bool played = attempt == PLAYED;
        Result result = {.status = status_of(runner, attempt),
                         .started = started,
                         .seconds = calendar_seconds() - started,
                         .outputs =
                             played ? (Outputs){keys->count, runner->values, names.data, names.size}
                                    : (Outputs){0},
                         .reason = played ? "" : runner->error.message,
                         .errors = played || !errors ? "" : errors,
                         .kept = ""};
        bundle->report(bundle->context, &result);
    }
}

static const char *score_name(const forage_world *world) {
    const Simulator *simulator = world->data;
    return simulator->keys.names[simulator->score_key];
}

const Slots simulator_slots = {count_slots, open_slot, play_bundle, close_slot, score_name};
