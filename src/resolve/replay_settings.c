#include "resolve/replay_settings.h"

#include "base/json.h"
#include "setup/folder.h"
#include "setup/length.h"
#include "setup/settings.h"
#include "status/status.h"

#include <forage/toolkit.h>

bool take_replay_settings(const Context *context, const char *source, json_t *given,
                          forage_error *error) {
    json_auto_t *status = run_status(source, error), *length = length_setting(given);
    if (!status) return false;
    json_int_t reached = json_integer_at(status, "generation");
    if (reached < 0) return bad_input(error, "--replay: %s has no checkpoint yet", source);
    const json_t *stored = json_object_get(status, "settings");
    json_auto_t *settings = json_deep_copy(stored);
    if (!json_object_size(length))
        json_object_set_new(length, "generations", json_integer(reached));
    json_object_update(settings, given);
    replace_length(settings, length);
    forage_error ignored;
    if (!check_same_run(source, stored, settings, &ignored))
        return bad_input(error, "--replay takes its settings from %s; give it only a length",
                         source);
    bool was_fixed = forage_settings_is(status, "order", "fixed");
    json_object_set(settings, "order", json_object_get(was_fixed ? status : stored, "order"));
    json_object_update(given, settings);
    /* A branch's first population is looked for beside its settings. */
    AUTO_FREE char *config = formatted("%s/" SETTINGS_FILE, source);
    json_object_set_new(context->options, "config", json_label(config));
    return true;
}
