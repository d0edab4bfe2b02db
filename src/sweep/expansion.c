#include "sweep/expansion.h"
#include "setup/study_settings.h"

#include "base/json.h"
#include "base/slots.h"
#include "genome/genome.h"
#include "resolve/earlier.h"
#include "resolve/resolve.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/setup.h"
#include "setup/workdir.h"
#include "sweep/axes.h"
#include "sweep/grid.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { LONGEST_GROUP_NAME = 180, LONGEST_VALUE_IN_NAME = 24 };

typedef struct {
    const Context *context;
    Expansion *expansion;
    json_t *given, *axes;
    json_t *stored;   /* what setup_open may take inputs from */
    json_t *defaults; /* by game and preset */
    json_t *groups;   /* as stored, if there are any */
    json_t *earlier;  /* the stored groups' settings, if an earlier release began the sweep */
    json_t *known;    /* the combinations by their settings, and each one's seeds */
    int64_t repeats;
} Expander;

/* What the game and preset give alone; NULL for a game that needs more to open. */
static const json_t *defaults_for(const Expander *expander, const json_t *settings) {
    const char *game = json_text_at(settings, "game"), *preset = json_text_at(settings, "preset");
    AUTO_FREE char *key = formatted("%s %s", game, preset);
    if (!json_object_get(expander->defaults, key)) {
        json_auto_t *bare = json_pack("{ss ss}", "game", game, "preset", preset);
        forage_error ignored;
        Setup setup;
        bool opened = setup_open(expander->context, bare, NULL, &setup, &ignored);
        json_object_set(expander->defaults, key, opened ? setup.settings : json_null());
        if (opened) setup_close(&setup);
    }
    return json_object_get(expander->defaults, key);
}

/* Names are for people: a plan finds a stored group by its settings. */
static bool belongs_in_name(const Expander *expander, const json_t *settings, const char *name) {
    if (!strcmp(name, "population") || !strcmp(name, "mutation-rate")) return true;
    if (!strcmp(name, WORKDIR_KEY) || !strcmp(name, "final-games")) return false;
    if (!strcmp(name, "game"))
        return !forage_settings_is(settings, name, expander->context->games[0]->name);
    if (!strcmp(name, "preset")) return !forage_settings_is(settings, name, "default");
    if (is_length_setting(name)) return expander->expansion->lists_lengths;
    return json_object_get(expander->given, name) &&
           !json_equal(json_object_get(settings, name),
                       json_object_get(defaults_for(expander, settings), name));
}

/* Paths and other free text appear as a digest. */
static char *group_name(const Expander *expander, json_t *settings) {
    char *group = formatted("%s", "");
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        if (!belongs_in_name(expander, settings, name)) continue;
        AUTO_FREE char *text = setting_text(value);
        size_t length = strlen(text);
        append(&group, "%s%s=", *group ? "_" : "", name);
        if (length <= LONGEST_VALUE_IN_NAME &&
            strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.+-") == length)
            append(&group, "%s", text);
        else append(&group, "%08x", json_hash(value));
    }
    if (strlen(group) <= LONGEST_GROUP_NAME) return group;
    json_auto_t *whole = json_string(group);
    group[LONGEST_GROUP_NAME] = '\0';
    append(&group, "~%08x", json_hash(whole));
    return group;
}

bool name_gives(const char *name, const char *setting) {
    AUTO_FREE char *whole = formatted("_%s", name), *part = formatted("_%s=", setting);
    return strstr(whole, part) != NULL;
}

/* Lists may give one combination twice, or with several seeds. */
static void add_runs(const Expander *expander, const Setup *setup) {
    json_auto_t *settings = without_inputs(setup->settings);
    json_object_del(settings, "seed");
    AUTO_FREE char *key = json_line(settings);
    if (!json_object_get(expander->known, key)) {
        AUTO_FREE char *name = group_name(expander, settings);
        json_t *group =
            json_pack("{ss sO sI s[]}", "name", name, "settings", settings, "genome_bytes",
                      (json_int_t)genome_bytes(&setup->problem.shape), "seeds");
        if (setup->world.costly) json_object_set_new(group, "recorded", json_true());
        json_array_append_new(expander->expansion->combinations, group);
        json_object_set_new(expander->known, key, json_pack("{sO}", "group", group));
    }
    json_t *known = json_object_get(expander->known, key);
    json_t *seeds = json_object_get(json_object_get(known, "group"), "seeds");
    for (int64_t repeat = 0; repeat < expander->repeats; repeat++) {
        json_int_t seed = (json_int_t)setup->seed + repeat;
        AUTO_FREE char *text = formatted("%lld", seed);
        if (!json_object_get(known, text)) json_array_append_new(seeds, json_integer(seed));
        json_object_set_new(known, text, json_true());
    }
}

static void add_inputs(json_t *settings, const json_t *from) {
    json_t *inputs = json_object_get(from, INPUTS_KEY);
    if (!inputs) return;
    json_t *all = json_copy(inputs);
    json_object_update_missing(all, json_object_get(settings, INPUTS_KEY));
    json_object_set_new(settings, INPUTS_KEY, all);
}

static void note_slots(Expansion *expansion, SlotTraits traits) {
    if (!expansion->slots_a_rank || traits.slots_a_rank < expansion->slots_a_rank)
        expansion->slots_a_rank = traits.slots_a_rank;
    if (traits.ranks_a_slot > expansion->ranks_a_slot)
        expansion->ranks_a_slot = traits.ranks_a_slot;
}

