#include "sweep/grid.h"

#include "base/json.h"
#include "genome/genome.h"
#include "run/settings.h"
#include "run/setup.h"

#include <forage/toolkit.h>
#include <string.h>

enum { LONGEST_GROUP_NAME = 180 };

static bool splits_at_commas(Games games, const char *name) {
    for (; *games; games++) {
        const forage_setting *setting = find_game_setting(*games, name);
        if (setting)
            return !setting->repeats &&
                   (setting->type == FORAGE_INTEGER || setting->type == FORAGE_REAL ||
                    setting->type == FORAGE_CHOICE);
    }
    return false;
}

static json_t *items_of(json_t *value) {
    if (json_is_array(value)) return json_incref(value);
    if (!json_is_string(value)) return json_pack("[O]", value);
    json_t *items = json_array();
    AUTO_FREE char *copy = formatted("%s", json_string_value(value));
    for (char *rest = copy; rest;)
        json_array_append_new(items, json_string_nocheck(strsep(&rest, ",")));
    return items;
}

/* {setting: [values]} for each setting that could be a list. */
static json_t *axes_of(Games games, json_t *given) {
    json_t *axes = json_object(), *value;
    const char *name;
    json_object_foreach (given, name, value) {
        if (splits_at_commas(games, name)) json_object_set_new(axes, name, items_of(value));
    }
    return axes;
}

static json_t *combination(json_t *given, json_t *axes, size_t number) {
    json_t *settings = json_copy(given), *items;
    const char *name;
    json_object_foreach (axes, name, items) {
        json_object_set(settings, name, json_array_get(items, number % json_array_size(items)));
        number /= json_array_size(items);
    }
    return settings;
}

static json_t *resolve(const Context *context, json_t *given, json_t *stored, size_t *bytes,
                       forage_error *error) {
    Setup setup;
    if (!setup_open(context, given, stored, &setup, error)) return NULL;
    json_t *settings = json_incref(setup.settings);
    *bytes = genome_bytes(&setup.problem.shape);
    setup_close(&setup);
    return settings;
}

typedef struct {
    const Context *context;
    json_t *given, *axes;
    json_t *stored_base;
    json_t *defaults; /* by game and preset */
    json_t *grid;
    json_t *seen; /* the runs' names */
    int64_t repeats;
} Expansion;

/* What the game and preset give alone; NULL for a game that needs more to open. */
static const json_t *defaults_for(const Expansion *expansion, const json_t *settings) {
    const char *game = json_text_at(settings, "game"), *preset = json_text_at(settings, "preset");
    AUTO_FREE char *key = formatted("%s %s", game, preset);
    if (!json_object_get(expansion->defaults, key)) {
        json_auto_t *bare = json_pack("{ss ss}", "game", game, "preset", preset);
        forage_error ignored;
        size_t bytes;
        json_object_set_new(expansion->defaults, key,
                            resolve(expansion->context, bare, NULL, &bytes, &ignored));
    }
    return json_object_get(expansion->defaults, key);
}

/* A name must not depend on which lists this command has, or a wider sweep would repeat runs. */
static bool belongs_in_name(const Expansion *expansion, const json_t *settings, const char *name) {
    if (!strcmp(name, "population") || !strcmp(name, "mutation-rate")) return true;
    if (!strcmp(name, "game"))
        return !forage_settings_is(settings, name, expansion->context->games[0]->name);
    if (!strcmp(name, "preset")) return !forage_settings_is(settings, name, "default");
    if (is_length_setting(name)) return json_array_size(json_object_get(expansion->axes, name)) > 1;
    return json_object_get(expansion->given, name) &&
           !json_equal(json_object_get(settings, name),
                       json_object_get(defaults_for(expansion, settings), name));
}

/* Paths and other free text appear as a digest. */
static char *group_name(const Expansion *expansion, json_t *settings) {
    char *group = NULL;
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        if (!belongs_in_name(expansion, settings, name)) continue;
        AUTO_FREE char *text = setting_text(value);
        size_t length = strlen(text);
        append(&group, "%s%s=", group ? "_" : "", name);
        if (length <= 24 && strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.+-") == length)
            append(&group, "%s", text);
        else append(&group, "%08x", json_hash(value));
    }
    if (!group || strlen(group) <= LONGEST_GROUP_NAME) return group;
    json_auto_t *whole = json_string(group);
    group[LONGEST_GROUP_NAME] = '\0';
    append(&group, "~%08x", json_hash(whole));
    return group;
}

