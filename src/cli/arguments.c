#include "cli/arguments.h"

#include "base/json.h"
#include "base/text.h"
#include "search/search.h"
#include "setup/migrate.h"
#include "setup/settings.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <string.h>

static const forage_setting config_option[] = {
    {"config", FORAGE_TEXT, NULL, "a JSON file of settings; flags win over it"}, {0}};

/* Playing needs these, besides the game's own. */
static const char *const playing_settings[] = {"game", "seed", NULL};

typedef struct {
    Flag *flags;
    size_t count;
} FlagList;

static const Flag *find_flag(const Flag *flags, const char *name) {
    while (flags->row && !setting_is_named(flags->row, name)) flags++;
    return flags->row ? flags : NULL;
}

/* Searches may share a setting, which is then listed once. */
static void add_flags(FlagList *list, const forage_setting *table, const char *const *only,
                      const forage_game *game, bool is_setting) {
    for (; table && table->name; table++) {
        if (only && name_index(only, table->name) < 0) continue;
        if (is_setting && !game && find_flag(list->flags, table->name)) continue;
        list->flags = reallocate(list->flags, list->count + 2, sizeof(Flag));
        list->flags[list->count++] = (Flag){table, game, is_setting};
        list->flags[list->count] = (Flag){0};
    }
}

Flag *flags_of(const Command *command, Games games) {
    FlagList list = {allocate(1, sizeof(Flag)), 0};
    for (int i = 0; i < MAX_OPTION_TABLES; i++)
        add_flags(&list, command->options[i], NULL, NULL, false);
    if (command->settings == NO_SETTINGS) return list.flags;
    bool all = command->settings == ALL_SETTINGS;
    add_flags(&list, config_option, NULL, NULL, false);
    add_flags(&list, general_settings, all ? NULL : playing_settings, NULL, true);
    if (all) add_flags(&list, search_settings, NULL, NULL, true);
    for (const Search *const *search = searches; all && *search; search++)
        add_flags(&list, (*search)->settings, NULL, NULL, true);
    for (; *games; games++) add_flags(&list, (*games)->settings, NULL, *games, true);
    if (all) add_flags(&list, study_settings, NULL, NULL, true);
    return list.flags;
}

static bool is_any_setting(Games games, const char *name) {
    while (*games && !find_game_setting(*games, name)) games++;
    return *games != NULL;
}

static bool refuse_flag(const Command *command, const Invocation *invocation, const Flag *flags,
                        const char *word, forage_error *error) {
    const char *name = word + strspn(word, "-");
    if (command == &resume_command && is_any_setting(invocation->context.games, name))
        return bad_input(error,
                         "resume keeps the run's settings; to go on under another %.60s, use run "
                         "--branch-from",
                         word);
    Suggestion suggestion = {.typed = name};
    for (; flags->row; flags++) suggestion_consider(&suggestion, flags->row->name);
    if (suggestion.best)
        return bad_input(error, "%s has no flag %.60s; did you mean --%s?", command->name, word,
                         suggestion.best);
    return bad_input(error, "%s has no flag %.60s; see %s %s --help", command->name, word,
                     invocation->program, command->name);
}

static bool looks_like_flag(const char *word) {
    return word[0] == '-' && word[1] && word[1] != '.' && !isdigit((unsigned char)word[1]);
}

static json_t *destination(const Invocation *invocation, const Flag *flag) {
    return flag->is_setting ? invocation->settings : invocation->context.options;
}

static void set_flag(const Invocation *invocation, const Flag *flag, const char *text) {
    json_t *values = destination(invocation, flag), *value = json_string_nocheck(text);
    const char *name = flag->row->name;
    if (!flag->row->repeats) json_object_set_new(values, name, value);
    else if (json_object_get(values, name))
        json_array_append_new(json_object_get(values, name), value);
    else json_object_set_new(values, name, json_pack("[o]", value));
}

/* Reads the flag at **words and its value, leaving *words at the last word used. */
static bool read_flag(const Command *command, const Flag *flags, char ***words,
                      const Invocation *invocation, forage_error *error) {
    AUTO_FREE char *word = formatted("%s", **words);
    char *value = strchr(word, '=');
    if (value) *value++ = '\0';
    const Flag *flag = strncmp(word, "--", 2) ? NULL : find_flag(flags, word + 2);
    if (!flag) return refuse_flag(command, invocation, flags, word, error);
    if (flag->row->type == FORAGE_SWITCH) {
        set_flag(invocation, flag, "");
        return !value || bad_input(error, "%s takes no value", word);
    }
    if (!value && (!(*words)[1] || looks_like_flag((*words)[1])))
        return bad_input(error, "%s needs a value", word);
    set_flag(invocation, flag, value ? value : *++*words);
    return true;
}

