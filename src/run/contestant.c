#include "run/contestant.h"

#include "genome/genome.h"
#include "run/inherit.h"
#include "run/sources.h"
#include "run/status.h"

#include <forage/toolkit.h>

static bool read_built_in(const Setup *setup, const char *name, Contestant *player) {
    *player = (Contestant){allocate(1, genome_bytes(&setup->problem.shape)),
                           1 + name_index(setup->game->bots, name)};
    return player->bot || make_named_genome(setup, name, player->genome);
}

bool contestant_read(const Setup *setup, const char *text, Contestant *player,
                     forage_error *error) {
    return read_built_in(setup, text, player) ||
           parse_genome_source(setup, text, text, player->genome, error);
}

static const forage_game *game_with_player(Games games, const char *name) {
    while (*games && name_index((*games)->bots, name) < 0 &&
           name_index((*games)->named_genomes, name) < 0)
        games++;
    return *games;
}

static char *run_named_by(Games games, const char *argument) {
    int64_t generation;
    return argument && !game_with_player(games, argument) ? run_reference(argument, &generation)
                                                          : NULL;
}

static bool read_argument(const Context *context, const Setup *setup, const char *argument,
                          Contestant *player, forage_error *error) {
    if (read_built_in(setup, argument, player)) return true;
    AUTO_FREE char *text = genome_source_text(context, argument, setup->settings, error);
    return text && parse_genome_source(setup, argument, text, player->genome, error);
}

bool contestant_open(const Context *context, json_t *given, const char *argument,
                     const char *companion, Setup *setup, Contestant *player, forage_error *error) {
    json_auto_t *settings = json_copy(given);
    AUTO_FREE char *run = run_named_by(context->games, argument);
    if (!run) run = run_named_by(context->games, companion);
    if (run) {
        json_auto_t *status = run_status(run, error);
        if (!status) return false;
        inherit_settings(settings, json_object_get(status, "settings"), false);
    }
    const forage_game *owner = game_with_player(context->games, argument);
    if (owner) forage_suggest_choice(settings, "game", owner->name);
    if (!setup_open(context, settings, NULL, setup, error)) return false;
    setup->notation_is_given &= json_object_get(given, setup->game->notation) != NULL;
    if (read_argument(context, setup, argument, player, error)) return true;
    if (context->games[1] && !json_object_get(settings, "game") && setup->game == context->games[0])
        forage_error_set(error, error->status, "%s (the game is %s; --game names another)",
                         error->message, setup->game->name);
    free(player->genome);
    setup_close(setup);
    return false;
}
