#include "run/champion.h"

#include "base/maths.h"
#include "base/random.h"
#include "genome/genome.h"
#include "run/score.h"

#include <forage/toolkit.h>

/* Shares of the run's training games, which stop growing where more would tell nothing new. */
static const double FINALS_SHARE = 0.03, CHAMPION_SHARE = 0.01, BASELINE_SHARE = 0.0025;
static const double MOST_TRAINING_GAMES = 1e9;

enum { MOST_FINALISTS = 256, KEPT_ONE_IN = 4, FEWEST_SCORING_GAMES = 100 };

static size_t share_of_training(const Evolution *evolution, double share) {
    return (size_t)(share * clamp((double)evolution->training_games, 0, MOST_TRAINING_GAMES));
}

static size_t rounds_for(size_t finalists) {
    size_t rounds = 0;
    for (; finalists > 1; finalists = divide_up(finalists, KEPT_ONE_IN)) rounds++;
    return rounds;
}

/* As many as can play twice a generation's games in the first round. */
static size_t finalist_count(const Evolution *evolution, size_t budget) {
    size_t count = min_size(evolution->population.size, MOST_FINALISTS);
    while (count > 2 && count * rounds_for(count) * 2 * evolution->setup->games > budget) count--;
    return count;
}

/* Leaves the winner in `finalists`. Their fitness holds the sum of their scores so far. */
static bool play_finals(const Evolution *evolution, Population *finalists, size_t *games_played) {
    const Setup *setup = evolution->setup;
    size_t budget = share_of_training(evolution, FINALS_SHARE);
    *finalists = population_best(&evolution->population, finalist_count(evolution, budget));
    size_t games_per_round = budget / max_size(rounds_for(finalists->size), 1);
    for (size_t i = 0; i < finalists->size; i++) finalists->fitness[i] = 0;
    forage_batch batch = {
        .stream = stream_for(setup->seed, STREAM_FINALS, (uint64_t)evolution->generation)};
    while (finalists->size > 1) {
        batch.genomes = finalists->genomes;
        batch.genome_count = finalists->size;
        batch.first_game += batch.game_count;
        batch.game_count = max_size(games_per_round / finalists->size, setup->games);
        const double *tallies = evaluate(evolution->evaluator, &(Request){batch});
        if (!tallies) return false;
        *games_played += batch.genome_count * batch.game_count;
        for (size_t i = 0; i < finalists->size; i++)
            finalists->fitness[i] = as_fitness(
                finalists->fitness[i] + tallies[i * tally_width(setup->game, &setup->world)], 1);
        population_keep_best(finalists, divide_up(finalists->size, KEPT_ONE_IN));
    }
    return true;
}

static json_t *true_score(const Evolution *evolution, const Contestant *player, double share) {
    const Setup *setup = evolution->setup;
    forage_stream stream =
        stream_for(setup->seed, STREAM_CHAMPION, (uint64_t)evolution->generation);
    size_t games = max_size(share_of_training(evolution, share), FEWEST_SCORING_GAMES);
    Score score = {0};
    return score_add_games(evolution->evaluator, player, stream, games, &score)
               ? score_json(setup->game, &score)
               : NULL;
}

static json_t *score_baselines(const Evolution *evolution) {
    json_auto_t *scores = json_object();
    for (const char *const *name = evolution->setup->game->baselines; name && *name; name++) {
        Contestant player;
        forage_error error;
        if (!contestant_read(evolution->setup, *name, &player, &error)) fatal(error.message);
        json_t *score = true_score(evolution, &player, BASELINE_SHARE);
        free(player.genome);
        if (json_object_set_new(scores, *name, score)) return NULL;
    }
    return json_incref(scores);
}

json_t *crown_champion(const Evolution *evolution) {
    Population winner;
    size_t finals_games = 0;
    bool decided = play_finals(evolution, &winner, &finals_games);
    Contestant player = {winner.genomes, 0};
    AUTO_FREE char *genome = genome_format(&evolution->setup->problem.shape, player.genome);
    json_auto_t *score = decided ? true_score(evolution, &player, CHAMPION_SHARE) : NULL;
    population_free(&winner);
    json_t *baselines = score ? score_baselines(evolution) : NULL;
    if (!baselines) return NULL;
    json_t *record =
        json_pack("{ss sI}", "genome", genome, "generation", (json_int_t)evolution->generation);
    json_object_update(record, score);
    json_object_set_new(record, "finals_games", json_integer((json_int_t)finals_games));
    json_object_set_new(record, "baselines", baselines);
    return record;
}
