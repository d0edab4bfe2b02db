#include "sweep/probe.h"

#include "base/json.h"
#include "base/stop.h"
#include "run/evolution.h"
#include "run/inherit.h"

#include <forage/toolkit.h>
#include <math.h>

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

/* Plays ever more of generation 0, until that takes long enough to time. */
static double time_one_game(Evolution *evolution, double seconds) {
    const Setup *setup = evolution->setup;
    Population *players = &evolution->players;
    population_resize(players, setup->search->players(evolution->search, 0));
    setup->search->ask(evolution->search, 0, &evolution->population, players, 1);
    for (forage_batch batch = {players->genomes, 1, .game_count = 1};;) {
        double start = clock_seconds();
        bool played = evaluate(evolution->evaluator, &(Request){batch}) != NULL;
        double spent = clock_seconds() - start;
        bool has_all = batch.genome_count == players->size;
        if (!played || spent > seconds || (has_all && batch.game_count == setup->games))
            return spent / (double)(batch.genome_count * batch.game_count);
        if (has_all) batch.game_count = min_size(4 * batch.game_count, setup->games);
        else batch.genome_count = min_size(4 * batch.genome_count, players->size);
    }
}

/* Evolves until the clock or the generation says so, and returns the rates of that stretch. */
static Rates evolve_until(Evolution *evolution, double deadline, int64_t last, Rates otherwise) {
    double start = clock_seconds(), playing = -evolution->seconds[TIME_PLAYING], genomes = 0;
    double bytes = 0, storing = 0, sampled = 0;
    for (int step = 0; (!step || clock_seconds() < deadline) &&
                       evolution->reached.generation < last && evolution_step(evolution, NULL);
         step++) {
        genomes += (double)evolution->players.size;
        if (step % 4) continue;
        storing -= clock_seconds();
        bytes += stored_bytes(&evolution->population);
        storing += clock_seconds();
        sampled += (double)evolution->population.size;
    }
    if (genomes == 0) return otherwise;
    playing += evolution->seconds[TIME_PLAYING];
    return (Rates){playing / genomes / (double)evolution->setup->games,
                   (clock_seconds() - start - playing - storing) / genomes + storing / sampled,
                   bytes / sampled};
}

/* A game too slow to evolve in the time keeps the speed of its first genomes. */
static Probe measure(Setup *setup, int64_t last, double seconds) {
    Evolution evolution = evolution_new(setup, 1);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    double game_seconds = time_one_game(&evolution, seconds / FEWEST_GENERATIONS);
    double genomes = (double)evolution.players.size, start = clock_seconds();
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
