#include "run/score.h"
#include "base/backend.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/stop.h"
#include "base/text.h"
#include "cli/results.h"
#include "run/crew.h"
#include "run/folder.h"

#include <forage/toolkit.h>
#include <string.h>

enum { TIMES_TRAINING_GAMES = 1000, MOST_DEFAULT_GAMES = 100000, LONGEST_LABEL = 40 };

static const forage_setting options[] = {
    {"games", FORAGE_INTEGER, NULL,
     "games to play; by default 1000 times the game's in training, up to 100000", 1, 1e9},
    {"json", FORAGE_SWITCH, NULL, "print one JSON object a line"},
    {0}};

typedef struct {
    const char *argument;
    Setup setup;
    Contestant player;
} Entrant;

static char *label_of(const char *argument) {
    bool cut = strlen(argument) > LONGEST_LABEL && !path_exists(argument);
    char *label =
        cut ? formatted("%.*s...", LONGEST_LABEL - 3, argument) : formatted("%s", argument);
    make_printable(label);
    return label;
}

static void print_result(const Context *context, const Entrant *entrant, const Score *score,
                         double seconds, size_t label_width) {
    json_auto_t *result = score_json(entrant->setup.game, score);
    if (context_has(context, "json")) {
        json_auto_t *line = json_pack("{so}", "genome", json_label(entrant->argument));
        json_object_update(line, result);
        json_object_set_new(line, "backend",
                            json_string(backend_names[entrant->setup.world.backend]));
        json_object_set_new(line, "seconds", json_real(seconds));
        print_json_line(line);
    } else {
        AUTO_FREE char *label = label_of(entrant->argument);
        print_score(label, (int)label_width, result);
    }
    fflush(stdout);
}

static bool score_entrant(const Context *context, const Entrant *entrant, size_t label_width,
                          forage_error *error) {
    const Setup *setup = &entrant->setup;
    size_t games = (size_t)forage_settings_integer(context->options, "games");
    if (!games) games = min_size(TIMES_TRAINING_GAMES * setup->games, MOST_DEFAULT_GAMES);
    setup_report_backend(context, setup);
    Evaluator *evaluator = crew_open(context, setup, error);
    if (!evaluator) return false;
    Score score = {0};
    double start = clock_seconds();
    bool played = score_add_games(evaluator, &entrant->player,
                                  stream_for(setup->seed, STREAM_SCORE, 0), games, &score);
    if (played) print_result(context, entrant, &score, clock_seconds() - start, label_width);
    evaluator_close(evaluator);
    return played || failure(error, "stopped before the games were over");
}

/* All are read before any plays. Those that are not runs play under the first run's settings. */
static bool score_all(const Invocation *invocation, forage_error *error) {
    const char *const *first_run = invocation->operands;
    while (*first_run && folder_kind(*first_run) != FOLDER_RUN) first_run++;
    AUTO_FREE Entrant *entrants = allocate(invocation->operand_count, sizeof *entrants);
    size_t count = 0, label_width = 0;
    for (; count < invocation->operand_count; count++) {
        Entrant *entrant = &entrants[count];
        entrant->argument = invocation->operands[count];
        if (!contestant_open(&invocation->context, invocation->settings, entrant->argument,
                             *first_run, &entrant->setup, &entrant->player, error))
            break;
        AUTO_FREE char *label = label_of(entrant->argument);
        label_width = max_size(label_width, strlen(label));
    }
    bool done = count == invocation->operand_count;
    for (size_t i = 0; i < count; i++) {
        done = done && score_entrant(&invocation->context, &entrants[i], label_width, error);
        free(entrants[i].player.genome);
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