static bool add_combination(const Expansion *expansion, size_t number, forage_error *error) {
    json_auto_t *given = combination(expansion->given, expansion->axes, number);
    json_t *base = json_object_get(expansion->grid, "base");
    size_t bytes;
    json_auto_t *resolved =
        resolve(expansion->context, given, base ? base : expansion->stored_base, &bytes, error);
    if (!resolved) return false;
    if (!base) json_object_set(expansion->grid, "base", resolved);
    json_int_t seed = json_integer_at(resolved, "seed");
    json_auto_t *last_seed = json_integer(seed + expansion->repeats - 1);
    json_auto_t *checked = setting_check(setting_find(general_settings, "seed"), last_seed, error);
    if (!checked) return false;

    json_auto_t *settings = without_inputs(resolved);
    json_object_del(settings, "seed");
    AUTO_FREE char *name = group_name(expansion, settings);
    json_t *groups = json_object_get(expansion->grid, "groups");
    if (!json_object_get(groups, name))
        json_object_set_new(groups, name,
                            json_pack("{sO sI s[]}", "settings", settings, "genome_bytes",
                                      (json_int_t)bytes, "seeds"));
    for (int64_t repeat = 0; repeat < expansion->repeats; repeat++) {
        AUTO_FREE char *key = formatted("%s %lld", name, seed + repeat);
        if (json_object_get(expansion->seen, key)) continue;
        json_object_set_new(expansion->seen, key, json_true());
        json_array_append_new(json_object_get(json_object_get(groups, name), "seeds"),
                              json_integer(seed + repeat));
    }
    return true;
}

static bool count_combinations(json_t *axes, int64_t repeats, size_t *count, forage_error *error) {
    double combinations = 1;
    const char *name;
    json_t *items;
    json_object_foreach (axes, name, items) {
        if (!json_array_size(items)) return bad_input(error, "the list for --%s is empty", name);
        combinations *= (double)json_array_size(items);
    }
    if (combinations * (double)repeats > MAX_SWEEP_RUNS)
        return bad_input(error, "this sweep has %.0f runs, and the limit is %d",
                         combinations * (double)repeats, MAX_SWEEP_RUNS);
    *count = (size_t)combinations;
    return true;
}

json_t *grid_expand(const Context *context, json_t *given, int64_t repeats, const json_t *stored,
                    forage_error *error) {
    json_auto_t *axes = axes_of(context->games, given), *grid = json_pack("{s{}}", "groups");
    json_auto_t *defaults = json_object(), *seen = json_object();
    Expansion expansion = {context,  given, axes, json_object_get(stored, "base"),
                           defaults, grid,  seen, repeats};
    size_t count;
    if (!count_combinations(axes, repeats, &count, error)) return NULL;
    for (size_t number = 0; number < count; number++)
        if (!add_combination(&expansion, number, error)) return NULL;
    return json_incref(grid);
}

static void add_missing_seeds(json_t *seeds, const json_t *more) {
    json_auto_t *known = json_object();
    size_t count = json_array_size(seeds);
    for (size_t i = 0; i < count + json_array_size(more); i++) {
        json_t *seed = i < count ? json_array_get(seeds, i) : json_array_get(more, i - count);
        AUTO_FREE char *key = formatted("%lld", json_integer_value(seed));
        if (i >= count && !json_object_get(known, key)) json_array_append(seeds, seed);
        json_object_set_new(known, key, json_true());
    }
}

void grid_merge(json_t *stored, json_t *grid) {
    json_object_set(stored, "base", json_object_get(grid, "base"));
    json_t *groups = json_object_get(stored, "groups"), *group;
    const char *name;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_t *old = json_object_get(groups, name), *settings = json_object_get(group, "settings");
        if (!old) {
            json_object_set(groups, name, group);
            continue;
        }
        add_missing_seeds(json_object_get(old, "seeds"), json_object_get(group, "seeds"));
        json_object_set(old, "settings", settings);
    }
}

double training_games_of(const json_t *settings) {
    double players = (double)json_integer_at(settings, "population") +
                     (double)search_players(settings) * (double)last_generation(settings);
    return players * (double)json_integer_at(settings, "games");
}

json_t *grid_runs(const json_t *grid) {
    json_t *groups = json_object_get(grid, "groups"), *group, *runs = json_array();
    size_t count = 0;
    AUTO_FREE double *costs = allocate(json_object_size(groups), sizeof *costs);
    AUTO_FREE const char **names = allocate(json_object_size(groups), sizeof *names);
    const char *name;
    json_object_foreach (groups, name, group) {
        costs[count] = training_games_of(json_object_get(group, "settings"));
        names[count++] = name;
    }
    AUTO_FREE Ranked *ranking = rank_by_fitness(costs, count);
    for (size_t place = 0; place < count; place++) {
        name = names[ranking[place].index];
        const json_t *seeds = json_object_get(json_object_get(groups, name), "seeds");
        for (size_t i = 0; i < json_array_size(seeds); i++)
            json_array_append_new(runs, json_pack("[sO]", name, json_array_get(seeds, i)));
    }
    return runs;
}

char *grid_run_name(const json_t *run) {
    return formatted("%s_seed=%lld", json_string_value(json_array_get(run, 0)),
                     json_integer_value(json_array_get(run, 1)));
}

json_t *grid_run_settings(const json_t *grid, const json_t *run) {
    const json_t *group =
        json_object_get(json_object_get(grid, "groups"), json_string_value(json_array_get(run, 0)));
    json_t *settings = json_copy(json_object_get(group, "settings"));
    json_t *inputs = json_object_get(json_object_get(grid, "base"), INPUTS_KEY);
    json_object_set(settings, "seed", json_array_get(run, 1));
    if (inputs) json_object_set(settings, INPUTS_KEY, inputs);
    return settings;
}
