#include "status/stopped.h"

#include "base/json.h"
#include "base/stop.h"
#include "setup/folder.h"

#include <forage/toolkit.h>

void stopped_note(const char *folder, const forage_error *error) {
    AUTO_FREE char *champion = formatted("%s/" CHAMPION_FILE, folder);
    if (path_exists(champion) || folder_kind(folder) != FOLDER_RUN || (!error && !stop_reason()))
        return;
    json_auto_t *note = json_pack("{ss so*}", "stopped_by", error ? "error" : stop_name(), "error",
                                  error ? json_label(error->message) : NULL);
    forage_error ignored;
    json_write(folder, STOPPED_FILE, note, REPLACE_UNSYNCED, &ignored);
}

void add_why_stopped(json_t *status, const char *folder) {
    json_auto_t *note = json_read_if_present(folder, STOPPED_FILE);
    json_object_set(status, "stopped_by", json_object_get(note, "stopped_by"));
    json_object_set(status, "error", json_object_get(note, "error"));
}
