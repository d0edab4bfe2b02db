#include "view/watch.h"
#include "cli/command.h"
#include "resolve/entrants.h"

static const forage_setting options[] = {
    {"board", FORAGE_INTEGER, "1", "which game to play", 1, MAX_BOARD_NUMBER},
    {"speed", FORAGE_REAL, "8", "steps a second", SLOWEST_SPEED, FASTEST_SPEED},
    {0}};

static bool watch_player(const Invocation *invocation, forage_error *error) {
    const Context *context = &invocation->context;
    Setup setup;
    Contestant player;
    if (!contestant_open(context, invocation->settings, invocation->operands[0], NULL, &setup,
                         &player, error))
        return false;
    bool can_watch = require_replay(setup.game, error);
    if (can_watch)
        watch(&setup, &player, (uint64_t)forage_settings_integer(context->options, "board"),
              forage_settings_real(context->options, "speed"));
    free(player.genome);
    setup_close(&setup);
    return can_watch;
}

const Command watch_command = {.name = "watch",
                               .operands = "GENOME [SETTINGS] [--board N] [--speed X]",
                               .summary = "Watch a genome or a bot play, in the terminal",
                               .fewest_operands = 1,
                               .most_operands = 1,
                               .options = {options},
                               .settings = PLAYING_SETTINGS,
                               .saves_on_signal = true,
                               .run = watch_player};
