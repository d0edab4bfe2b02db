#include "assess/rivals.h"

#include "genome/genome.h"
#include "search/statistics.h"

#include <forage/toolkit.h>
#include <string.h>

static bool has_rivals(const Setup *setup) {
    return setup->world.rivals && setup->world.rival_games && setup->games > 1;
}

Rivals rivals_new(const Setup *setup) {
    size_t room = has_rivals(setup) ? max_size(setup->world.rivals, 4) : 0;
    return (Rivals){setup, population_new(room, genome_bytes(&setup->problem.shape)),
                    min_size(setup->world.warm_up, room * 2 / 3)};
}

void rivals_free(Rivals *rivals) {
    population_free(&rivals->leaders);
    free(rivals->tallies);
}

Arrays rivals_with_state(const Rivals *rivals, Arrays state) {
    const Population *leaders = &rivals->leaders;
    if (!leaders->size) return state;
    size_t end = 0;
    while (state.items[end].name) end++;
    if (end == MAX_ARRAYS) fatal("the search's state leaves no room for the rivals");
    state.items[end] = (NamedArray){"rivals", ARRAY_BYTES, leaders->size * leaders->genome_bytes,
                                    leaders->genomes};
    state.items[end + 1] = (NamedArray){0};
    return state;
}

size_t field_games(const Setup *setup, size_t games) {
    if (!has_rivals(setup)) return games;
    size_t each_generation = setup->games - min_size(setup->world.rival_games, setup->games - 1);
    return games * each_generation / setup->games;
}

static Population spread_of(const Rivals *rivals) {
    return population_part(&rivals->leaders, rivals->from_warm_up,
                           rivals->leaders.size - rivals->from_warm_up);
}

/* Place i holds the leader of generation i x stride, and the last place in use the newest. */
static size_t stride_after(const Population *spread, size_t generation) {
    size_t stride = 1;
    while (divide_up(generation, stride) >= spread->size) stride *= 2;
    return stride;
}

static size_t place_of(const Population *spread, size_t generation) {
    return divide_up(generation, stride_after(spread, generation));
}

static void admit(const Rivals *rivals, size_t generation, const void *leader) {
    Population spread = spread_of(rivals);
    if (generation && stride_after(&spread, generation) > stride_after(&spread, generation - 1))
        for (size_t i = 2; i < spread.size; i += 2) population_copy(&spread, i / 2, &spread, i);
    memcpy(population_genome(&spread, place_of(&spread, generation)), leader, spread.genome_bytes);
    size_t end = rivals->setup->world.warm_up, first = end - rivals->from_warm_up;
    if (generation >= first && generation < end)
        memcpy(population_genome(&rivals->leaders, generation - first), leader,
               spread.genome_bytes);
}

static bool add_games(Evaluator *evaluator, const forage_batch *batch, double *tallies) {
    if (!batch->game_count) return true;
    const double *added = evaluate(evaluator, &(Request){*batch});
    size_t values = batch->genome_count * evaluator_tally_width(evaluator);
    for (size_t i = 0; added && i < values; i++) tallies[i] += added[i];
    return added != NULL;
}

static forage_batch next_games(forage_batch batch, size_t count) {
    batch.first_game += batch.game_count;
    batch.game_count = count;
    return batch;
}

bool rivals_add_games(const Rivals *rivals, Evaluator *evaluator, int64_t generation,
                      const forage_batch *played, size_t games, double *tallies) {
    if (!rivals->leaders.size) return true;
    forage_batch batch = next_games(*played, games - played->game_count);
    if (generation >= 0) {
        Population spread = spread_of(rivals);
        size_t first =
            (size_t)generation + 1 < rivals->setup->world.warm_up ? rivals->from_warm_up : 0;
        batch.rivals = population_genome(&rivals->leaders, first);
        batch.rival_count =
            rivals->from_warm_up - first + place_of(&spread, (size_t)generation) + 1;
    }
    return add_games(evaluator, &batch, tallies);
}

bool rivals_play(Rivals *rivals, Evaluator *evaluator, int64_t generation,
                 const forage_batch *field, const double *tallies) {
    const Setup *setup = rivals->setup;
    if (!rivals->leaders.size) return true;
    size_t values = field->genome_count * evaluator_tally_width(evaluator);
    rivals->tallies = reallocate(rivals->tallies, values, sizeof *tallies);
    memcpy(rivals->tallies, tallies, values * sizeof *tallies);
    size_t left = setup->games - field->game_count;
    size_t games =
        (size_t)generation < setup->world.warm_up ? min_size(left, field->game_count) : left;
    forage_batch more_field = next_games(*field, left - games);
    return add_games(evaluator, &more_field, rivals->tallies) &&
           rivals_add_games(rivals, evaluator, generation - 1, &more_field, left, rivals->tallies);
}

void rivals_judge(Rivals *rivals, int64_t generation, const Population *players) {
    const Setup *setup = rivals->setup;
    if (!rivals->leaders.size) return;
    rivals->field = search_statistics(setup->search, &setup->problem, players);
    goal_judge(&setup->problem.goal, rivals->tallies, tally_width(setup->game, &setup->world),
               setup->games, players);
    admit(rivals, (size_t)generation, population_genome(players, population_leader(players)));
}

Statistics rivals_statistics(const Rivals *rivals, const Population *population) {
    const Setup *setup = rivals->setup;
    return rivals->leaders.size ? rivals->field
                                : search_statistics(setup->search, &setup->problem, population);
}
