#include "run/champion.h"

#include "base/json.h"
#include "base/random.h"
#include "genome/genome.h"
#include "run/chance.h"
#include "run/finals.h"
#include "run/front.h"
#include "setup/notation.h"

#include <forage/toolkit.h>
#include <math.h>

/* Shares of the run's training games, which stop growing where more would tell nothing new. */
static const double FINALS_SHARE = 0.03, CHAMPION_SHARE = 0.01, BASELINE_SHARE = 0.0025;
static const double MOST_TRAINING_GAMES = 1e9;

enum { FEWEST_SCORING_GAMES = 100, FEWEST_COSTLY_GAMES = 16 };

static size_t share_of_training(const Evolution *evolution, double share) {
    return (size_t)(share *
                    clamp((double)evolution->reached.training_games, 0, MOST_TRAINING_GAMES));
}

static forage_stream stream_at_end(const Evolution *evolution, StreamPurpose purpose) {
    return stream_for(evolution->setup->seed, purpose, (uint64_t)evolution->reached.generation);
}

static size_t scoring_games(const Evolution *evolution, double share) {
    const Setup *setup = evolution->setup;
    size_t asked = (size_t)json_integer_at(setup->settings, "final-games");
    if (asked) return max_size((size_t)((double)asked * (share / CHAMPION_SHARE)), 1);
    return max_size(share_of_training(evolution, share),
                    setup->world.costly ? FEWEST_COSTLY_GAMES : FEWEST_SCORING_GAMES);
}

static json_t *true_score(const Evolution *evolution, const Contestant *player, double share) {
    Score score = {0};
    return score_add_games(evolution->evaluator, evolution->setup, player,
                           stream_at_end(evolution, STREAM_CHAMPION),
                           scoring_games(evolution, share), &score)
               ? score_json(evolution->setup, &score)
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

static json_t *record_of_none(const Evolution *evolution, const char *reason) {
    return json_pack("{sI ss}", "generation", (json_int_t)evolution->reached.generation,
                     "no_champion", reason);
}

/* The record of a run whose best is no result; NULL if it is one. */
static json_t *without_champion(const Evolution *evolution, const Population *finalists,
                                const char *if_invalid) {
    size_t leader = population_leader(finalists);
    if (!isfinite(finalists->fitness[leader])) return record_of_none(evolution, if_invalid);
    return population_violation(finalists, leader) > 0 ? record_of_none(evolution, NONE_FEASIBLE)
                                                       : NULL;
}

/* A noisy constraint that held in the finals may yet fail on the scoring games. */
static void note_broken(const Goal *goal, json_t *record) {
    json_auto_t *broken = json_array();
    for (size_t i = goal->objectives; i < goal->objectives + goal->constraints; i++)
        if (json_measure_at(json_object_get(record, "measures"), goal->aims[i].name) > 0)
            json_array_append_new(broken, json_label(goal->aims[i].name));
    if (json_array_size(broken)) json_object_set(record, "broken", broken);
}

static json_t *crown_one(const Evolution *evolution, Population *finalists, const Score *certain) {
    const Setup *setup = evolution->setup;
    size_t finals_games = 0;
    if (certain->games) population_keep_best(finalists, 1);
    if (!play_finals(evolution, share_of_training(evolution, FINALS_SHARE), finalists,
                     &finals_games))
        return NULL;
    json_t *record = without_champion(evolution, finalists, WINNER_INVALID);
    if (record) return record;
    Contestant player = {finalists->genomes, 0};
    json_auto_t *score = certain->games && !json_object_get(setup->settings, "final-games")
                             ? score_json(setup, certain)
                             : true_score(evolution, &player, CHAMPION_SHARE);
    if (json_is_null(json_object_get(score, "mean")))
        return record_of_none(evolution, WINNER_INVALID);
    json_t *baselines = score ? score_baselines(evolution) : NULL;
    if (!baselines) return NULL;
    AUTO_FREE char *genome = genome_format(&setup->problem.shape, player.genome);
    record = json_pack("{ss sI}", "genome", genome, "generation",
                       (json_int_t)evolution->reached.generation);
    json_object_update_missing(record, score);
    json_object_set_new(record, "finals_games", json_integer((json_int_t)finals_games));
    json_object_set_new(record, "baselines", baselines);
    note_broken(&setup->problem.goal, record);
    return record;
}

static json_t *crown_front(const Evolution *evolution, Population *finalists, bool certain) {
    const Setup *setup = evolution->setup;
    size_t asked = (size_t)json_integer_at(setup->settings, "final-games");
    size_t games = max_size(share_of_training(evolution, FINALS_SHARE) / finalists->size,
                            max_size(setup->games, setup->world.costly ? 2 : FEWEST_COSTLY_GAMES));
    FrontGames plan = {stream_at_end(evolution, STREAM_FINALS),
                       stream_at_end(evolution, STREAM_CHAMPION), certain ? 0 : games,
                       asked     ? asked
                       : certain ? 0
                                 : games};
    json_t *front = score_front(evolution->evaluator, setup, finalists, &plan);
    if (!front) return NULL;
    json_t *record =
        json_pack("{sI sI so}", "generation", (json_int_t)evolution->reached.generation, "games",
                  (json_int_t)plan.scoring_games, "front", front);
    if (json_array_size(front)) return record;
    json_object_del(record, "front");
    json_object_set_new(record, "no_champion", json_string(NONE_FEASIBLE));
    return record;
}

static json_t *crown(const Evolution *evolution, Population *finalists) {
    const Setup *setup = evolution->setup;
    bool several = setup->problem.goal.objectives > 1;
    json_t *record = without_champion(evolution, finalists, NONE_VALID);
    Score certain = {0};
    if (record || ((several || setup->world.costly) &&
                   !look_for_chance(evolution->evaluator, setup,
                                    stream_at_end(evolution, STREAM_CHANCE), finalists, &certain)))
        return record;
    return several ? crown_front(evolution, finalists, certain.games > 0)
                   : crown_one(evolution, finalists, &certain);
}

json_t *crown_champion(const Evolution *evolution) {
    const Setup *setup = evolution->setup;
    const Population *newest = &evolution->population;
    Round round = evolution_round(evolution);
    Population finalists = setup->search->finalists
                               ? setup->search->finalists(evolution->search, &round, newest)
                               : population_best(newest, newest->size);
    json_t *record = crown(evolution, &finalists);
    population_free(&finalists);
    json_object_update_new(record, unusual_notation(setup->game, setup->settings));
    return record;
}
