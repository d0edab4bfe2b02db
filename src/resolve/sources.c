#include "resolve/sources.h"

#include "base/json.h"
#include "genome/genome.h"
#include "resolve/recall.h"
#include "setup/folder.h"
#include "status/status.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <libgen.h>
#include <string.h>

char *split_number(const char *argument, int64_t *number) {
    const char *colon = strrchr(argument, ':');
    size_t digits = colon && !path_exists(argument) ? strlen(colon + 1) : 0;
    bool numbered = digits && digits < 19 && strspn(colon + 1, "0123456789") == digits;
    *number = numbered ? strtoll(colon + 1, NULL, 10) : -1;
    return formatted("%.*s", (int)(strlen(argument) - (numbered ? digits + 1 : 0)), argument);
}

char *run_reference(const char *argument, int64_t *generation) {
    char *folder = split_number(argument, generation);
    if (is_folder(folder)) return folder;
    free(folder);
    return NULL;
}

static char *best_of_run(const char *folder, const json_t *status, forage_error *error) {
    const char *genome = json_text_at(json_object_get(status, "best"), "genome");
    if (*genome) return formatted("%s", genome);
    if (json_object_get(status, "front"))
        forage_error_set(
            error, FORAGE_BAD_INPUT,
            "%s has a front and no one champion; name its Nth member as %s/" CHAMPION_FILE ":N",
            folder, folder);
    else if (json_object_get(status, "no_champion"))
        forage_error_set(error, FORAGE_BAD_INPUT, "%s has no champion: %s", folder,
                         json_text_at(status, "no_champion"));
    else forage_error_set(error, FORAGE_BAD_INPUT, "%s has no checkpoint yet", folder);
    return NULL;
}

static char *leader_of(const Context *context, const char *folder, int64_t generation,
                       forage_error *error) {
    Recalled recalled;
    char *text = recall_generation(context, folder, generation, &recalled, error)
                     ? genome_format(&recalled.shape,
                                     population_genome(&recalled.population,
                                                       population_leader(&recalled.population)))
                     : NULL;
    recalled_free(&recalled);
    return text;
}

static char *text_from_run(const Context *context, const char *folder, int64_t generation,
                           const json_t *settings, Marking marking, forage_error *error) {
    json_auto_t *status = run_status(folder, error);
    char *text = !status          ? NULL
                 : generation < 0 ? best_of_run(folder, status, error)
                                  : leader_of(context, folder, generation, error);
    if (text) label_as_in_run(context->games, json_object_get(status, "settings"), settings, &text);
    if (text && marking == WITH_GENES) mark_with_genes(json_object_get(status, GENES_KEY), &text);
    return text;
}

/* NULL unless it is a champion's file. The caller frees it. */
static char *folder_of_champion(const char *path) {
    AUTO_FREE char *copy = formatted("%s", path);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    bool is_champion = !strcmp(name, BEST_FILE) || !strcmp(name, CHAMPION_FILE);
    return is_champion ? formatted("%s", dirname(copy)) : NULL;
}

json_t *run_beside(const char *path) {
    AUTO_FREE char *folder = folder_of_champion(path);
    return folder ? json_read_if_present(folder, SETTINGS_FILE) : NULL;
}

char *run_of_front(Games games, const char *argument) {
    int64_t member;
    AUTO_FREE char *path = split_number(argument, &member);
    json_auto_t *run = run_beside(path);
    const forage_game *game = find_game(games, json_text_at(run, "game"));
    bool has_front = game && game->selected_by && forage_settings_count(run, "objective") > 1;
    return has_front ? folder_of_champion(path) : NULL;
}

/* A champion's file may say neither its notation nor its genes' names, but its run knows. */
static char *text_from_file(Games games, const char *path, const json_t *settings, Marking marking,
                            forage_error *error) {
    char *text = read_text_file(path, MOST_BYTES_OF_GENOMES, error);
    json_auto_t *run = run_beside(path);
    if (!text || !run || strstr(text, GENES_MARK)) return text;
    label_as_in_run(games, run, settings, &text);
    AUTO_FREE char *folder = folder_of_champion(path);
    forage_error ignored;
    json_auto_t *status = marking == WITH_GENES ? run_status(folder, &ignored) : NULL;
    mark_with_genes(json_object_get(status, GENES_KEY), &text);
    return text;
}

/* Not a genome that was typed out, with or without a label. */
static bool is_like_a_name(const char *argument) {
    size_t digits = 0;
    for (const char *c = argument; *c; c++) digits += isdigit((unsigned char)*c) != 0;
    if (strchr(argument, '/') && !strpbrk(argument, "#\"\n")) return true;
    return !*argument || (isalpha((unsigned char)*argument) && !strpbrk(argument, ",=[") &&
                          digits < strlen(argument) * 3 / 4);
}

char *genome_source_text(const Context *context, const char *argument, const json_t *settings,
                         Marking marking, forage_error *error) {
    int64_t number;
    AUTO_FREE char *path = split_number(argument, &number);
    if (is_folder(path)) return text_from_run(context, path, number, settings, marking, error);
    if (path_exists(path)) {
        char *text = text_from_file(context->games, path, settings, marking, error);
        if (text && number >= 0) append(&text, PICK_MARK "%lld", (long long)number);
        return text;
    }
    if (!is_like_a_name(argument)) return formatted("%s", argument);
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "'%.200s' is not a file, a run folder, a genome or one of this game's "
                     "built-in names",
                     argument);
    return NULL;
}
