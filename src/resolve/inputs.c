#include "resolve/inputs.h"

#include "base/files.h"
#include "base/text.h"
#include "resolve/past_results.h"
#include "resolve/sources.h"

#include <forage/toolkit.h>
#include <string.h>

static char *read_input(const Context *context, const forage_setting *setting, const char *value,
                        const json_t *settings, forage_error *error) {
    Marking marking = strcmp(setting->name, "start-from") ? BARE : WITH_GENES;
    char *text = !strcmp(setting->name, REUSE_KEY)
                     ? past_results_text(context, value, settings, error)
                 : setting->type == FORAGE_GENOME
                     ? genome_source_text(context, value, settings, marking, error)
                     : read_text_file(value, MAX_INPUT_BYTES, error);
    if (text) return text;
    AUTO_FREE char *choices = join_names(setting->choices, ", ");
    bool may_be_a_slip = *choices && !path_exists(value);
    forage_error_set(error, error->status, "--%s: %s%s%s", setting->name, error->message,
                     may_be_a_slip ? "; built in are " : "", may_be_a_slip ? choices : "");
    return NULL;
}

static bool is_input(const forage_game *game, const forage_setting *setting, const char *value) {
    if (!strcmp(setting->name, "start-from")) return name_index(game->named_genomes, value) < 0;
    return !strcmp(setting->name, "branch-from") || !strcmp(setting->name, REUSE_KEY) ||
           ((setting->type == FORAGE_FILE || setting->type == FORAGE_GENOME) &&
            name_index(setting->choices, value) < 0);
}

static bool load_input(const Context *context, const forage_setting *setting, const char *value,
                       const json_t *settings, const json_t *stored, json_t *inputs,
                       forage_error *error) {
    AUTO_FREE char *key = input_key(setting->name, value);
    json_t *known = input_of(settings, key);
    if (!known && !strcmp(setting->name, REUSE_KEY) && !path_exists(value))
        known = input_of(settings, value); /* as a --config gives it */
    if (!known && (is_folder(value) || !path_exists(value))) known = input_of(stored, key);
    if (json_is_string(known)) return json_object_set(inputs, key, known) == 0;
    if (!strcmp(setting->name, "branch-from")) return true;
    AUTO_FREE char *text = read_input(context, setting, value, settings, error);
    return text && json_object_set_new(inputs, key, json_string(text)) == 0;
}

bool load_inputs(const Context *context, const forage_game *game, json_t *settings,
                 const json_t *stored, forage_error *error) {
    json_auto_t *inputs = json_object();
    const char *name;
    json_t *values;
    json_object_foreach (settings, name, values) {
        const forage_setting *setting = find_game_setting(game, name);
        for (size_t i = 0; setting && i < forage_settings_count(settings, name); i++) {
            const char *value = json_string_value(settings_item(settings, name, i));
            /* What a run stored may since have become a built-in name. */
            bool was_input = value && setting->choices && setting->type != FORAGE_CHOICE &&
                             (input_of(settings, value) || input_of(stored, value));
            if (value && (was_input || is_input(game, setting, value)) &&
                !load_input(context, setting, value, settings, stored, inputs, error))
                return false;
        }
    }
    json_object_del(settings, INPUTS_KEY);
    if (json_object_size(inputs)) json_object_set(settings, INPUTS_KEY, inputs);
    return true;
}
