#include "resolve/inherit.h"

#include "base/json.h"
#include "resolve/sources.h"
#include "setup/place.h"
#include "setup/settings.h"
#include "setup/workdir.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <string.h>
#include <strings.h>

static bool is_inherited(const char *name, bool search_too) {
    static const char *const always[] = {"game",       "population", "objective",
                                         "constraint", "equality",   NULL};
    if (name_index(always, name) >= 0) return true;
    if (!strcmp(name, "preset") || !strcmp(name, "games") || is_search_setting(name))
        return search_too;
    return strcmp(name, INPUTS_KEY) != 0 && !setting_find(general_settings, name);
}

/* A simulator that is given takes the place of the source's, in whichever way either is run. */
static const char *const ways_to_simulate[] = {"python", "command", "worker", NULL};

static bool names_a_simulator(const json_t *settings) {
    const char *const *way = ways_to_simulate;
    while (*way && !json_object_get(settings, *way)) way++;
    return *way != NULL;
}

void inherit_settings(json_t *settings, json_t *base, bool search_too) {
    const char *game = forage_settings_text(settings, "game"), *name;
    if (game && strcasecmp(game, json_text_at(base, "game")) != 0) return;
    bool has_own_place = asks_for_folders(settings) || json_object_get(settings, "command");
    json_t *inputs = json_object(), *value;
    json_object_update(inputs, json_object_get(settings, INPUTS_KEY));
    bool has_simulator = names_a_simulator(settings);
    static const char *const ways_to_aim[] = {"objective", "residuals", NULL};
    bool has_own_aim =
        json_object_get(settings, "objective") || json_object_get(settings, "residuals");
    json_object_foreach (base, name, value) {
        if (!strcmp(name, IN_PLACE_KEY) && has_own_place) continue;
        if (has_own_aim && name_index(ways_to_aim, name) >= 0) continue;
        if (json_object_get(settings, name) || !is_inherited(name, search_too) ||
            (has_simulator && name_index(ways_to_simulate, name) >= 0))
            continue;
        json_object_set(settings, name, value);
        for (size_t i = 0; i < forage_settings_count(base, name); i++) {
            forage_input input = forage_settings_input(base, name, i);
            if (input.content) json_object_set(inputs, input.name, input_of(base, input.name));
        }
    }
    json_object_set_new(settings, INPUTS_KEY, inputs);
}

/* A preset or another search that is asked for should not be overridden by the source's. */
static bool keeps_search(json_t *settings, const json_t *source) {
    const Search *search = search_of(source);
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        bool own =
            setting_find(search_settings, name) || (search && setting_find(search->settings, name));
        if (is_search_setting(name) && !own) return false;
    }
    return !json_object_get(settings, "preset") && !json_object_get(settings, "objective") &&
           (!json_object_get(settings, "search") || search_of(settings) == search);
}

bool inherit_from_source(json_t *settings, json_t *stored, bool may_keep_search,
                         forage_error *error) {
    bool branches = forage_settings_text(settings, "branch-from") != NULL;
    bool reuses = json_object_get(settings, REUSE_KEY) && !names_a_simulator(settings);
    const char *setting = branches ? "branch-from" : reuses ? REUSE_KEY : "start-from";
    const char *source = forage_settings_text(settings, setting);
    if (!source) return true;
    AUTO_FREE char *key = input_key(setting, source);
    if (input_of(settings, key)) return true;
    int64_t generation;
    AUTO_FREE char *folder = run_reference(source, &generation);
    if (!folder && input_of(stored, key) && !path_exists(source)) {
        inherit_settings(settings, stored,
                         branches && may_keep_search && keeps_search(settings, stored));
    } else if (branches || folder) {
        json_auto_t *status = run_status(folder ? folder : source, error);
        if (!status) return false;
        json_t *base = json_object_get(status, "settings");
        json_auto_t *wanted = json_copy(base);
        bool same_search = may_keep_search && keeps_search(settings, base);
        if (branches && !same_search && !json_object_get(settings, "preset")) {
            /* A population suits a search, and a number of games suits the game. */
            json_object_del(wanted, "population");
            forage_suggest(settings, "games", forage_settings_real(base, "games"));
        }
        if (reuses && !branches) {
            json_object_del(wanted, "population");
            workdir_prefer(".", wanted);
        }
        inherit_settings(settings, wanted, branches && same_search);
    }
    return true;
}