static bool is_overridden(const json_t *from_flags, const char *name) {
    json_auto_t *length = length_setting(from_flags);
    return json_object_get(from_flags, name) ||
           (json_object_size(length) && (is_length_setting(name) || !strcmp(name, "evolved-for")));
}

/* A file that a flag names is read afresh, if it is there, and not from the config's copy. */
static json_t *inputs_not_named(json_t *inputs, json_t *from_flags) {
    json_t *kept = json_copy(inputs), *value;
    const char *name;
    json_object_foreach (from_flags, name, value) {
        for (size_t i = 0; i < forage_settings_count(from_flags, name); i++) {
            const char *path = json_string_value(settings_item(from_flags, name, i));
            if (path_exists(path)) json_object_del(kept, path);
        }
    }
    return kept;
}

static bool read_config(const Command *command, const Flag *flags, const Invocation *invocation,
                        forage_error *error) {
    const char *path = forage_settings_text(invocation->context.options, "config"), *key;
    if (!path) return true;
    json_auto_t *config = json_read_object(path, error), *seen = json_object();
    json_auto_t *from_flags = json_copy(invocation->settings);
    if (!find_flag(flags, RETIRED_KEY)) json_object_del(config, RETIRED_KEY);
    json_t *value;
    json_object_foreach (config, key, value) {
        const Flag *flag = find_flag(flags, key);
        if (!strcmp(key, INPUTS_KEY) && json_is_object(value))
            json_object_set_new(invocation->settings, key, inputs_not_named(value, from_flags));
        else if (!flag && !is_any_setting(invocation->context.games, key)) {
            AUTO_FREE char *word = formatted("--%s", key);
            refuse_flag(command, invocation, flags, word, error);
            error_add_context(error, path);
            return false;
        }
        if (!flag) continue;
        const char *name = flag->row->name;
        if (json_is_null(value) || json_is_object(value))
            return bad_input(error, "%s: %s needs a value; leave it out for the default", path,
                             name);
        if (json_object_get(seen, name)) return bad_input(error, "%s gives %s twice", path, name);
        json_object_set(seen, name, value);
        if (flag->row->type == FORAGE_SWITCH && !json_is_boolean(value))
            return bad_input(error, "%s: %s must be true or false", path, name);
        /* A run's `games` is for training, and says nothing of how many to score on. */
        bool applies = flag->is_setting ? !is_overridden(from_flags, name)
                                        : !context_has(&invocation->context, name) &&
                                              !is_any_setting(invocation->context.games, name);
        if (applies && !(flag->row->type == FORAGE_SWITCH && json_is_false(value)))
            json_object_set(destination(invocation, flag), name, value);
    }
    return config != NULL;
}

static bool check_operands(const Command *command, const Invocation *invocation,
                           forage_error *error) {
    if (invocation->operand_count < command->fewest_operands)
        return bad_input(error, "usage: %s %s %s", invocation->program, command->name,
                         command->operands);
    return invocation->operand_count <= command->most_operands ||
           bad_input(error, "unexpected argument '%.60s'; see %s %s --help",
                     invocation->operands[command->most_operands], invocation->program,
                     command->name);
}

bool read_arguments(const Command *command, char **words, Invocation *invocation,
                    forage_error *error) {
    AUTO_FREE Flag *flags = flags_of(command, invocation->context.games);
    for (bool flags_ended = false; *words; words++) {
        if (flags_ended || !looks_like_flag(*words))
            invocation->operands[invocation->operand_count++] = *words;
        else if (!strcmp(*words, "--")) flags_ended = true;
        else if (!read_flag(command, flags, &words, invocation, error)) return false;
    }
    if (!check_operands(command, invocation, error) ||
        !read_config(command, flags, invocation, error))
        return false;
    for (int i = 0; i < MAX_OPTION_TABLES; i++)
        if (!settings_complete(command->options[i], invocation->context.options, error))
            return false;
    return true;
}
