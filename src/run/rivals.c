#include "run/rivals.h"

#include "genome/genome.h"
#include "search/statistics.h"

#include <forage/toolkit.h>
#include <string.h>

static bool has_rivals(const Setup *setup) {
    return setup->world.rivals && setup->world.rival_games && setup->games > 1;
}

Rivals rivals_new(const Setup *setup) {
    size_t room = has_rivals(setup) ? max_size(setup->world.rivals, 2) : 0;
    return (Rivals){setup, population_new(room, genome_bytes(&setup->problem.shape))};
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

/* Place i holds the leader of generation i x stride, and the last place in use the newest. */
static size_t stride_after(const Rivals *rivals, int64_t generation) {
    size_t stride = 1;
    while (divide_up((size_t)generation, stride) >= rivals->leaders.size) stride *= 2;
    return stride;
}

static size_t count_after(const Rivals *rivals, int64_t generation) {
    return generation < 0 ? 0 : divide_up((size_t)generation, stride_after(rivals, generation)) + 1;
}

static void admit(Rivals *rivals, int64_t generation, const void *leader) {
    const Population *leaders = &rivals->leaders;
    if (generation && stride_after(rivals, generation) > stride_after(rivals, generation - 1))
        for (size_t i = 2; i < leaders->size; i += 2) population_copy(leaders, i / 2, leaders, i);
    memcpy(population_genome(leaders, count_after(rivals, generation) - 1), leader,
           leaders->genome_bytes);
}

bool rivals_add_games(const Rivals *rivals, Evaluator *evaluator, int64_t generation,
                      const forage_batch *field, size_t games, double *tallies) {
    if (!rivals->leaders.size) return true;
    Request request = {*field};
    request.batch.first_game += field->game_count;
    request.batch.game_count = games - field->game_count;
    request.batch.rivals = rivals->leaders.genomes;
    request.batch.rival_count = count_after(rivals, generation);
    const double *added = evaluate(evaluator, &request);
    size_t values = field->genome_count * evaluator_tally_width(evaluator);
    for (size_t i = 0; added && i < values; i++) tallies[i] += added[i];
    return added != NULL;
}

bool rivals_play(Rivals *rivals, Evaluator *evaluator, int64_t generation,
                 const forage_batch *field, const double *tallies) {
    if (!rivals->leaders.size) return true;
    size_t values = field->genome_count * evaluator_tally_width(evaluator);
    rivals->tallies = reallocate(rivals->tallies, values, sizeof *tallies);
    memcpy(rivals->tallies, tallies, values * sizeof *tallies);
    return rivals_add_games(rivals, evaluator, generation - 1, field, rivals->setup->games,
                            rivals->tallies);
}

void rivals_judge(Rivals *rivals, int64_t generation, const Population *players) {
    const Setup *setup = rivals->setup;
    if (!rivals->leaders.size) return;
    rivals->field = population_statistics(&setup->problem, players);
    goal_judge(&setup->problem.goal, rivals->tallies, tally_width(setup->game, &setup->world),
               setup->games, players);
    admit(rivals, generation, population_genome(players, population_leader(players)));
}

Statistics rivals_statistics(const Rivals *rivals, const Population *population) {
    return rivals->leaders.size ? rivals->field
                                : population_statistics(&rivals->setup->problem, population);
}
