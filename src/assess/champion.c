#include "assess/champion.h"

#include "assess/errors.h"
#include "assess/finals.h"
#include "assess/front.h"
#include "assess/repeats.h"
#include "assess/score.h"
#include "base/json.h"
#include "base/random.h"
#include "genome/genome.h"
#include "setup/notation.h"

#include <forage/toolkit.h>
#include <math.h>

/* Shares of the run's training games, which stop growing where more would tell nothing new. */
static const double FINALS_SHARE = 0.03, CHAMPION_SHARE = 0.01, BASELINE_SHARE = 0.0025;
static const double MOST_TRAINING_GAMES = 1e9;

enum { FEWEST_SCORING_GAMES = 100, FEWEST_COSTLY_GAMES = 16, MOST_GAMES_FOR_NOISE = 128 };
enum { REPEATED_OF_A_FRONT = 6 };

static size_t share_of_training(const Assessment *assessment, double share) {
    return (size_t)(share * clamp((double)assessment->training_games, 0, MOST_TRAINING_GAMES));
}

static size_t scoring_games(const Assessment *assessment, double share) {
    const Setup *setup = assessment->setup;
    size_t asked = (size_t)json_integer_at(setup->settings, "final-games");
    if (asked) return max_size((size_t)((double)asked * (share / CHAMPION_SHARE)), 1);
    return max_size(share_of_training(assessment, share),
                    setup->world.costly ? FEWEST_COSTLY_GAMES : FEWEST_SCORING_GAMES);
}

static bool add_fresh_games(const Assessment *assessment, const Contestant *player, size_t games,
                            Score *score) {
    return score_add_games(assessment->evaluator, assessment->setup, player,
                           fresh_games(assessment, STREAM_CHAMPION), games, score);
}

static json_t *true_score(const Assessment *assessment, const Contestant *player, double share) {
    Score score = {.is_champions = share == CHAMPION_SHARE};
    return add_fresh_games(assessment, player, scoring_games(assessment, share), &score)
               ? score_json(assessment->setup, &score)
               : NULL;
}

static bool shows_noise(const Goal *goal, const Score *score) {
    bool shows = score->failed;
    for (size_t i = 0; i < goal_aim_count(goal); i++)
        shows |= score_error(score, goal->aims[i].column) != 0;
    return shows;
}

/* A few slow games may all miss a rare disaster. Where there is known to be noise, they double
 * until they show some. */
static json_t *noisy_score(const Assessment *assessment, const Contestant *player, bool is_known) {
    const Setup *setup = assessment->setup;
    bool may_go_on =
        is_known && setup->world.costly && !json_object_get(setup->settings, "final-games");
    Score score = {.is_champions = true};
    size_t games = scoring_games(assessment, CHAMPION_SHARE);
    do {
        if (!add_fresh_games(assessment, player, max_size(games, score.games), &score)) return NULL;
        score.is_champions = false;
    } while (may_go_on && score.games < MOST_GAMES_FOR_NOISE &&
             !shows_noise(&setup->problem.goal, &score));
    return score_json(setup, &score);
}

static json_t *score_baselines(const Assessment *assessment) {
    json_auto_t *scores = json_object();
    for (const char *const *name = assessment->setup->game->baselines; name && *name; name++) {
        Contestant player;
        forage_error error;
        if (!contestant_read(assessment->setup, *name, &player, &error)) fatal(error.message);
        json_t *score = true_score(assessment, &player, BASELINE_SHARE);
        free(player.genome);
        if (json_object_set_new(scores, *name, score)) return NULL;
    }
    return json_incref(scores);
}

static json_t *record_of_none(const Assessment *assessment, const char *reason) {
    return json_pack("{sI ss}", "generation", (json_int_t)assessment->generation, "no_champion",
                     reason);
}

/* The record of a run whose best is no result; NULL if it is one. */
static json_t *without_champion(const Assessment *assessment, const Population *finalists,
                                const char *if_invalid) {
    size_t leader = population_leader(finalists);
    if (!isfinite(finalists->fitness[leader])) return record_of_none(assessment, if_invalid);
    return population_violation(finalists, leader) > 0 ? record_of_none(assessment, NONE_FEASIBLE)
                                                       : NULL;
}

/* A noisy constraint that held in the finals may yet fail on the scoring games. */
static void note_broken(const Goal *goal, json_t *record) {
    json_auto_t *broken = json_array();
    for (size_t i = goal->objectives; i < goal->objectives + goal->constraints; i++)
        if (aim_violation(&goal->aims[i], json_measure_at(json_object_get(record, "measures"),
                                                          goal->aims[i].name)) > 0)
            json_array_append_new(broken, json_label(goal->aims[i].name));
    if (json_array_size(broken)) json_object_set(record, "broken", broken);
}

