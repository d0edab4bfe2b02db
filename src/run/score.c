#include "run/score.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "run/inputs.h"
#include "run/status.h"

#include <forage/toolkit.h>
#include <math.h>

bool contestant_read(const Setup *setup, const char *argument, Contestant *player,
                     forage_error *error) {
    const forage_world *world = &setup->world;
    *player = (Contestant){allocate(1, genome_bytes(&world->genome)),
                           1 + name_index(setup->game->bots, argument)};
    if (player->bot || make_named_genome(setup->game, world, argument, setup->seed, player->genome))
        return true;
    AUTO_FREE char *text = genome_source_text(argument, error);
    return text && parse_genome_source(&world->genome, argument, text, player->genome, error);
}

static const forage_game *game_with_player(Games games, const char *name) {
    while (*games && name_index((*games)->bots, name) < 0 &&
           name_index((*games)->named_genomes, name) < 0)
        games++;
    return *games;
}

static bool is_run_argument(Games games, const char *argument) {
    return argument && is_folder(argument) && !game_with_player(games, argument);
}

bool contestant_open(const Context *context, json_t *given, const char *argument,
                     const char *companion, Setup *setup, Contestant *player, forage_error *error) {
    json_auto_t *settings = json_copy(given);
    const char *run = is_run_argument(context->games, argument) ? argument : companion;
    if (is_run_argument(context->games, run)) {
        json_auto_t *status = run_status(run, error);
        if (!status) return false;
        inherit_settings(settings, json_object_get(status, "settings"), false);
    }
    const forage_game *owner = game_with_player(context->games, argument);
    if (owner) forage_suggest_choice(settings, "game", owner->name);
    if (!setup_open(context, settings, NULL, setup, error)) return false;
    if (contestant_read(setup, argument, player, error)) return true;
    if (context->games[1] && !json_object_get(settings, "game"))
        forage_error_set(error, error->status, "%s (the game is %s; --game names another)",
                         error->message, setup->game->name);
    free(player->genome);
    setup_close(setup);
    return false;
}

bool score_add_games(Evaluator *evaluator, const Contestant *player, forage_stream stream,
                     size_t games, Score *score) {
    forage_batch batch = {player->genome, 1, player->bot, stream, score->games, games};
    const double *tally = evaluate(evaluator, &(Request){batch});
    if (!tally) return false;
    for (size_t i = 0; i < evaluator_tally_width(evaluator); i++)
        ((double *)&score->tally)[i] += tally[i];
    score->games += games;
    return true;
}

double score_mean(const Score *score) { return score->tally.sum / (double)score->games; }

double score_error(const Score *score) {
    double mean = score_mean(score), games = (double)score->games;
    double variance = score->tally.squares / games - mean * mean;
    return score->games > 1 ? sqrt((variance < 0 ? 0 : variance) / (games - 1)) : NAN;
}

json_t *score_json(const forage_game *game, const Score *score) {
    json_t *object = json_pack("{so so sI}", "mean", json_measure(score_mean(score)), "stderr",
                               json_measure(score_error(score)), "games", (json_int_t)score->games);
    for (int i = 0; i < FORAGE_MAX_MEASURES && game->measures[i]; i++)
        json_object_set_new(object, game->measures[i],
                            json_measure(score->tally.measures[i] / (double)score->games));
    return object;
}

double as_fitness(double sum, size_t games) {
    return isfinite(sum) ? sum / (double)games : -INFINITY;
}
