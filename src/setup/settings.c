#include "setup/settings.h"

#include "base/json.h"
#include "search/search.h"
#include "setup/place.h"
#include "setup/workdir.h"

#include <forage/toolkit.h>
#include <string.h>

static const char *const presets[] = {"default", "classic", NULL};

enum { MOST_SOURCES = 1000 };

/* Whole numbers stop at 2^53, past which JSON readers round them. */
const forage_setting general_settings[] = {
    {"game", FORAGE_CHOICE, NULL, "the game to play"},
    {"preset", FORAGE_CHOICE, "default", "fills in the settings that are not given",
     .choices = presets},
    {"seed", FORAGE_INTEGER, "1", "decides every random draw", 0, 0x1p53 - 1},
    {"games", FORAGE_INTEGER, NULL, "games that each genome plays", 1, 1e9},
    {"generations", FORAGE_INTEGER, NULL, "the number of the last generation", 0, MAX_GENERATION},
    {"budget", FORAGE_INTEGER, NULL, "training games in all, in place of --generations", 1,
     0x1p53 - 1},
    {"evolve-for", FORAGE_DURATION, NULL,
     "evolve this long over all turns, in place of --generations", 1e-3, 1e9},
    {"final-games", FORAGE_INTEGER, NULL,
     "games that score the champion; by default 1% of training's", 1, 1e9},
    {"target", FORAGE_REAL, NULL, "stop once fresh games confirm this score", -1e300, 1e300},
    {"patience", FORAGE_INTEGER, NULL, "stop after this many generations without a record", 1,
     MAX_GENERATION},
    {"objective", FORAGE_TEXT, NULL,
     "NAME[:min|:max]: a measure to optimise, in place of the score",
     .repeats = FORAGE_MAX_MEASURES},
    {"constraint", FORAGE_TEXT, NULL, "a measure that must be 0 or below",
     .repeats = FORAGE_MAX_MEASURES},
    {"equality", FORAGE_TEXT, NULL,
     "NAME[:TOLERANCE]: a measure that must be 0, by default within 1e-4",
     .repeats = FORAGE_MAX_MEASURES},
    {"start-from", FORAGE_GENOME, NULL, "start with these genomes, and mutants of them",
     .repeats = MOST_SOURCES},
    {REUSE_KEY, FORAGE_TEXT, NULL,
     "a run or a table of trials, whose results are learnt from and not played again",
     .repeats = MOST_SOURCES},
    {"branch-from", FORAGE_TEXT, NULL, "start with the population of DIR[:GENERATION]"},
    {"evolved-for", FORAGE_DURATION, NULL,
     "set by forage: the --evolve-for that came to these generations", 1e-3, 1e9},
    {0}};

static const char *const noises[] = {"auto", "no", "yes", NULL};
static const char *const orders[] = {"auto", "fixed", "arrival", NULL};

const forage_setting study_settings[] = {
    {"noise", FORAGE_CHOICE, NULL,
     "whether the same genes can give another result; auto, the default, finds out",
     .choices = noises},
    {"order", FORAGE_CHOICE, NULL,
     "how slow games' results reach the search; auto, the default, changes from fixed to arrival "
     "if waiting leaves cores idle",
     .choices = orders},
    {0}};

const forage_setting *find_game_setting(const forage_game *game, const char *name) {
    const forage_setting *found = setting_find(general_settings, name);
    if (!found) found = setting_find(search_settings, name);
    for (const Search *const *search = searches; *search && !found; search++)
        found = setting_find((*search)->settings, name);
    if (!found) found = setting_find(game->settings, name);
    return found ? found : setting_find(study_settings, name);
}

/* One folder can give a population to branch from, results, and a champion to play against. */
char *input_key(const char *setting, const char *value) {
    return formatted("%s%s", value,
                     !strcmp(setting, "branch-from") ? " (population)"
                     : !strcmp(setting, REUSE_KEY)   ? " (results)"
                                                     : "");
}

char *input_label(const char *setting, const char *value) {
    enum { LONGEST = 200 };
    bool is_text = strpbrk(value, "{\r\n") || strlen(value) > LONGEST;
    return formatted("--%s%s%s", setting, is_text ? "" : " ", is_text ? "" : value);
}