/* Takes over the score, which is NULL if it was cut short. */
static json_t *record_of_one(const Assessment *assessment, const void *winner, json_t *its_score,
                             size_t finals_games) {
    const Setup *setup = assessment->setup;
    json_auto_t *score = its_score;
    if (json_is_null(json_object_get(score, "mean")))
        return record_of_none(assessment, WINNER_INVALID);
    json_t *baselines = score ? score_baselines(assessment) : NULL;
    if (!baselines) return NULL;
    AUTO_FREE char *genome = genome_format(&setup->problem.shape, winner);
    json_t *record =
        json_pack("{ss sI}", "genome", genome, "generation", (json_int_t)assessment->generation);
    json_object_update_missing(record, score);
    json_object_set_new(record, "finals_games", json_integer((json_int_t)finals_games));
    json_object_set_new(record, "baselines", baselines);
    note_broken(&setup->problem.goal, record);
    return record;
}

static json_t *record_of_front(const Assessment *assessment, Population *members,
                               size_t unless_asked) {
    const Setup *setup = assessment->setup;
    size_t asked = (size_t)json_integer_at(setup->settings, "final-games");
    FrontGames plan = {fresh_games(assessment, STREAM_FINALS),
                       fresh_games(assessment, STREAM_CHAMPION), unless_asked,
                       asked ? asked : unless_asked};
    json_t *front = score_front(assessment->evaluator, setup, members, &plan);
    if (!front) return NULL;
    json_t *record = json_pack("{sI sI so}", "generation", (json_int_t)assessment->generation,
                               "games", (json_int_t)plan.scoring_games, "front", front);
    if (json_array_size(front)) return record;
    json_object_del(record, "front");
    json_object_set_new(record, "no_champion", json_string(NONE_FEASIBLE));
    return record;
}

static size_t games_for_a_front(const Assessment *assessment, size_t members) {
    const Setup *setup = assessment->setup;
    return max_size(max_size(share_of_training(assessment, FINALS_SHARE) / members, setup->games),
                    setup->world.costly ? 2 : FEWEST_COSTLY_GAMES);
}

size_t finals_games_expected(const Assessment *assessment) {
    const Setup *setup = assessment->setup;
    if (setup->problem.goal.objectives > 1)
        return 2 * setup->population * games_for_a_front(assessment, setup->population);
    return max_size(share_of_training(assessment, FINALS_SHARE), 2 * setup->games) +
           scoring_games(assessment, CHAMPION_SHARE);
}

static json_t *crown_by_finals(const Assessment *assessment, Population *finalists,
                               bool has_seen_noise) {
    const Setup *setup = assessment->setup;
    size_t budget = share_of_training(assessment, FINALS_SHARE), finals_games = 0;
    json_t *record = without_champion(assessment, finalists, NONE_VALID);
    if (record) return record;
    if (setup->problem.goal.objectives > 1)
        return record_of_front(assessment, finalists,
                               games_for_a_front(assessment, finalists->size));
    if (!play_finals(assessment, budget, finalists, &finals_games)) return NULL;
    /* The few games of a slow game's finals may all have failed, or broken a constraint, by chance.
     * It loses its champion only if the scoring games agree. */
    record = setup->world.costly ? NULL : without_champion(assessment, finalists, WINNER_INVALID);
    if (record) return record;
    json_t *score = noisy_score(assessment, &(Contestant){finalists->genomes}, has_seen_noise);
    record = record_of_one(assessment, finalists->genomes, score, finals_games);
    bool was_infeasible = isfinite(finalists->fitness[0]) && population_violation(finalists, 0) > 0;
    if (!was_infeasible || !json_object_get(record, "broken")) return record;
    json_decref(record);
    return record_of_none(assessment, NONE_FEASIBLE);
}

/* A slow game's result is in the record, so asking for its training games again plays nothing. */
static json_t *exact_score(const Assessment *assessment, const Population *best, size_t repeats) {
    const Setup *setup = assessment->setup;
    if (!setup->world.costly || json_object_get(setup->settings, "final-games"))
        return true_score(assessment, &(Contestant){best->genomes}, CHAMPION_SHARE);
    Request request = {{best->genomes, 1, .stream = stream_for(setup->seed, STREAM_TRAINING, 0),
                        .game_count = setup->games},
                       .purpose = PURPOSE_FINAL,
                       .is_champions = !repeats};
    Score score = {0};
    if (!score_request(assessment->evaluator, setup, &request, &score)) return NULL;
    json_t *exact = score_json(setup, &score);
    json_object_set_new(exact, "stderr", repeats ? json_real(0) : json_null());
    json_object_set_new(exact, "games",
                        json_integer((json_int_t)setup->games + (json_int_t)repeats));
    return exact;
}

