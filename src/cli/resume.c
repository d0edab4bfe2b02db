#include "base/json.h"
#include "cli/results.h"
#include "setup/folder.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/workdir.h"
#include "status/status.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"generations", FORAGE_INTEGER, NULL, "a new last generation", 0, MAX_GENERATION},
    {"budget", FORAGE_INTEGER, NULL, "or a new number of training games in all", 1, 0x1p53 - 1},
    {"evolve-for", FORAGE_DURATION, NULL, "or a new time to evolve, over all turns", 1e-3, 1e9},
    {"final-games", FORAGE_INTEGER, NULL, "games that score the champion", 1, 1e9},
    {"timeout", FORAGE_DURATION, NULL, "a new time limit for a simulator's game", 1e-3, 1e9},
    {"retries", FORAGE_INTEGER, NULL, "a new number of times to play a failed game again", 0, 1000},
    {"order", FORAGE_TEXT, NULL, "auto, fixed or arrival, for a run that is still in fixed order"},
    {"cores-per-game", FORAGE_INTEGER, NULL, "a new number of cores for each game", 1, 1e6},
    {"gpus-per-game", FORAGE_INTEGER, NULL, "a new number of GPUs for each game", 1, 1e6},
    {"keep-cases", FORAGE_TEXT, NULL, "whose folders to keep from now on", .repeats = 4},
    {0}};

/* The checkpoints hold the settings too, and run_in_folder holds settings.json to them. */
static json_t *settings_of(const char *folder, forage_error *error) {
    if (!require_folder(folder, FOLDER_RUN, error)) return NULL;
    AUTO_FREE char *path = formatted("%s/" SETTINGS_FILE, folder);
    json_t *settings = json_read_object(path, error);
    migrate_settings(NULL, settings);
    if (settings) workdir_follow(folder, settings);
    if (settings || error->status == FORAGE_FAILED) return settings;
    if (path_exists(path)) {
        forage_error_set(error, error->status,
                         "%s; mend it, or remove it to use the checkpoint's copy", error->message);
        return NULL;
    }
    json_auto_t *status = run_status(folder, error);
    return json_incref(json_object_get(status, "settings"));
}

static bool resume(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    json_auto_t *settings = settings_of(folder, error);
    if (!settings) return false;
    const json_t *given = invocation->context.options;
    replace_length(settings, given);
    static const char *const replaced[] = {"final-games",    "timeout",       "retries",   "order",
                                           "cores-per-game", "gpus-per-game", "keep-cases"};
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        json_object_set(settings, replaced[i], json_object_get(given, replaced[i]));
    return run_and_report(invocation, folder, settings, error);
}

const Command resume_command = {.name = "resume",
                                .operands = "DIR [--generations N | --evolve-for TIME]",
                                .summary = "Continue a run from its last checkpoint",
                                .fewest_operands = 1,
                                .most_operands = 1,
                                .options = {options, compute_options, running_options},
                                .saves_on_signal = true,
                                .uses_ranks = true,
                                .run = resume};
