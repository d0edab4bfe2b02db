#include "view/subject.h"

#include "base/json.h"
#include "resolve/resolve.h"
#include "run/version.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"
#include "sweep/sweep.h"
#include "view/players.h"
#include "view/run_data.h"
#include "view/sweep_data.h"

#include <forage/toolkit.h>
#include <string.h>

/* For a sweep, those of its first combination. */
static json_t *folder_settings(const Subject *subject, forage_error *error) {
    json_auto_t *source = NULL;
    if (!subject->is_sweep) source = run_status(subject->folder, error);
    else if (!read_grid(subject->folder, &source, error)) return NULL;
    return json_incref(json_object_get(source, subject->is_sweep ? "base" : "settings"));
}

static bool open_folder(const Context *context, Subject *subject, forage_error *error) {
    json_auto_t *stored = folder_settings(subject, error);
    if (!stored) return false;
    json_auto_t *identity = json_pack("[ob]", run_identity(stored), subject->is_sweep);
    subject->identity = json_hash(identity);
    const char *game = json_text_at(stored, "game");
    if (find_game(context->games, game)) {
        setup_open(context, stored, NULL, &subject->setup, &subject->why_no_world);
        return true;
    }
    forage_error_set(&subject->why_no_world, FORAGE_BAD_INPUT, "%s does not have the game %s",
                     basename(subject->program), game);
    free(subject->program);
    subject->program = formatted("%s", game);
    return true;
}

bool subject_open(const Context *context, const char *folder, json_t *settings, const char *program,
                  Subject *subject, forage_error *error) {
    *subject = (Subject){folder ? formatted("%s", folder) : NULL, formatted("%s", program),
                         folder && folder_kind(folder) == FOLDER_SWEEP};
    bool opened = folder ? open_folder(context, subject, error)
                         : setup_open(context, settings, NULL, &subject->setup, error);
    if (!opened) subject_close(subject);
    return opened;
}

void subject_close(Subject *subject) {
    setup_close(&subject->setup);
    free(subject->folder);
    free(subject->program);
}

static bool add_folder(const Subject *subject, json_t *data, forage_error *error) {
    json_t *part = (subject->is_sweep ? read_sweep_data : read_run_data)(subject->folder,
                                                                         subject->program, error);
    json_object_set_new(data, "folder", json_label(subject->folder));
    return json_object_set_new(data, subject->is_sweep ? "sweep" : "run", part) == 0;
}

json_t *subject_data(const Subject *subject, forage_error *error) {
    json_auto_t *data =
        json_pack("{ss sI}", "version", forage_version, "identity", (json_int_t)subject->identity);
    if (subject->folder && !add_folder(subject, data, error)) return NULL;
    const Setup *setup = &subject->setup;
    if (!setup->game) {
        json_object_set_new(data, "why_no_world", json_label(subject->why_no_world.message));
        return json_incref(data);
    }
    json_object_set_new(data, "world", describe_world(setup));
    json_t *players = json_object_get(json_object_get(data, "run"), "players");
    for (const char *const *name = setup->game->baselines; players && name && *name; name++)
        json_array_append_new(players, describe_built_in(setup, *name));
    return json_incref(data);
}
