#include "resolve/entrants.h"

#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "resolve/inherit.h"
#include "resolve/resolve.h"
#include "resolve/sources.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <string.h>

static const forage_game *game_with_player(Games games, const char *name) {
    while (*games && name_index((*games)->bots, name) < 0 &&
           name_index((*games)->named_genomes, name) < 0)
        games++;
    return *games;
}

static char *run_named_by(Games games, const char *argument) {
    int64_t generation;
    if (!argument || game_with_player(games, argument)) return NULL;
    char *folder = run_reference(argument, &generation);
    return folder ? folder : run_of_front(games, argument);
}

/* Takes over the player's genome and the name. */
static void add_contestant(Contestants *all, Contestant player, char *name) {
    all->players = reallocate(all->players, all->count + 1, sizeof *all->players);
    all->names = reallocate(all->names, all->count + 1, sizeof *all->names);
    all->players[all->count] = player;
    all->names[all->count++] = name;
}

bool contestants_read(const Context *context, const Setup *setup, const char *argument,
                      Contestants *all, forage_error *error) {
    *all = (Contestants){0};
    Contestant player;
    if (contestant_named(setup, argument, &player)) {
        add_contestant(all, player, formatted("%s", argument));
        return true;
    }
    free(player.genome);
    AUTO_FREE char *text =
        genome_source_text(context, argument, setup->settings, WITH_GENES, error);
    Found found = {0};
    bool read = text && find_in_source(setup, argument, text, &found, error);
    size_t bytes = genome_bytes(&setup->problem.shape);
    for (size_t i = 0; read && i < found.count; i++)
        add_contestant(
            all, (Contestant){memcpy(allocate(1, bytes), found.genomes + i * bytes, bytes)},
            found.count > 1 ? formatted("%s:%zu", argument, i + 1) : formatted("%s", argument));
    found_free(&found);
    return read;
}

void contestants_free(Contestants *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->players[i].genome);
        free(all->names[i]);
    }
    free(all->players);
    free(all->names);
}

static bool changes_genome(const forage_game *game, const forage_setting *row) {
    return row->shapes_player &&
           row != setting_find(game->settings, game->notation ? game->notation : "");
}

/* A champion's file says nothing of the world, but can be read only as its own kind of player. */
static void adopt_kind_of_player(Games games, const char *argument, json_t *settings) {
    json_auto_t *run = run_beside(argument);
    const forage_game *game = find_game(games, json_text_at(run, "game"));
    if (!game || game->selected_by) return;
    forage_suggest_choice(settings, "game", game->name);
    if (find_game(games, json_text_at(settings, "game")) != game) return;
    for (const forage_setting *row = game->settings; row && row->name; row++)
        if (changes_genome(game, row) && !json_object_get(settings, row->name))
            json_object_set(settings, row->name, json_object_get(run, row->name));
}

static void hint_at_settings(const Context *context, const Setup *setup, const json_t *given,
                             forage_error *error) {
    const forage_game *game = setup->game;
    AUTO_FREE char *hint = NULL;
    if (context->games[1] && !json_object_get(given, "game") && game == context->games[0])
        append(&hint, "the game is %s; --game names another", game->name);
    for (const forage_setting *row = game->settings; row && row->name; row++)
        if (changes_genome(game, row))
            append(&hint, "%s--%s changes the genome", hint ? "; " : "", row->name);
    if (hint) forage_error_set(error, error->status, "%s (%s)", error->message, hint);
}

bool contestants_open(const Context *context, json_t *given, const char *argument,
                      const char *companion, Setup *setup, Contestants *all, forage_error *error) {
    json_auto_t *settings = json_copy(given);
    AUTO_FREE char *run = run_named_by(context->games, argument);
    adopt_kind_of_player(context->games, argument, settings);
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
    if (contestants_read(context, setup, argument, all, error)) return true;
    hint_at_settings(context, setup, settings, error);
    contestants_free(all);
    setup_close(setup);
    return false;
}

bool contestant_open(const Context *context, json_t *given, const char *argument,
                     const char *companion, Setup *setup, Contestant *player, forage_error *error) {
    Contestants all;
    if (!contestants_open(context, given, argument, companion, setup, &all, error)) return false;
    bool single = check_single(all.count, error) && all.count == 1;
    if (single) {
        *player = all.players[0];
        all.players[0].genome = NULL;
    } else {
        error_add_context(error, argument);
        setup_close(setup);
    }
    contestants_free(&all);
    return single;
}
