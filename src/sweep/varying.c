#include "sweep/varying.h"

#include "base/json.h"
#include "search/search.h"
#include "setup/settings.h"
#include "setup/workdir.h"
#include "sweep/expansion.h"

#include <forage/toolkit.h>
#include <string.h>

static json_t *settings_at(const json_t *groups, size_t index) {
    return json_object_get(json_array_get(groups, index), "settings");
}

/* Every name gives the population and the mutation rate, chosen or not. */
json_t *chosen_settings(const json_t *grid) {
    json_t *chosen = json_object(), *group, *value;
    if (json_object_update(chosen, json_object_get(grid, "chosen")) == 0) return chosen;
    const char *name, *setting;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_object_foreach (json_object_get(group, "settings"), setting, value) {
            if (name_gives(name, setting)) json_object_set_new(chosen, setting, json_true());
        }
    }
    json_object_del(chosen, "population");
    json_object_del(chosen, "mutation-rate");
    return chosen;
}

bool shapes_world(const char *name, const json_t *player_settings) {
    static const char *const general[] = {"game", "objective", "constraint", "equality", NULL};
    return name_index(general, name) >= 0 ||
           (!setting_find(general_settings, name) && !is_search_setting(name) &&
            !json_object_get(player_settings, name) && strcmp(name, INPUTS_KEY) != 0 &&
            strcmp(name, WORKDIR_KEY) != 0);
}

/* Each setting that some group has, with one of its values. */
static json_t *all_settings(const json_t *groups) {
    json_t *all = json_object();
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_object_update_missing(all, settings_at(groups, i));
    return all;
}

static bool differs(const json_t *groups, const char *name, const json_t *example,
                    bool absence_counts) {
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *value = json_object_get(settings_at(groups, i), name);
        if (value ? !json_equal(value, example) : absence_counts) return true;
    }
    return false;
}

json_t *shared_settings(const json_t *groups) {
    json_auto_t *all = all_settings(groups);
    json_t *shared = json_object(), *value;
    const char *name;
    json_object_foreach (all, name, value) {
        if (!differs(groups, name, value, true)) json_object_set(shared, name, value);
    }
    return shared;
}

/* How many distinct groups there are, judged by those settings alone. */
static size_t count_kinds(const json_t *groups, json_t *names) {
    json_auto_t *kinds = json_object();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_auto_t *values = json_copy(names);
        json_object_update_existing(values, settings_at(groups, i));
        AUTO_FREE char *key = json_dumps(values, JSON_COMPACT);
        json_object_set_new(kinds, key, json_true());
    }
    return json_object_size(kinds);
}

/* Which settings to name first. Causes come before their consequences: those that the user chose,
 * then the game's, then the search's (whose defaults depend on the game's), and last the length. */
static int precedence(const char *name, const json_t *chosen) {
    return json_object_get(chosen, name) ? 0
           : is_length_setting(name)     ? 3
           : is_search_setting(name)     ? 2
                                         : 1;
}

json_t *varying_settings(const json_t *groups, const json_t *chosen) {
    enum { PRECEDENCES = 4 };
    json_auto_t *all = all_settings(groups), *names = json_object();
    json_object_del(all, WORKDIR_KEY);
    const char *name;
    json_t *value, *varying = json_array();
    json_object_foreach (all, name, value) {
        if (json_object_get(chosen, name) && differs(groups, name, value, false))
            json_object_set_new(names, name, json_null());
    }
    size_t kinds = count_kinds(groups, names);
    for (int turn = 0; turn < PRECEDENCES; turn++) {
        json_object_foreach (all, name, value) {
            if (kinds == json_array_size(groups) || precedence(name, chosen) != turn ||
                json_object_get(names, name) || !differs(groups, name, value, true))
                continue;
            json_object_set_new(names, name, json_null());
            size_t finer = count_kinds(groups, names);
            if (finer == kinds) json_object_del(names, name);
            kinds = finer;
        }
    }
    json_object_foreach (all, name, value) {
        if (json_object_get(names, name)) json_array_append_new(varying, json_string(name));
    }
    return varying;
}
