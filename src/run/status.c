#include "run/status.h"

#include "base/json.h"
#include "run/folder.h"
#include "run/settings.h"
#include "store/lease.h"

#include <forage/toolkit.h>

json_t *current_champion(const Archive *archive) {
    json_auto_t *champion = json_read_if_present(archive->folder, CHAMPION_FILE);
    bool current = json_object_get(champion, "genome") &&
                   json_integer_at(champion, "generation") == archive->newest.last_generation;
    return current ? json_incref(champion) : NULL;
}

/* The checkpoint says what was run; settings.json may know of a new length. */
static json_t *stored_settings(const Archive *archive) {
    json_auto_t *file = json_read_if_present(archive->folder, SETTINGS_FILE);
    json_t *sealed = archive->newest.settings;
    forage_error ignored;
    return json_incref(!sealed || (file && check_same_run("", sealed, file, &ignored)) ? file
                                                                                       : sealed);
}

static json_t *describe(const Archive *archive, json_t *settings, bool running) {
    json_t *progress = archive->newest.progress;
    json_auto_t *champion = current_champion(archive);
    json_t *status = json_pack(
        "{ss sI sI sO sI sO? sI sO* sO* sO* sO* sI}", "state",
        champion  ? "finished"
        : running ? "running"
                  : "stopped",
        "generation", (json_int_t)archive->newest.last_generation, "last_generation",
        (json_int_t)last_generation(settings), "settings", settings, "training_games",
        json_integer_at(progress, "training_games"), "best",
        champion ? champion : json_object_get(progress, "leader"), "invalid_genomes",
        json_integer_at(progress, "invalid_genomes"), "genes", json_object_get(progress, "genes"),
        "seconds", json_object_get(progress, "seconds"), "spread_seconds",
        json_object_get(progress, "spread_seconds"), "origin", archive->newest.origin, "disk_bytes",
        (json_int_t)archive->bytes);
    json_t *live = running ? json_read_if_present(archive->folder, LIVE_FILE) : NULL;
    if (live) json_object_set_new(status, "live", live);
    return status;
}

json_t *archive_status(const Archive *archive, forage_error *error) {
    json_auto_t *settings = stored_settings(archive);
    if (settings) return describe(archive, settings, lease_is_held(archive->folder));
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "%s has neither a readable " SETTINGS_FILE " nor a sound checkpoint",
                     archive->folder);
    return NULL;
}

json_t *run_status(const char *folder, forage_error *error) {
    if (!require_folder(folder, FOLDER_RUN, error)) return NULL;
    Archive archive;
    json_t *status = archive_open(folder, ARCHIVE_READ, &archive, error)
                         ? archive_status(&archive, error)
                         : NULL;
    archive_close(&archive);
    return status;
}

bool status_is(const json_t *status, const char *state) {
    return forage_settings_is(status, "state", state);
}

bool status_completes(const json_t *status, const json_t *settings) {
    json_int_t generation = json_integer_at(status, "generation");
    bool stopped_early = generation < json_integer_at(status, "last_generation");
    return status_is(status, "finished") &&
           (stopped_early || generation >= last_generation(settings));
}
