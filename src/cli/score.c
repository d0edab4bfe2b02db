#include "assess/score.h"
#include "base/backend.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/stop.h"
#include "base/text.h"
#include "cli/results.h"
#include "keep/score_cases.h"
#include "resolve/entrants.h"
#include "resolve/sources.h"
#include "run/probe.h"
#include "setup/folder.h"
#include "setup/place.h"
#include "setup/settings.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum {
    TIMES_TRAINING_GAMES = 1000,
    MOST_DEFAULT_GAMES = 100000,
    DEFAULT_COSTLY_GAMES = 16,
    LONGEST_LABEL = 40
};

static const forage_setting options[] = {
    {"games", FORAGE_INTEGER, NULL,
     "games to play; by default 1000 times the game's in training, up to 100000, or 16 if costly",
     1, 1e9},
    {"json", FORAGE_SWITCH, NULL, "print one JSON object a line"},
    {0}};

typedef struct {
    Setup setup;
    Contestants all;
    char *keeps_in; /* the folder for its games' folders, or NULL */
    json_t *world;  /* its settings that differ from another entrant's and bear on the score */
} ScoredFile;

static char *label_of(const char *argument) {
    int64_t number;
    AUTO_FREE char *path = split_number(argument, &number);
    bool cut = strlen(argument) > LONGEST_LABEL && !path_exists(path);
    char *label =
        cut ? formatted("%.*s...", LONGEST_LABEL - 3, argument) : formatted("%s", argument);
    make_printable(label);
    return label;
}

static char *world_text(json_t *world) {
    char *text = formatted("%s", "");
    const char *name;
    json_t *value;
    json_object_foreach (world, name, value) {
        AUTO_FREE char *typed = setting_text(value);
        append(&text, "%s%s %.60s", *text ? ", " : "  in ", name, typed);
    }
    make_printable(text);
    return text;
}

static void print_result(const Context *context, const ScoredFile *entrant, const char *name,
                         const Score *score, double seconds, size_t label_width) {
    json_auto_t *result = score_json(&entrant->setup, score);
    if (context_has(context, "json")) {
        json_auto_t *line = json_pack("{so}", "genome", json_label(name));
        json_object_update(line, result);
        json_object_set_new(line, "backend",
                            json_string(backend_names[setup_backend(&entrant->setup)]));
        json_object_set_new(line, "seconds", json_real(seconds));
        if (json_object_size(entrant->world)) json_object_set(line, "world", entrant->world);
        print_json_line(line);
    } else {
        AUTO_FREE char *label = label_of(name);
        AUTO_FREE char *world = world_text(entrant->world);
        print_score(label, (int)label_width, result, world);
    }
    fflush(stdout);
}

static bool score_entrant(const Context *context, ScoredFile *entrant, size_t label_width,
                          forage_error *error) {
    Setup *setup = &entrant->setup;
    size_t games = (size_t)forage_settings_integer(context->options, "games");
    if (!games)
        games = setup->world.costly
                    ? max_size(DEFAULT_COSTLY_GAMES, setup->games)
                    : min_size(TIMES_TRAINING_GAMES * setup->games, MOST_DEFAULT_GAMES);
    setup_report_backend(context, setup);
    const Contestant *first = entrant->all.players;
    Workload workload = {
        {first->genome, 1, first->bot, .game_count = games}, (double)entrant->all.count, INFINITY};
    Evaluator *evaluator = order_quickest(context, setup, &workload, error);
    if (!evaluator) return false;
    ScoreCases kept = {0};
    if (entrant->keeps_in) score_cases_open(&kept, entrant->keeps_in, setup, evaluator);
    bool played = true;
    for (size_t i = 0; i < entrant->all.count && played; i++) {
        Score score = {.is_champions = true};
        double start = clock_seconds();
        played = score_add_games(evaluator, setup, &entrant->all.players[i],
                                 stream_for(setup->seed, STREAM_SCORE, 0), games, &score);
        if (played)
            print_result(context, entrant, entrant->all.names[i], &score, clock_seconds() - start,
                         label_width);
        evaluator_forget(evaluator);
    }
    played = played || (evaluator_check(evaluator, error) &&
                        failure(error, "stopped before the games were over"));
    cases_close(kept.cases);
    kept.cases = NULL;
    evaluator_close(evaluator);
    return played;
}

