#include "run/probe.h"

#include "base/backend.h"
#include "base/json.h"
#include "base/stop.h"
#include "evolution/orders.h"
#include "resolve/inherit.h"
#include "resolve/resolve.h"

#include <forage/toolkit.h>
#include <math.h>
#include <time.h>

static const double LEAST_JOB_SECONDS = 1.5; /* a GPU takes about half a second to start */
static const double LEAST_GAIN = 1.5;        /* the CPUs gain as a population converges */
static const double SAMPLE_SECONDS = 0.02, SLOW_SECONDS = 0.25;
enum { GROWTH = 4, TRIES = 2, MOST_GENOMES = 512, FEWEST_GENERATIONS = 16 };
/* With more ranks on a node, they would share GPUs, and each would cost start-up time and memory
 * there. So auto does not try. */
enum { MOST_RANKS_A_NODE = 8 };

typedef struct {
    double (*clock)(void);
    double least, most; /* seconds of a sample: enough to time, and too long to go on */
    double enough;      /* timing stops once the whole batch is seen to take less than this */
} Stopwatch;

/* The first try may also open a workspace. NaN if it was stopped or has failed. */
static double best_seconds(Evaluator *evaluator, forage_batch batch, const Stopwatch *watch) {
    double best = INFINITY;
    for (int try = 0; try < TRIES && !(try && best > watch->most); try++) {
        double start = watch->clock();
        if (stop_reason() || !evaluate(evaluator, &(Request){batch})) return NAN;
        best = fmin(best, watch->clock() - start);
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

/* Plays ever more of the batch, until the time grows with the games, which shows that all lanes and
 * workers are busy. Returns what the whole would take, or NaN. */
static double batch_seconds(Evaluator *evaluator, forage_batch whole, Stopwatch watch) {
    double all = (double)whole.genome_count * (double)whole.game_count, before = INFINITY;
    for (size_t wanted = 1;; wanted *= GROWTH) {
        forage_batch part = part_of(whole, wanted);
        double seconds = best_seconds(evaluator, part, &watch);
        double share = (double)(part.genome_count * part.game_count) / all;
        bool is_busy = seconds > watch.least && seconds > GROWTH / 2.0 * before;
        if (!(seconds / share > watch.enough) || is_busy || seconds > watch.most || share == 1)
            return seconds / share;
        before = seconds;
    }
}

static forage_batch next_batch(Evolution *evolution) {
    const Population *players = evolution_preview(evolution);
    return (forage_batch){players->genomes, players->size, .game_count = evolution->setup->games};
}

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

static double seconds_on_all_ranks(const Context *context, const Setup *setup, forage_batch whole,
                                   double enough) {
    forage_error ignored;
    Evaluator *evaluator = order_play(context, setup, &ignored);
    if (!evaluator) return NAN;
    Stopwatch watch = {clock_seconds, SAMPLE_SECONDS, INFINITY, enough};
    double seconds = batch_seconds(evaluator, whole, watch);
    evaluator_close(evaluator);
    return seconds;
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
    double on_cpus = seconds_on_all_ranks(context, setup, workload->batch, brief);
    if (!(on_cpus > brief)) return NULL;
    Setup *twin = allocate(1, sizeof *twin);
    forage_error ignored;
    double to_beat = on_cpus / LEAST_GAIN;
    if (setup_reopen(gpus, setup->settings, twin, &ignored) && twin->world.backend == FORAGE_CUDA &&
        seconds_on_all_ranks(gpus, twin, workload->batch, to_beat) <= to_beat)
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
    Workload workload = {next_batch(evolution), (double)(length->last - reached->generation),
                         length->seconds > 0 ? length->seconds - reached->seconds : INFINITY};
    return order_quickest(context, setup, &workload, error);
}

/* A smaller population may not suit the search's other settings, which then give way. */
static bool open_miniature(const Context *context, json_t *settings, Setup *setup,
                           forage_error *error) {
    if (json_integer_at(settings, "population") <= MOST_GENOMES &&
        !json_object_get(settings, "branch-from"))
        return setup_open(context, settings, NULL, setup, error);
    for (int search_too = 1; search_too >= 0; search_too--) {
        json_auto_t *miniature = json_pack("{sO}", "games", json_object_get(settings, "games"));
        forage_suggest(miniature, "population",
                       fmin(forage_settings_real(settings, "population"), MOST_GENOMES));
        inherit_settings(miniature, settings, search_too);
        if (setup_open(context, miniature, NULL, setup, error)) return true;
    }
    return false;
}

/* A login node may be busy, which must not count. */
static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* Small populations are compressed together, as in a checkpoint. */
typedef struct {
    Population recent;
    size_t waiting;
    double genomes, bytes, seconds;
} Store;

static void compress_waiting(Store *store) {
    Population waiting = population_part(&store->recent, 0, store->waiting);
    store->seconds -= cpu_seconds();
    store->bytes += stored_bytes(&waiting);
    store->seconds += cpu_seconds();
    store->genomes += (double)waiting.size;
    store->waiting = 0;
}

static void store_population(Store *store, const Population *population) {
    for (size_t i = 0; i < population->size; i++) {
        if (store->waiting == store->recent.size) compress_waiting(store);
        population_copy(&store->recent, store->waiting++, population, i);
    }
}

/* Evolves until the time or the generation says so, and returns the rates of that stretch. */
static GenomeCost evolve_until(Evolution *evolution, double deadline, int64_t last,
                               GenomeCost otherwise) {
    Store store = {population_like(&evolution->population, MOST_GENOMES)};
    double start = cpu_seconds(), genomes = 0;
    double playing = -evolution->seconds[TIME_PLAYING];
    double breeding = -evolution->seconds[TIME_BREEDING];
    while ((genomes == 0 || cpu_seconds() < deadline) && evolution->reached.generation < last &&
           evolution_step(evolution, NULL)) {
        genomes += (double)evolution->players.size;
        store_population(&store, &evolution->population);
    }
    if (store.waiting) compress_waiting(&store);
    population_free(&store.recent);
    if (genomes == 0) return otherwise;
    playing += evolution->seconds[TIME_PLAYING];
    breeding += evolution->seconds[TIME_BREEDING];
    double each = (cpu_seconds() - start - store.seconds) / genomes,
           share = playing / (playing + breeding);
    return (GenomeCost){each * share / (double)evolution->setup->games,
                        each * (1 - share) + store.seconds / store.genomes,
                        store.bytes / store.genomes};
}

/* The rates of the second half of the time, or of the last genomes that it could reach. */
static GenomeCost measure(Setup *setup, int64_t last, double seconds) {
    Evolution evolution = evolution_new(setup, 1);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    Stopwatch watch = {cpu_seconds, seconds / FEWEST_GENERATIONS / GROWTH, SLOW_SECONDS};
    double generation_seconds = batch_seconds(evolution.evaluator, next_batch(&evolution), watch);
    double genomes = (double)evolution.players.size, start = cpu_seconds();
    double game_seconds = fmax(generation_seconds, 0) / genomes / (double)setup->games;
    GenomeCost rates = {game_seconds, 0, stored_bytes(&evolution.players) / genomes};
    double affordable = seconds / FEWEST_GENERATIONS / (game_seconds * genomes);
    double full_speed = fmin((double)setup->games, fmax((double)setup->world.batch_games, 1));
    if (affordable * FEWEST_GENERATIONS / 2 >= full_speed) {
        setup->games = (size_t)clamp(affordable, full_speed, (double)setup->games);
        rates = evolve_until(&evolution, start + seconds / 2, last / 2, rates);
        rates = evolve_until(&evolution, start + seconds, last, rates);
    }
    evaluator_close(evolution.evaluator);
    evolution_free(&evolution);
    return rates;
}

bool probe_run(const Context *context, json_t *settings, double seconds, GenomeCost *rates,
               forage_error *error) {
    Setup setup;
    if (!open_miniature(context, settings, &setup, error)) return false;
    *rates = setup.world.costly ? (GenomeCost){.costly = true}
                                : measure(&setup, last_generation(settings), seconds);
    setup_close(&setup);
    return true;
}
