#include "resolve/earlier.h"

#include "base/json.h"
#include "resolve/resolve.h"
#include "setup/settings.h"
#include "store/archive.h"

#include <forage/toolkit.h>

bool is_earlier_run(const char *folder) { return archive_first_format(folder) < FORMAT_VERSION; }

size_t defaults_apart(const json_t *given, json_t *today, const json_t *stored) {
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (today, name, value) {
        if (json_equal(value, json_object_get(stored, name))) continue;
        if (!is_search_setting(name) || json_object_get(given, name)) return SIZE_MAX;
        count++;
    }
    return count;
}

bool setup_open_stored(const Context *context, json_t *given, json_t *stored, Setup *setup,
                       forage_error *error) {
    if (!setup_open(context, given, stored, setup, error)) return false;
    search_keep_as_stored(setup->search, setup->settings, given, stored);
    return true;
}

bool setup_open_earlier(const Context *context, const char *folder, json_t *given, json_t *stored,
                        Setup *setup) {
    forage_error ignored;
    if (!stored || !is_earlier_run(folder) ||
        !setup_open_with_defaults(context, given, stored, stored, setup, &ignored))
        return false;
    if (check_same_run(folder, stored, setup->settings, &ignored)) return true;
    setup_close(setup);
    return false;
}
