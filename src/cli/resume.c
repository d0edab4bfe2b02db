#include "base/json.h"
#include "cli/results.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"generations", FORAGE_INTEGER, NULL, "a new last generation", 0, MAX_GENERATION}, {0}};

/* The checkpoints hold the settings too, and run_in_folder holds settings.json to them. */
static json_t *settings_of(const char *folder, forage_error *error) {
    if (!require_folder(folder, FOLDER_RUN, error)) return NULL;
    AUTO_FREE char *path = formatted("%s/" SETTINGS_FILE, folder);
    json_t *settings = json_read_object(path, error);
    if (settings) return settings;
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
    json_t *generations = json_object_get(invocation->context.options, "generations");
    if (generations) {
        json_object_del(settings, "budget");
        json_object_set(settings, "generations", generations);
    }
    return run_and_report(invocation, folder, settings, error);
}

const Command resume_command = {.name = "resume",
                                .operands = "DIR [--generations N]",
                                .summary = "Continue a run from its last checkpoint",
                                .fewest_operands = 1,
                                .most_operands = 1,
                                .options = {options, compute_options, running_options},
                                .saves_on_signal = true,
                                .uses_ranks = true,
                                .run = resume};