static bool names_a_run(const char *argument) {
    int64_t generation;
    AUTO_FREE char *folder = run_reference(argument, &generation);
    return folder && folder_kind(folder) == FOLDER_RUN;
}

/* Only on request, whatever the run's own settings say. */
static char *folder_for_cases(const Invocation *invocation, const char *argument) {
    int64_t generation;
    if (!json_object_get(invocation->settings, KEEP_CASES_KEY)) return NULL;
    return names_a_run(argument) ? run_reference(argument, &generation) : formatted(".");
}

/* Returns whether any two play in different worlds. */
static bool tell_worlds_apart(ScoredFile *entrants, size_t count) {
    json_auto_t *first = world_identity(entrants->setup.game, entrants->setup.settings);
    json_auto_t *differing = json_object();
    const char *name;
    json_t *value;
    for (size_t i = 1; i < count; i++) {
        json_auto_t *own = world_identity(entrants[i].setup.game, entrants[i].setup.settings);
        bool same_game = entrants[i].setup.game == entrants->setup.game;
        json_auto_t *either = same_game ? json_copy(own) : json_pack("{sn}", "game");
        if (same_game) json_object_update(either, first);
        json_object_foreach (either, name, value)
            if (!json_equal(json_object_get(own, name), json_object_get(first, name)))
                json_object_set(differing, name, value);
    }
    for (size_t i = 0; i < count; i++) {
        entrants[i].world = json_object();
        json_object_foreach (differing, name, value)
            json_object_set(entrants[i].world, name,
                            json_object_get(entrants[i].setup.settings, name));
    }
    return json_object_size(differing) > 0;
}

/* All are read before any plays. Those that are not runs play under the first run's settings. */
static bool score_all(const Invocation *invocation, forage_error *error) {
    const char *const *first_run = invocation->operands;
    while (*first_run && !names_a_run(*first_run)) first_run++;
    AUTO_FREE ScoredFile *entrants = allocate(invocation->operand_count, sizeof *entrants);
    size_t count = 0, label_width = 0;
    for (; count < invocation->operand_count; count++) {
        ScoredFile *entrant = &entrants[count];
        if (!contestants_open(&invocation->context, invocation->settings,
                              invocation->operands[count], *first_run, &entrant->setup,
                              &entrant->all, error))
            break;
        entrant->keeps_in = folder_for_cases(invocation, invocation->operands[count]);
        AUTO_FREE char *label = label_of(entrant->all.names[entrant->all.count - 1]);
        label_width = max_size(label_width, strlen(label));
    }
    bool done = count == invocation->operand_count;
    if (done && tell_worlds_apart(entrants, count))
        notice("these play in different worlds, so their scores are not comparable; give the "
               "settings that differ to compare them in one");
    for (size_t i = 0; i < count; i++) {
        done = done && score_entrant(&invocation->context, &entrants[i], label_width, error);
        free(entrants[i].keeps_in);
        json_decref(entrants[i].world);
        contestants_free(&entrants[i].all);
        setup_close(&entrants[i].setup);
    }
    return done;
}

const Command score_command = {.name = "score",
                               .operands = "GENOME... [SETTINGS] [--games N] [--json]",
                               .summary = "Measure genomes or bots on fresh games",
                               .fewest_operands = 1,
                               .most_operands = SIZE_MAX,
                               .options = {options, compute_options},
                               .settings = PLAYING_SETTINGS,
                               .uses_ranks = true,
                               .run = score_all};
