#include "search/ga/ga.h"

#include "search/ga/breed.h"
#include "search/ga/islands.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Ga ga;
    const Population *founders;
    double *standings; /* of the islands */
} Breeder;

static int suitability(const Problem *problem, forage_error *why_not) {
    return problem->goal.objectives == 1 || bad_input(why_not, "takes one objective");
}

static void *open_breeder(const forage_settings *settings, const Problem *problem,
                          const Population *founders) {
    Breeder *breeder = allocate(1, sizeof *breeder);
    breeder->ga = ga_open(settings, problem);
    size_t islands = island_count(&breeder->ga, 0);
    breeder->founders = founders;
    breeder->standings = allocate(islands, sizeof(double));
    for (size_t i = 0; i < islands; i++) breeder->standings[i] = NAN;
    return breeder;
}

static void close_breeder(void *self) {
    Breeder *breeder = self;
    ga_close(&breeder->ga);
    free(breeder->standings);
    free(breeder);
}

static Arrays state(void *self) {
    Breeder *breeder = self;
    return (Arrays){
        {{"standings", ARRAY_REALS, island_count(&breeder->ga, 0), breeder->standings}}};
}

static size_t player_count(const void *self, int64_t generation) {
    const Ga *ga = &((const Breeder *)self)->ga;
    return generation && ga->replay_parents ? 2 * ga->population : ga->population;
}

static void ask(void *self, int64_t generation, const Population *population,
                const Population *players, int threads) {
    const Breeder *breeder = self;
    if (generation)
        breed(&breeder->ga, generation, breeder->standings, population, players, threads);
    else first_population(&breeder->ga, breeder->founders, players, threads);
}

static void tell(void *self, int64_t generation, Population *players, Population *population,
                 int threads) {
    (void)threads;
    Breeder *breeder = self;
    survive(&breeder->ga, generation, players, population);
    update_standings(&breeder->ga, generation, population, breeder->standings);
}

const Search ga_search = {.name = "ga",
                          .summary = "a genetic algorithm, for any genome",
                          .settings = ga_settings,
                          .suitability = suitability,
                          .prepare = ga_prepare,
                          .planned_players = ga_players,
                          .open = open_breeder,
                          .close = close_breeder,
                          .state = state,
                          .players = player_count,
                          .ask = ask,
                          .tell = tell};
