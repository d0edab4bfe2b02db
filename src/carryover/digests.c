#include "carryover/digests.h"

#include "base/json.h"
#include "base/slots.h"
#include "resolve/resolve.h"
#include "setup/folder.h"
#include "store/record.h"

#include <dirent.h>
#include <forage/toolkit.h>
#include <pthread.h>

static json_t *digests_of(const Setup *setup, bool only_certain) {
    const Slots *slots = setup->game->slots;
    return slots && slots->digests ? slots->digests(&setup->world, only_certain) : NULL;
}

static bool look_for_result(void *found, const Evaluation *row) {
    return !(*(bool *)found = row->result.status == CALL_OK || row->result.status == CALL_INVALID);
}

static bool has_results(const Archive *archive) {
    bool found = archive->count;
    forage_error ignored;
    if (!found) record_visit(archive, 0, look_for_result, &found, &ignored);
    return found;
}

static bool sweep_has_results(const char *folder) {
    AUTO_FREE char *runs = formatted("%s/" SWEEP_RUNS_FOLDER, folder);
    DIR *listing = opendir(runs);
    bool has = false;
    for (const struct dirent *entry; listing && !has && (entry = readdir(listing));) {
        AUTO_FREE char *run = formatted("%s/%s", runs, entry->d_name);
        Archive archive = {0};
        forage_error ignored;
        has = folder_kind(run) == FOLDER_RUN &&
              archive_open(run, ARCHIVE_READ, &archive, &ignored) && has_results(&archive);
        archive_close(&archive);
    }
    if (listing) closedir(listing);
    return has;
}

/* The folder of the sweep that this run is being played for, or NULL. */
static char *sweep_of(const Context *context, const char *folder) {
    AUTO_FREE char *above = formatted("%s/../..", folder);
    return context_has(context, SWEEPING) ? realpath(above, NULL) : NULL;
}

static bool compare(json_t *now, const char *folder, forage_error *error) {
    json_auto_t *stored = NULL;
    if (!json_read_optional(folder, DIGESTS_FILE, &stored, error)) return false;
    const char *name;
    json_t *digest;
    json_object_foreach (now, name, digest)
        if (json_object_get(stored, name) && !json_equal(digest, json_object_get(stored, name)))
            return bad_input(error,
                             "%s: %.100s has changed since games were played; " AFTER_A_CHANGE,
                             folder, name);
    return true;
}

/* `overrule` lets a digest take the place of another. A sweep's threads share one file. */
static bool store(const Setup *setup, const char *folder, bool overrule, forage_error *error) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    json_auto_t *all = digests_of(setup, false), *certain = digests_of(setup, true);
    pthread_mutex_lock(&mutex);
    json_auto_t *stored = json_read_if_present(folder, DIGESTS_FILE);
    json_auto_t *merged = stored ? json_copy(stored) : json_object();
    if (overrule) json_object_update_existing(merged, all);
    json_object_update_missing(merged, certain);
    bool is_stored = !all || json_equal(merged, stored) ||
                     json_write(folder, DIGESTS_FILE, merged, REPLACE_EXISTING, error);
    pthread_mutex_unlock(&mutex);
    return is_stored;
}

bool digests_check(const Context *context, const Setup *setup, const Archive *archive,
                   forage_error *error) {
    const char *folder = archive->folder;
    json_auto_t *now = digests_of(setup, false);
    if (!now) return true;
    AUTO_FREE char *sweep = sweep_of(context, folder);
    if (sweep && !(compare(now, sweep, error) && store(setup, sweep, false, error))) return false;
    if (!has_results(archive)) return store(setup, folder, true, error);
    return context_has(context, "allow-algorithm-change") || compare(now, folder, error);
}

bool digests_differ(const Setup *setup, const char *folder) {
    json_auto_t *now = digests_of(setup, false);
    forage_error ignored;
    return now && !compare(now, folder, &ignored);
}

void digests_keep(const Context *context, const Setup *setup, const char *folder) {
    forage_error error;
    AUTO_FREE char *sweep = sweep_of(context, folder);
    if (!store(setup, folder, true, &error) || (sweep && !store(setup, sweep, false, &error)))
        notice("%s", error.message);
}

bool digests_check_sweep(const Context *context, json_t *settings, const char *folder,
                         forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" DIGESTS_FILE, folder);
    if (!path_exists(path)) return true;
    if (context_has(context, "allow-algorithm-change") || !sweep_has_results(folder)) {
        remove_from_folder(folder, DIGESTS_FILE);
        return true;
    }
    Setup setup;
    forage_error ignored; /* the run itself will report it */
    if (!setup_open(context, settings, NULL, &setup, &ignored)) return true;
    json_auto_t *now = digests_of(&setup, false);
    setup_close(&setup);
    return compare(now, folder, error);
}