static void take_in(const Expander *expander, const Setup *setup) {
    Expansion *expansion = expander->expansion;
    if (!expansion->base) expansion->base = json_copy(setup->settings);
    add_inputs(expansion->base, setup->settings);
    add_inputs(expander->stored, setup->settings); /* a run that is named may move on meanwhile */
    for (const forage_setting *row = setup->game->settings; row && row->name; row++)
        if (row->shapes_player)
            json_object_set_new(expansion->player_settings, row->name, json_true());
    expansion->memory_bytes = fmax(expansion->memory_bytes, setup_memory_bytes(setup));
    expansion->on_device |= setup->world.backend == FORAGE_CUDA;
    bool is_narrow = setup->world.costly && !order_setting(setup, "arrival");
    expansion->width =
        fmax(expansion->width, is_narrow ? (double)(setup->population * setup->games) : INFINITY);
    if (setup->game->slots) note_slots(expansion, setup->game->slots->traits(&setup->world));
    add_runs(expander, setup);
}

static json_t *without_seed_and_length(const Setup *setup) {
    json_t *settings = without_inputs(setup->settings);
    json_auto_t *length = length_setting(settings);
    json_object_del(settings, "seed");
    json_object_del(settings, json_object_iter_key(json_object_iter(length)));
    return settings;
}

/* A group that began without one of today's suggestions stays without. */
static void keep_as_stored(const Expander *expander, const json_t *given, const Setup *setup) {
    const char *name;
    json_t *group;
    json_object_foreach (setup->search->suggest_as_default ? expander->groups : NULL, name, group) {
        json_auto_t *today = without_seed_and_length(setup);
        const json_t *stored = json_object_get(group, "settings");
        search_keep_as_stored(setup->search, today, given, stored);
        if (!defaults_apart(given, today, stored))
            search_keep_as_stored(setup->search, setup->settings, given, stored);
    }
}

/* The settings of the group that the combination most nearly means; NULL if it can mean none. */
static json_t *nearest_earlier(const Expander *expander, const json_t *given, const Setup *setup) {
    if (!expander->earlier) return NULL;
    json_auto_t *today = without_seed_and_length(setup);
    json_t *nearest = NULL, *group;
    size_t least = SIZE_MAX, i;
    json_array_foreach (expander->earlier, i, group) {
        size_t apart = defaults_apart(given, today, group);
        if (apart < least) nearest = group, least = apart;
    }
    return nearest;
}

static bool open_combination(const Expander *expander, json_t *given, Setup *setup,
                             forage_error *error) {
    if (!setup_open(expander->context, given, expander->stored, setup, error)) return false;
    json_t *defaults = nearest_earlier(expander, given, setup);
    if (!defaults) {
        keep_as_stored(expander, given, setup);
        return true;
    }
    setup_close(setup);
    return setup_open_with_defaults(expander->context, given, expander->stored, defaults, setup,
                                    error);
}

static json_t *earlier_groups(Games games, const char *folder, const json_t *grid) {
    json_auto_t *runs = grid_runs(grid);
    AUTO_FREE char *begun = NULL;
    for (size_t i = 0; i < json_array_size(runs) && !(begun && path_exists(begun)); i++) {
        free(begun);
        begun = sweep_run_folder(folder, json_array_get(runs, i));
    }
    if (!begun || !is_earlier_run(begun)) return NULL;
    json_t *all = json_array(), *group;
    const char *name;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_t *settings = json_copy(json_object_get(group, "settings"));
        migrate_settings(games, settings);
        json_array_append_new(all, settings);
    }
    return all;
}

static bool add_combination(const Expander *expander, size_t number, forage_error *error) {
    json_auto_t *given =
        axes_combination(expander->context->games, expander->given, expander->axes, number);
    Setup setup;
    if (!open_combination(expander, given, &setup, error)) return false;
    json_auto_t *last_seed = json_integer((json_int_t)setup.seed + expander->repeats - 1);
    json_auto_t *checked = setting_check(setting_find(general_settings, "seed"), last_seed, error);
    if (checked) take_in(expander, &setup);
    setup_close(&setup);
    return checked != NULL;
}

bool expand(const Context *context, const char *folder, json_t *given, const json_t *stored,
            Expansion *expansion, forage_error *error) {
    *expansion = (Expansion){
        .chosen = json_object(), .player_settings = json_object(), .combinations = json_array()};
    json_auto_t *axes =
        axes_read(context->games, given, json_object_get(context->options, "vary"), error);
    int64_t repeats = forage_settings_integer(context->options, "repeats");
    size_t count;
    if (!axes || !axes_count(axes, repeats, &count, error)) return false;
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        if (strcmp(name, INPUTS_KEY) != 0)
            json_object_set_new(expansion->chosen, name, json_true());
        expansion->lists_lengths |=
            is_length_setting(name) && json_array_size(json_object_get(axes, name)) > 1;
    }
    json_auto_t *base = stored ? json_copy(json_object_get(stored, "base")) : json_object();
    if (stored) migrate_settings(context->games, base);
    json_auto_t *defaults = json_object(), *known = json_object();
    json_auto_t *earlier = stored ? earlier_groups(context->games, folder, stored) : NULL;
    Expander expander = {
        context, expansion, given,  axes, base, defaults, json_object_get(stored, "groups"),
        earlier, known,     repeats};
    for (size_t number = 0; number < count; number++)
        if (!add_combination(&expander, number, error)) return false;
    return true;
}

void expansion_free(Expansion *expansion) {
    json_decref(expansion->base);
    json_decref(expansion->chosen);
    json_decref(expansion->player_settings);
    json_decref(expansion->combinations);
}
