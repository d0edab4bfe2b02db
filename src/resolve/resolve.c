#include "resolve/resolve.h"

#include "base/settings.h"
#include "resolve/branch.h"
#include "resolve/inputs.h"
#include "setup/place.h"
#include "setup/starts.h"

#include <forage/toolkit.h>

/* A run that has begun needs its starts no more, and may have stored some that an earlier release
 * read otherwise. If it does need them, founders_load fails. */
static bool open_founders(const Context *context, const json_t *stored, Setup *setup,
                          forage_error *error) {
    if (!json_object_get(setup->settings, "branch-from"))
        return starts_read(setup, error) ||
               (stored && json_equal(json_object_get(stored, INPUTS_KEY),
                                     json_object_get(setup->settings, INPUTS_KEY)));
    if (json_object_get(setup->settings, "start-from"))
        return bad_input(error, "give --start-from or --branch-from, not both");
    if (json_object_get(setup->settings, REUSE_KEY))
        return bad_input(error, "give --reuse or --branch-from, not both; --reuse takes a run too");
    return branch_open(context, setup, error) && setup_check_size(setup, error);
}

/* What a game suggests for a setting that did not exist yet is taken back. */
static void add_search_defaults(json_t *settings, json_t *given, json_t *defaults) {
    const Search *search = defaults ? search_of(defaults) : NULL;
    for (const forage_setting *row = search ? search->settings : NULL; row && row->name; row++)
        if (!json_object_get(defaults, row->name) && !json_object_get(given, row->name))
            json_object_del(settings, row->name);
    const char *name;
    json_t *value;
    json_object_foreach (defaults, name, value) {
        if (!is_search_setting(name) || json_object_get(settings, name)) continue;
        json_object_set(settings, name, value);
        json_object_set(given, name, value);
    }
}

static bool resolve(const Context *context, const json_t *typed, json_t *stored, json_t *defaults,
                    bool may_keep_search, Setup *setup, forage_error *error) {
    json_t *settings = setup->settings;
    if (!inherit_from_source(settings, stored, may_keep_search, error)) return false;
    json_auto_t *given = json_copy(settings);
    if (!asks_for_folders(settings))
        json_object_set(settings, IN_PLACE_KEY, json_object_get(stored, IN_PLACE_KEY));
    if (!setup_begin(context->games, setup, error)) return false;
    add_search_defaults(settings, given, defaults);
    setup->notation_is_given = json_object_get(typed, setup->game->notation);
    if (!load_inputs(context, setup->game, settings, stored, error) ||
        !setup_finish(context, given, setup, error))
        return false;
    if (defaults && setup->world.costly && setup->length_is_default) {
        replace_length(settings, defaults);
        setup->length_is_default = false;
    }
    return open_founders(context, stored, setup, error);
}

static bool try_to_open(const Context *context, json_t *given, json_t *stored, json_t *defaults,
                        bool may_keep_search, Setup *setup, forage_error *error) {
    *setup = (Setup){.settings = json_copy(given)};
    if (resolve(context, given, stored, defaults, may_keep_search, setup, error)) return true;
    setup_close(setup);
    return false;
}

/* A branch with other genes may need another search than its source's. */
bool setup_open_with_defaults(const Context *context, json_t *given, json_t *stored,
                              json_t *defaults, Setup *setup, forage_error *error) {
    return try_to_open(context, given, stored, defaults, true, setup, error) ||
           (json_object_get(given, "branch-from") && json_object_get(given, "genes") &&
            try_to_open(context, given, stored, defaults, false, setup, error));
}

bool setup_open(const Context *context, json_t *given, json_t *stored, Setup *setup,
                forage_error *error) {
    return setup_open_with_defaults(context, given, stored, NULL, setup, error);
}
