#include "run/gpu_trial.h"

#include "base/backend.h"
#include "base/stop.h"
#include "run/orders.h"

#include <forage/toolkit.h>
#include <math.h>

static const double LEAST_JOB_SECONDS = 1.5; /* a GPU takes about half a second to start */
static const double SAMPLE_SECONDS = 0.02;
static const double LEAST_GAIN = 1.5; /* the CPUs gain as a population converges */
enum { GROWTH = 4, TRIES = 2 };
/* More would be sharing GPUs, and each that starts on one takes its time and memory. */
enum { MOST_RANKS_A_NODE = 8 };

static bool is_worth_asking(const Context *context, const Setup *setup) {
    if (!setup->game->has_gpu || !forage_settings_is(context->options, "backend", "auto") ||
        setup->world.costly || context_has(context, SWEEPING) || !setup->game->has_gpu())
        return false;
    int count;
    const Node *nodes = team_nodes(context->team, &count);
    for (int i = 0; i < count; i++)
        if (nodes[i].ranks > MOST_RANKS_A_NODE) return false;
    return true;
}

/* NaN if it was stopped or has failed. */
static double best_seconds(Evaluator *evaluator, forage_batch batch) {
    double best = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        double start = clock_seconds();
        if (stop_reason() || !evaluate(evaluator, &(Request){batch})) return NAN;
        best = fmin(best, clock_seconds() - start);
        evaluator_forget(evaluator);
    }
    return best;
}

/* About that many games, in the batch's own proportions: kernels are quick in different shapes. */
static forage_batch part_of(forage_batch whole, size_t games) {
    double genomes = sqrt((double)games * (double)whole.genome_count / (double)whole.game_count);
    forage_batch part = whole;
    part.genome_count = (size_t)clamp(genomes, 1, (double)min_size(games, whole.genome_count));
    part.game_count = min_size(divide_up(games, part.genome_count), whole.game_count);
    return part;
}

/* Plays ever more of the batch, until the time grows with the games or the whole would take no more
 * than `enough`. Returns what the whole would take, or NaN. */
static double batch_seconds(const Context *context, const Setup *setup, forage_batch whole,
                            double enough) {
    forage_error ignored;
    Evaluator *evaluator = order_play(context, setup, &ignored);
    if (!evaluator) return NAN;
    double all = (double)whole.genome_count * (double)whole.game_count, before = INFINITY, estimate;
    for (size_t wanted = 1;; wanted *= GROWTH) {
        forage_batch part = part_of(whole, wanted);
        double seconds = best_seconds(evaluator, part);
        double share = (double)(part.genome_count * part.game_count) / all;
        estimate = seconds / share;
        bool is_busy = seconds > SAMPLE_SECONDS && seconds > GROWTH / 2.0 * before;
        if (!(estimate > enough) || is_busy || share == 1) break;
        before = seconds;
    }
    evaluator_close(evaluator);
    return estimate;
}

static Context with_gpus(const Context *context) {
    Context changed = {context->games, context->team, json_copy(context->options)};
    json_object_set_new(changed.options, "backend", json_string(backend_names[FORAGE_CUDA]));
    json_object_set_new(changed.options, TRYING_GPUS, json_true());
    return changed;
}

static Setup *try_gpus(const Context *context, const Context *gpus, const Setup *setup,
                       const Workload *workload) {
    double brief = LEAST_JOB_SECONDS / workload->batches;
    double on_cpus = batch_seconds(context, setup, workload->batch, brief);
    if (!(on_cpus > brief)) return NULL;
    Setup *twin = allocate(1, sizeof *twin);
    forage_error ignored;
    double to_beat = on_cpus / LEAST_GAIN;
    if (setup_reopen(gpus, setup->settings, twin, &ignored) && twin->world.backend == FORAGE_CUDA &&
        batch_seconds(gpus, twin, workload->batch, to_beat) <= to_beat)
        return twin;
    setup_close(twin);
    free(twin);
    return NULL;
}

Evaluator *order_quickest(const Context *context, Setup *setup, const Workload *workload,
                          forage_error *error) {
    if (!is_worth_asking(context, setup) ||
        fmin(workload->most_seconds, stop_seconds_left()) < LEAST_JOB_SECONDS)
        return order_play(context, setup, error);
    Context gpus = with_gpus(context);
    setup->on_gpu = try_gpus(context, &gpus, setup, workload);
    Evaluator *evaluator =
        setup->on_gpu ? order_play(&gpus, setup->on_gpu, error) : order_play(context, setup, error);
    json_decref(gpus.options);
    return evaluator;
}

Evaluator *order_quickest_for(const Context *context, Setup *setup, Evolution *evolution,
                              forage_error *error) {
    if (!is_worth_asking(context, setup) || evolution_is_over(evolution))
        return order_play(context, setup, error);
    const Length *length = &evolution->length;
    const Reached *reached = &evolution->reached;
    const Population *players = evolution_preview(evolution);
    Workload workload = {{players->genomes, players->size, .game_count = setup->games},
                         (double)(length->last - reached->generation),
                         length->seconds > 0 ? length->seconds - reached->seconds : INFINITY};
    return order_quickest(context, setup, &workload, error);
}
