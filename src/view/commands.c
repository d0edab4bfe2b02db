#include "view/commands.h"

#include "base/json.h"
#include "base/text.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <string.h>

static char *absolute(const char *path, const char *otherwise) {
    char *real = realpath(path, NULL);
    return real ? real : formatted("%s", otherwise);
}

char *own_program(const char *as_typed) { return absolute("/proc/self/exe", as_typed); }

char *folder_command(const char *program, const char *verb, const char *folder) {
    AUTO_FREE char *path = absolute(folder, folder), *word = shell_word(path);
    char *command = shell_word(program);
    append(&command, " %s %s", verb, word);
    return command;
}

static void append_flag(char **command, const char *name, const json_t *value) {
    AUTO_FREE char *flag = formatted("--%s", name), *quoted_flag = shell_word(flag);
    AUTO_FREE char *text = setting_text(value), *word = shell_word(text);
    if (json_is_true(value)) append(command, " %s", quoted_flag);
    else if (!json_is_false(value))
        append(command, " %s%c%s", quoted_flag, *text == '-' ? '=' : ' ', word);
}

static char *command_with_flags(json_t *settings, const char *program) {
    char *command = shell_word(program);
    append(&command, " run");
    const char *name;
    json_t *values;
    json_object_foreach (settings, name, values)
        for (size_t i = 0; i < forage_settings_count(settings, name); i++)
            append_flag(&command, name, settings_item(settings, name, i));
    return command;
}

/* Those of the folder's settings that `resume` may change. */
static void append_length(char **command, const json_t *settings) {
    json_auto_t *length = length_setting(settings);
    json_object_set(length, "final-games", json_object_get(settings, "final-games"));
    const char *name;
    json_t *value;
    json_object_foreach (length, name, value) append_flag(command, name, value);
}

/* The files and runs that settings name may have changed since; the settings hold their copies. */
static char *command_with_inputs(const json_t *settings, const char *folder, const char *program) {
    if (folder) {
        AUTO_FREE char *path = formatted("%s/" SETTINGS_FILE, folder);
        char *command = folder_command(program, "run --config", path);
        append_length(&command, settings);
        return command;
    }
    AUTO_FREE char *text = json_line(settings), *word = shell_word(text);
    AUTO_FREE char *reader = shell_word(program);
    return formatted("printf %%s %s | %s run --config /dev/stdin", word, reader);
}

/* Results that were taken as they arrived come in that order only from the run's own record. */
static char *replaying_command(const json_t *status, const char *folder, const char *program) {
    json_auto_t *length = json_copy(json_object_get(status, "settings"));
    json_auto_t *reached = json_pack("{sO}", "generations", json_object_get(status, "generation"));
    replace_length(length, reached);
    char *command = folder_command(program, "run --replay", folder);
    append_length(&command, length);
    return command;
}

char *reproducing_command(const json_t *status, const char *folder, const char *program) {
    json_t *settings = json_object_get(status, "settings");
    bool is_fixed = forage_settings_is(status, "order", "fixed");
    char *command = folder && json_object_get(status, "order") && !is_fixed
                        ? replaying_command(status, folder, program)
                    : json_object_get(settings, INPUTS_KEY)
                        ? command_with_inputs(settings, folder, program)
                        : command_with_flags(settings, program);
    if (is_fixed && !strstr(command, " --order fixed")) append(&command, " --order fixed");
    append(&command, " --out runs/again-%08x", json_hash(settings));
    return command;
}

char *continuing_command(const json_t *status, const char *folder, const char *program) {
    if (status_is(status, "running")) return NULL;
    if (!status_is(status, "finished")) return folder_command(program, "resume", folder);
    json_int_t generation = json_integer_at(status, "generation");
    bool at_length = generation >= json_integer_at(status, "last_generation") ||
                     forage_settings_is(status, "ended_by", "length") ||
                     forage_settings_is(status, "ended_by", "time");
    /* The rule that ended it early would end it again; a branch leaves that behind. */
    if (!at_length) return folder_command(program, "run --branch-from", folder);
    char *command = folder_command(program, "resume", folder);
    json_int_t budget = json_integer_at(json_object_get(status, "settings"), "budget");
    if (budget) append(&command, " --budget %lld", 2 * budget);
    else append(&command, " --generations %.0f", clamp(2 * (double)generation, 10, MAX_GENERATION));
    return command;
}

char *widening_command(const json_t *status, const char *folder, const char *program) {
    char *command = folder_command(program, "run --reuse", folder);
    append(&command, " --genes wider.json");
    json_auto_t *length = json_copy(json_object_get(status, "settings"));
    replace_length(length, json_object_get(status, "length"));
    /* The new run has its own population and games, so as many generations could be far fewer. */
    json_auto_t *games = json_pack("{sO}", "budget", json_object_get(status, "training_games"));
    if (json_object_get(length, "generations")) replace_length(length, games);
    append_length(&command, length);
    return command;
}
