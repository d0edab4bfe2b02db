#include "sweep/grid.h"

#include "base/json.h"
#include "base/stop.h"
#include "search/search.h"
#include "setup/folder.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "store/lease.h"

#include <forage/toolkit.h>
#include <unistd.h>

void migrate_group(Games games, json_t *group) {
    json_t *settings = json_object_get(group, "settings");
    migrate_settings(games, settings);
    json_object_del(settings, "seed");
}

bool read_grid(const char *folder, json_t **grid, forage_error *error) {
    *grid = NULL;
    if (folder_kind(folder) != FOLDER_SWEEP) return true;
    AUTO_FREE char *path = formatted("%s/" SWEEP_FILE, folder);
    json_auto_t *stored = json_read_object(path, error);
    if (!stored) return false;
    json_t *groups = json_object_get(stored, "groups"), *group;
    bool sound = json_is_object(groups) && json_is_object(json_object_get(stored, "base"));
    const char *name;
    json_object_foreach (groups, name, group) {
        json_t *settings = json_object_get(group, "settings");
        sound = sound && json_is_object(settings) && json_is_array(json_object_get(group, "seeds"));
        if (sound) migrate_group(NULL, group);
    }
    if (!sound) return bad_input(error, "%s does not describe a sweep", path);
    migrate_settings(NULL, json_object_get(stored, "base"));
    *grid = json_incref(stored);
    return true;
}

static bool is_same_grid(const json_t *a, const json_t *b) { return a == b || json_equal(a, b); }

/* With `lease` NULL, only looks whether writing is still needed. */
static bool try_to_replace(const char *folder, const Lease *lease, const json_t *before,
                           const json_t *grid, bool *overtaken, forage_error *error) {
    json_auto_t *now = NULL;
    if (!read_grid(folder, &now, error)) return false;
    if (is_same_grid(now, grid)) return true;
    *overtaken = !is_same_grid(now, before);
    return *overtaken ||
           (lease && lease_check(lease, error) &&
            json_write(folder, SWEEP_FILE, grid, now ? REPLACE_EXISTING : KEEP_EXISTING, error));
}

/* Shards start together and want the same grid: one writes it, and the rest find it written. A
 * holder that died on another node is waited out. Other failures get a few tries, since a lease
 * that was given up a moment after it stood in the way looks like one. */
bool replace_grid(const char *folder, const json_t *before, const json_t *grid, bool *overtaken,
                  forage_error *error) {
    enum { NAP_MICROSECONDS = 50000, MOST_FAILURES = 20 };
    *overtaken = false;
    if (!claim_folder(folder, FOLDER_SWEEP, error)) return false;
    double deadline = clock_seconds() + 2 * LEASE_TIMEOUT_SECONDS;
    for (int failures = 0; !try_to_replace(folder, NULL, before, grid, overtaken, error);) {
        Lease *lease = lease_take(folder, error);
        bool done = lease && try_to_replace(folder, lease, before, grid, overtaken, error);
        lease_release(lease);
        if (done) return true;
        failures += lease || error->status == FORAGE_FAILED;
        if (failures == MOST_FAILURES || clock_seconds() > deadline || stop_exit_status())
            return false;
        usleep(NAP_MICROSECONDS);
    }
    return true;
}

json_t *grid_runs(const json_t *grid) {
    json_t *runs = json_array(), *group, *seed;
    const char *name;
    size_t i;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_array_foreach (json_object_get(group, "seeds"), i, seed)
            json_array_append_new(runs, json_pack("[sO]", name, seed));
    }
    return runs;
}

json_t *grid_group(const json_t *grid, const json_t *run) {
    return json_object_get(json_object_get(grid, "groups"),
                           json_string_value(json_array_get(run, 0)));
}

json_t *grid_run_settings(const json_t *grid, const json_t *run) {
    json_t *common = json_object_get(grid_group(grid, run), "settings");
    json_t *length = grid_note(grid, run, "lengths");
    json_t *settings = length ? with_length(common, length) : json_copy(common);
    json_t *inputs = json_object_get(json_object_get(grid, "base"), INPUTS_KEY);
    json_object_set(settings, "seed", json_array_get(run, 1));
    if (inputs) json_object_set(settings, INPUTS_KEY, inputs);
    return settings;
}

static char *seed_text(const json_t *run) {
    return formatted("%lld", json_integer_value(json_array_get(run, 1)));
}

char *grid_run_name(const json_t *run) {
    AUTO_FREE char *seed = seed_text(run);
    return formatted("%s_seed=%s", json_string_value(json_array_get(run, 0)), seed);
}

char *sweep_run_folder(const char *folder, const json_t *run) {
    AUTO_FREE char *name = grid_run_name(run);
    return formatted("%s/" SWEEP_RUNS_FOLDER "/%s", folder, name);
}

json_t *grid_note(const json_t *grid, const json_t *run, const char *kind) {
    AUTO_FREE char *seed = seed_text(run);
    return json_object_get(json_object_get(grid_group(grid, run), kind), seed);
}

void grid_set_note(json_t *grid, const json_t *run, const char *kind, json_t *value) {
    AUTO_FREE char *seed = seed_text(run);
    json_t *group = grid_group(grid, run);
    if (!json_object_get(group, kind)) json_object_set_new(group, kind, json_object());
    json_t *notes = json_object_get(group, kind);
    if (value) json_object_set(notes, seed, value);
    else json_object_del(notes, seed);
    if (!json_object_size(notes)) json_object_del(group, kind);
}

json_t *with_length(json_t *settings, const json_t *length) {
    json_t *changed = json_copy(settings);
    replace_length(changed, length);
    return changed;
}

char *identity_text(const json_t *settings) {
    json_auto_t *identity = run_identity(settings);
    char *text = json_dumps(identity, JSON_SORT_KEYS | JSON_COMPACT);
    if (!text) fatal("out of memory while writing JSON");
    return text;
}

double training_games_of(const json_t *settings) {
    double players = (double)json_integer_at(settings, "population") +
                     (double)search_players(settings) * (double)last_generation(settings);
    return players * (double)json_integer_at(settings, "games");
}
