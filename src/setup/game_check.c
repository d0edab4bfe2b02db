#include "setup/game_check.h"

#include "setup/context.h"
#include "setup/settings.h"

#include <forage/toolkit.h>
#include <string.h>

static const char *missing_function(const forage_game *game) {
    if (!game->play && !game->play_measured && !game->play_batch && !game->slots)
        return "has neither play nor play_batch";
    if (!game->open_workspace != !game->close_workspace)
        return "needs both open_workspace and close_workspace, or neither";
    if (game->named_genomes && *game->named_genomes && !game->make_named_genome)
        return "has named_genomes but no make_named_genome";
    if (game->bots && *game->bots && !game->play_batch)
        return "has bots, which only play_batch can play";
    if ((game->notation || game->guess_notation) &&
        !(game->notation && game->translate && setting_find(game->settings, game->notation)))
        return "needs a notation that is one of its settings, and translate";
    return NULL;
}

static bool is_taken(const forage_game *game, const forage_setting *row) {
    static const char *const others[] = {"out", "config", "help", "version", INPUTS_KEY, NULL};
    return find_game_setting(game, row->name) != row || setting_find(compute_options, row->name) ||
           setting_find(running_options, row->name) || name_index(others, row->name) >= 0;
}

bool check_game(const forage_game *game, forage_error *error) {
    const char *missing = missing_function(game);
    if (missing) return bad_input(error, "the game %s %s", game->name, missing);
    for (const char *const *name = game->baselines; name && *name; name++)
        if (name_index(game->named_genomes, *name) < 0 && name_index(game->bots, *name) < 0)
            return bad_input(error,
                             "the game %s has the baseline '%s', which is neither one of its "
                             "named_genomes nor one of its bots",
                             game->name, *name);
    for (const forage_setting *row = game->settings; row && row->name; row++)
        if (is_taken(game, row))
            return bad_input(error,
                             "the game %s has a setting '%s', but that name is taken; rename it",
                             game->name, row->name);
    return true;
}
