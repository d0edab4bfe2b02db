#include "base/random.h"
#include "base/text.h"
#include "cli/command.h"
#include "games/adaptio/setup.h"
#include "live/client.h"
#include "resolve/sources.h"

#include <forage/toolkit.h>

static const char *const live_games[] = {"adaptio", NULL};

static const forage_setting options[] = {
    {"host", FORAGE_TEXT, "localhost", "the server's name or address"},
    {"port", FORAGE_INTEGER, "42069", "the server's port", 1, 65535},
    {"name", FORAGE_TEXT, "RemotePlayer", "the remote seat's name in the server's configuration"},
    {"board-size", FORAGE_INTEGER, "40", "cells along a side, which the server does not tell",
     MIN_SIDE, MAX_SIDE},
    {"ticks", FORAGE_INTEGER, NULL,
     "the server's tick limit, so that the last view goes unanswered", 1, MAX_TICKS},
    {"games", FORAGE_INTEGER, NULL,
     "leave after this many; by default stay until the server closes", 1, 1e9},
    {"restart", FORAGE_SWITCH, NULL,
     "as the game's master, reset and start the server after each game"},
    {"seed", FORAGE_INTEGER, "1", "for the player's random choices", 0, 0x1p53 - 1},
    {"game", FORAGE_CHOICE, "adaptio", "the one game that has a server", .choices = live_games},
    {"agent", FORAGE_CHOICE, NULL, "refuse a genome of another agent", .choices = agent_names},
    {0}};

static bool read_player(const Context *context, const char *argument, Player *player,
                        forage_error *error) {
    if (name_index(bot_names, argument) >= 0) {
        *player = player_open(agent_named(argument), NULL);
        return true;
    }
    AUTO_FREE char *text = genome_source_text(context, argument, NULL, BARE, error);
    if (!text) return false;
    if (player_parse(text, player, error)) return true;
    error_add_context(error, "not an AdaptIO genome");
    return false;
}

static bool check_agent(const Agent *agent, const char *wanted, forage_error *error) {
    return !wanted || !agent->genome.length || agent == agent_named(wanted) ||
           bad_input(error, "the genome is the %s agent's; leave out --agent", agent->name);
}

static bool play(const Invocation *invocation, forage_error *error) {
    const json_t *given = invocation->context.options;
    LiveOptions live = {.host = forage_settings_text(given, "host"),
                        .name = forage_settings_text(given, "name"),
                        .port = (int)forage_settings_integer(given, "port"),
                        .side = (int)forage_settings_integer(given, "board-size"),
                        .ticks = (int)forage_settings_integer(given, "ticks"),
                        .games = forage_settings_integer(given, "games"),
                        .restart = context_has(&invocation->context, "restart"),
                        .stream = stream_for((uint64_t)forage_settings_integer(given, "seed"),
                                             STREAM_LIVE_PLAY, 0)};
    Player player;
    if (!read_player(&invocation->context, invocation->operands[0], &player, error)) return false;
    bool played = check_agent(player.agent, forage_settings_text(given, "agent"), error) &&
                  play_live(&live, &player, stdout, error);
    player_close(&player);
    return played;
}

const Command play_command = {.name = "play",
                              .operands = "GENOME [--host H] [--port N] [--name S]",
                              .summary = "Join an AdaptIO server and play game after game",
                              .fewest_operands = 1,
                              .most_operands = 1,
                              .options = {options},
                              .run = play};
