#include "base/json.h"
#include "cli/command.h"
#include "cli/tournament_results.h"
#include "games/adaptio/adaptio.h"
#include "resolve/entrants.h"
#include "resolve/inherit.h"
#include "resolve/resolve.h"
#include "resolve/sources.h"
#include "setup/contestant.h"
#include "setup/settings.h"
#include "status/status.h"
#include "tournament/rounds.h"

#include <forage/toolkit.h>
#include <string.h>
#include <strings.h>

static const forage_setting options[] = {
    {"games", FORAGE_INTEGER, "10000", "games for each player, rounded up to whole rounds", 1, 1e9},
    {"json", FORAGE_SWITCH, NULL, "print one JSON object"},
    {0}};

typedef struct {
    const Context *context;
    Setup setup; /* for the agent that was last tried */
    Field field;
    json_t *first_run; /* its settings */
} FieldReader;

static void field_free(Field *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->entrants[i].genes);
        free(field->names[i]);
    }
    free(field->entrants);
    free(field->names);
}

/* Takes over their genomes and names. */
static void enter(Field *field, const Agent *agent, Contestants *found) {
    field->entrants = reallocate(field->entrants, field->count + found->count, sizeof(Entrant));
    field->names = reallocate(field->names, field->count + found->count, sizeof(char *));
    for (size_t i = 0; i < found->count; i++, field->count++) {
        Contestant *player = &found->players[i];
        field->entrants[field->count] = (Entrant){
            player->bot ? agent_named(bot_names[player->bot - 1]) : agent, player->genome};
        field->names[field->count] = found->names[i];
    }
    found->count = 0;
}

static bool enter_as(FieldReader *reader, const char *agent, const char *argument,
                     forage_error *error) {
    if (!forage_settings_is(reader->setup.settings, "agent", agent)) {
        json_auto_t *settings = json_pack("{ss ss}", "game", adaptio_game.name, "agent", agent);
        setup_close(&reader->setup);
        if (!setup_open(reader->context, settings, NULL, &reader->setup, error)) return false;
    }
    Contestants found;
    bool read = contestants_read(reader->context, &reader->setup, argument, &found, error);
    if (read) enter(&reader->field, agent_named(agent), &found);
    contestants_free(&found);
    return read;
}

static bool enter_as_any(FieldReader *reader, const char *argument, forage_error *error) {
    AUTO_FREE char *reasons = NULL;
    for (const char *const *agent = agent_names; *agent; agent++) {
        if (enter_as(reader, *agent, argument, error)) return true;
        if (reasons && strstr(reasons, error->message))
            return false; /* the agent is not the cause */
        append(&reasons, "%sfor the %s agent, %s", reasons ? "; " : "", *agent, error->message);
    }
    return bad_input(error, "%s", reasons);
}

static bool read_argument(FieldReader *reader, const char *argument, forage_error *error) {
    int64_t generation;
    AUTO_FREE char *folder =
        name_index(bot_names, argument) < 0 ? run_reference(argument, &generation) : NULL;
    if (!folder) return enter_as_any(reader, argument, error);
    json_auto_t *status = run_status(folder, error);
    if (!status) return false;
    json_t *settings = json_object_get(status, "settings");
    if (!forage_settings_is(settings, "game", adaptio_game.name))
        return bad_input(error, "%s is a run of %s, and tournaments are for adaptio", folder,
                         json_text_at(settings, "game"));
    if (!reader->first_run) reader->first_run = json_incref(settings);
    return enter_as(reader, json_text_at(settings, "agent"), argument, error);
}

/* The seed and the rules, with the files that they name: those given, or else the run's. */
static json_t *settle_world(const Invocation *invocation, json_t *run, forage_error *error) {
    json_auto_t *given = json_copy(invocation->settings);
    if (json_object_del(given, "opponent") == 0)
        notice("--opponent plays no part in a tournament; name opponents as players");
    forage_suggest_choice(given, "game", adaptio_game.name);
    if (run) inherit_settings(given, run, false);
    Setup setup;
    if (!setup_open(&invocation->context, given, NULL, &setup, error)) return NULL;
    json_t *world = json_object();
    for (const forage_setting *row = adaptio_game.settings; row->name; row++)
        if (!row->shapes_player && row->type != FORAGE_GENOME)
            json_object_set(world, row->name, json_object_get(setup.settings, row->name));
    json_object_set(world, "seed", json_object_get(setup.settings, "seed"));
    json_object_set(world, INPUTS_KEY, json_object_get(setup.settings, INPUTS_KEY));
    setup_close(&setup);
    return world;
}

static bool hold(const Context *given, const Field *field, json_t *world, forage_error *error) {
    Context context = {(const forage_game *const[]){&table_game, NULL}, given->team,
                       given->options};
    Setup setup;
    if (!setup_open(&context, world, NULL, &setup, error)) return false;
    setup_report_backend(&context, &setup);
    Standings standings;
    bool played = play_rounds(&context, &setup, field->entrants, field->count,
                              (size_t)json_integer_at(context.options, "games"), &standings, error);
    json_auto_t *shown = without_inputs(world);
    if (played && context_has(&context, "json")) print_standings_json(field, &standings, shown);
    else if (played) print_standings(field, &standings, shown);
    standings_free(&standings);
    setup_close(&setup);
    return played;
}

static bool tournament(const Invocation *invocation, forage_error *error) {
    const char *game = forage_settings_text(invocation->settings, "game");
    if (game && strcasecmp(game, adaptio_game.name) != 0)
        return bad_input(error, "tournaments are for adaptio, not %.60s", game);
    FieldReader reader = {&invocation->context};
    bool read = true;
    for (const char **argument = invocation->operands; read && *argument; argument++)
        read = read_argument(&reader, *argument, error);
    json_auto_t *world = read ? settle_world(invocation, reader.first_run, error) : NULL;
    bool held = world && hold(&invocation->context, &reader.field, world, error);
    setup_close(&reader.setup);
    json_decref(reader.first_run);
    field_free(&reader.field);
    return held;
}

const Command tournament_command = {.name = "tournament",
                                    .operands = "GENOME... [SETTINGS] [--games N] [--json]",
                                    .summary =
                                        "Seat AdaptIO players against each other, and rank them",
                                    .fewest_operands = 1,
                                    .most_operands = SIZE_MAX,
                                    .options = {options, compute_options},
                                    .settings = PLAYING_SETTINGS,
                                    .uses_ranks = true,
                                    .own_game = &table_game,
                                    .run = tournament};