/* One end of a front may be free of a noise that the rest has, so its repeats are spread out. */
static bool repeat_best(const Assessment *assessment, const Population *best, size_t *same) {
    const Setup *setup = assessment->setup;
    size_t games = setup->world.costly
                       ? repeats_for_champion(assessment->judge, assessment->training_games)
                       : FEWEST_SCORING_GAMES;
    Population tried =
        population_like(best, min_size(min_size(best->size, REPEATED_OF_A_FRONT), games));
    for (size_t i = 0; i < tried.size; i++)
        population_copy(&tried, i, best, i ? i * (best->size - 1) / (tried.size - 1) : 0);
    Request request = {{.stream = fresh_games(assessment, STREAM_CHAMPION),
                        .game_count = games / max_size(tried.size, 1)},
                       .purpose = PURPOSE_CHECK,
                       .is_champions = setup->problem.goal.objectives == 1};
    bool played = play_repeats(assessment, &tried, request, same);
    population_free(&tried);
    return played;
}

static json_t *crown_best(const Assessment *assessment, const Population *best, size_t repeats) {
    Population members = population_best(best, best->size);
    json_t *record = without_champion(assessment, best, NONE_VALID);
    if (!record && assessment->setup->problem.goal.objectives > 1)
        record = record_of_front(assessment, &members, 0);
    else if (!record)
        record =
            record_of_one(assessment, best->genomes, exact_score(assessment, best, repeats), 0);
    population_free(&members);
    if (repeats && assessment->setup->world.costly)
        json_object_set_new(record, "same_in",
                            json_integer(assessment->judge->same + (json_int_t)repeats));
    return record;
}

/* Without noise, the record has its training games, and they cost nothing. */
static json_t *record_of_miss(const Assessment *assessment, void *genome) {
    const Setup *setup = assessment->setup;
    Request request = {{genome, 1, .stream = stream_for(setup->seed, STREAM_TRAINING, 0),
                        .game_count = setup->games},
                       .purpose = PURPOSE_FINAL};
    Score score = {0};
    bool is_noisy = !setup->world.costly || noise_known(assessment->judge) == NOISE_YES;
    if (is_noisy ? !add_fresh_games(assessment, &(Contestant){genome},
                                    scoring_games(assessment, CHAMPION_SHARE), &score)
                 : !score_request(assessment->evaluator, setup, &request, &score))
        return NULL;
    AUTO_FREE char *text = genome_format(&setup->problem.shape, genome);
    json_t *miss = json_pack("{ss}", "genome", text);
    json_object_update_new(miss, score_json(setup, &score));
    note_broken(&setup->problem.goal, miss);
    return miss;
}

/* Adds what the kind of result needs besides its score. False if cut short. */
static bool complete_record(const Assessment *assessment, const Population *nearest,
                            json_t *record) {
    const Problem *problem = &assessment->setup->problem;
    if (forage_settings_is(record, "no_champion", NONE_FEASIBLE))
        return !json_object_set_new(record, "nearest_miss",
                                    record_of_miss(assessment, nearest->genomes));
    AUTO_FREE double *champion = allocate(1, genome_bytes(&problem->shape));
    return !problem->goal.has_residuals ||
           !forage_genome_parse(&problem->shape, json_text_at(record, "genome"), champion,
                                &(forage_error){0}) ||
           add_errors(assessment, champion, record);
}

json_t *crown_champion(const Assessment *assessment, const Population *best,
                       Population *finalists) {
    const Setup *setup = assessment->setup;
    Noise noise = best->size ? noise_known(assessment->judge) : NOISE_YES;
    size_t repeats = 0;
    if (noise == NOISE_UNKNOWN && !repeat_best(assessment, best, &repeats)) return NULL;
    bool is_exact = noise == NOISE_NO || repeats;
    /* The last generation may have failed as a whole. */
    if (!is_exact && setup->world.costly && best->size &&
        !isfinite(finalists->fitness[population_leader(finalists)]))
        population_copy(finalists, 0, best, 0);
    Population nearest = population_best(is_exact ? best : finalists, 1);
    json_auto_t *record = is_exact ? crown_best(assessment, best, repeats)
                                   : crown_by_finals(assessment, finalists, best->size);
    /* If none is feasible, the finals' winner is the nearest miss: training's leader may be luck.
     */
    if (!is_exact && setup->problem.goal.objectives == 1)
        population_copy(&nearest, 0, finalists, population_leader(finalists));
    if (setup->world.costly && best->size)
        json_object_set_new(record, "noise", json_string(is_exact ? "no" : "yes"));
    json_object_update_new(record, unusual_notation(setup->game, setup->settings));
    bool is_complete = record && complete_record(assessment, &nearest, record);
    population_free(&nearest);
    return is_complete ? json_incref(record) : NULL;
}