json_t *input_of(const json_t *settings, const char *key) {
    return json_object_get(json_object_get(settings, INPUTS_KEY), key);
}

void set_input(json_t *settings, const char *setting, const char *value, const char *content) {
    AUTO_FREE char *key = input_key(setting, value);
    if (!json_object_get(settings, INPUTS_KEY))
        json_object_set_new(settings, INPUTS_KEY, json_object());
    json_object_set_new(json_object_get(settings, INPUTS_KEY), key, json_string(content));
}

static json_t *content_of(const json_t *settings, const char *name, json_t *value) {
    if (!json_is_string(value)) return value;
    AUTO_FREE char *key = input_key(name, json_string_value(value));
    json_t *content = input_of(settings, key);
    return content ? content : value;
}

json_t *without_inputs(const json_t *settings) {
    /* json_copy leaves its argument alone, but is not declared so. */
    json_t *copy = json_copy((json_t *)(uintptr_t)settings); // NOLINT(performance-no-int-to-ptr)
    json_object_del(copy, INPUTS_KEY);
    return copy;
}

static bool may_change(const char *name) {
    static const char *const names[] = {
        "final-games",  "evolved-for",    WORKDIR_KEY,     IN_PLACE_KEY,
        KEEP_CASES_KEY, "cores-per-game", "gpus-per-game", NULL};
    return is_length_setting(name) || name_index(names, name) >= 0;
}

json_t *run_identity(const json_t *settings) {
    json_auto_t *values = without_inputs(settings);
    json_t *identity = json_object(), *value;
    const char *name;
    json_object_foreach (values, name, value) {
        if (may_change(name)) continue;
        json_t *items = json_array();
        for (size_t i = 0; i < forage_settings_count(values, name); i++)
            json_array_append(items, content_of(settings, name, settings_item(values, name, i)));
        json_object_set_new(identity, name, items);
    }
    return identity;
}

json_t *world_identity(const forage_game *game, const json_t *settings) {
    static const char *const general[] = {"game", "objective", "constraint", "equality", NULL};
    json_auto_t *identity = run_identity(settings);
    json_t *world = json_object(), *value;
    const char *name;
    json_object_foreach (identity, name, value) {
        const forage_setting *own = setting_find(game->settings, name);
        if (own ? !own->shapes_player : name_index(general, name) >= 0)
            json_object_set(world, name, value);
    }
    return world;
}

/* Leaves out the settings that say how a simulator is run, and not what it computes. They may
 * change between turns. */
static json_t *identity_across_turns(const json_t *settings) {
    json_t *identity = run_identity(settings);
    if (name_index(orders, json_text_at(settings, "order")) >= 0)
        json_object_del(identity, "order");
    if (!forage_settings_is(settings, "game", "external")) return identity;
    json_object_del(identity, "timeout");
    json_object_del(identity, "retries");
    return identity;
}

bool check_same_run(const char *folder, const json_t *stored, const json_t *given,
                    forage_error *error) {
    json_auto_t *before = identity_across_turns(stored), *now = identity_across_turns(given);
    json_auto_t *either = json_copy(before);
    json_object_update(either, now);
    AUTO_FREE char *differences = NULL;
    const char *name;
    json_t *value;
    json_object_foreach (either, name, value) {
        if (json_equal(json_object_get(before, name), json_object_get(now, name))) continue;
        AUTO_FREE char *was = setting_text(json_object_get(stored, name));
        AUTO_FREE char *is = setting_text(json_object_get(given, name));
        append(&differences, "%s%s ", differences ? "; " : "", name);
        if (strcmp(was, is) != 0) append(&differences, "%.40s, not %.40s", was, is);
        else append(&differences, "%.40s has other content", was);
        if (!strcmp(name, "game")) break; /* everything else follows from that */
    }
    return !differences || bad_input(error,
                                     "%.200s holds a run with other settings (%.650s); choose "
                                     "another --out, or continue it with resume",
                                     folder, differences);
}
