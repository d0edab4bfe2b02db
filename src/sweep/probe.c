#include "sweep/probe.h"

#include "base/json.h"
#include "run/evolution.h"
#include "run/inherit.h"
#include "run/resolve.h"

#include <forage/toolkit.h>
#include <math.h>
#include <time.h>

enum { MOST_GENOMES = 512, FEWEST_GENERATIONS = 16 };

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

/* Plays ever more of generation 0, until that takes long enough to time. The first batch may also
 * open a workspace, and a small one may leave lanes empty, so those count only if they are slow. */
static double time_one_game(Evolution *evolution, double seconds) {
    const double slow_seconds = 0.25;
    const Setup *setup = evolution->setup;
    const Population *players = evolution_preview(evolution);
    for (forage_batch batch = {players->genomes, 1, .game_count = 1};;) {
        double start = cpu_seconds();
        bool played = evaluate(evolution->evaluator, &(Request){batch}) != NULL;
        double spent = cpu_seconds() - start;
        bool few_genomes = batch.genome_count < players->size;
        bool few_games = batch.game_count < setup->games;
        bool lacks_genomes =
            few_genomes && batch.genome_count < max_size(setup->world.batch_genomes, 2);
        bool lacks_games = few_games && batch.game_count < setup->world.batch_games;
        if (!played || spent > (lacks_genomes || lacks_games ? slow_seconds : seconds) ||
            !(few_genomes || few_games))
            return spent / (double)(batch.genome_count * batch.game_count);
        if (lacks_genomes || (few_genomes && !lacks_games))
            batch.genome_count = min_size(4 * batch.genome_count, players->size);
        else batch.game_count = min_size(4 * batch.game_count, setup->games);
    }
}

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
static Rates evolve_until(Evolution *evolution, double deadline, int64_t last, Rates otherwise) {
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
    return (Rates){each * share / (double)evolution->setup->games,
                   each * (1 - share) + store.seconds / store.genomes, store.bytes / store.genomes};
}

/* A game too slow to evolve in the time keeps the speed of its first genomes. */
static Probe measure(Setup *setup, int64_t last, double seconds) {
    Evolution evolution = evolution_new(setup, 1);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    double game_seconds = time_one_game(&evolution, seconds / FEWEST_GENERATIONS);
    double genomes = (double)evolution.players.size, start = cpu_seconds();
    Rates first = {game_seconds, 0, stored_bytes(&evolution.players) / genomes};
    Probe probe = {.early = first, .late = first};
    double affordable = seconds / FEWEST_GENERATIONS / (game_seconds * genomes);
    double full_speed = fmin((double)setup->games, fmax((double)setup->world.batch_games, 1));
    if (affordable * FEWEST_GENERATIONS / 2 >= full_speed) {
        setup->games = (size_t)clamp(affordable, full_speed, (double)setup->games);
        probe.early = evolve_until(&evolution, start + seconds / 2, last / 2, first);
        probe.early_generations = (double)evolution.reached.generation + 1;
        probe.late = evolve_until(&evolution, start + seconds, last, probe.early);
    }
    evaluator_close(evolution.evaluator);
    evolution_free(&evolution);
    return probe;
}

bool probe_run(const Context *context, json_t *settings, double seconds, Probe *probe,
               forage_error *error) {
    Setup setup;
    if (!open_miniature(context, settings, &setup, error)) return false;
    *probe = setup.world.costly ? (Probe){.costly = true}
                                : measure(&setup, last_generation(settings), seconds);
    setup_close(&setup);
    return true;
}
