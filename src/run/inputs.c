#include "run/inputs.h"

#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "genome/genome.h"
#include "run/folder.h"
#include "run/status.h"
#include "search/search.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static char *best_of_run(const char *folder, forage_error *error) {
    json_auto_t *status = run_status(folder, error);
    const char *genome = json_text_at(json_object_get(status, "best"), "genome");
    if (*genome) return formatted("%s", genome);
    if (status) forage_error_set(error, FORAGE_BAD_INPUT, "%s has no checkpoint yet", folder);
    return NULL;
}

char *genome_source_text(const char *argument, forage_error *error) {
    if (is_folder(argument)) return best_of_run(argument, error);
    if (path_exists(argument)) return read_text_file(argument, MAX_INPUT_BYTES, error);
    bool like_a_name = isalpha((unsigned char)*argument) ||
                       (strchr(argument, '/') && !strchr(argument, '#')) || !*argument;
    if (!like_a_name) return formatted("%s", argument);
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "'%.200s' is not a file, a run folder, a genome or one of this game's "
                     "built-in names",
                     argument);
    return NULL;
}

bool parse_genome_source(const forage_genome *shape, const char *argument, const char *text,
                         void *genome, forage_error *error) {
    if (forage_genome_parse(shape, text, genome, error)) return true;
    if (strcmp(argument, text) != 0) error_add_context(error, argument);
    return false;
}

bool make_named_genome(const forage_game *game, const forage_world *world, const char *name,
                       uint64_t seed, void *genome) {
    int index = name_index(game->named_genomes, name);
    forage_rng rng = forage_rng_open(stream_for(seed, STREAM_NAMED_GENOME, 0), 0);
    if (index >= 0) game->make_named_genome(world, (size_t)index, &rng, genome);
    return index >= 0;
}

static json_t *input_of(const json_t *settings, const char *key) {
    return json_object_get(json_object_get(settings, INPUTS_KEY), key);
}

static bool is_inherited(const char *name, bool search_too) {
    if (!strcmp(name, "game") || !strcmp(name, "population") || !strcmp(name, "objective") ||
        !strcmp(name, "constraint"))
        return true;
    if (!strcmp(name, "preset") || !strcmp(name, "games") || is_search_setting(name))
        return search_too;
    return strcmp(name, INPUTS_KEY) != 0 && !setting_find(general_settings, name);
}

void inherit_settings(json_t *settings, json_t *base, bool search_too) {
    const char *game = forage_settings_text(settings, "game"), *name;
    if (game && strcasecmp(game, json_text_at(base, "game")) != 0) return;
    json_t *inputs = json_object(), *value;
    json_object_update(inputs, json_object_get(settings, INPUTS_KEY));
    json_object_foreach (base, name, value) {
        if (json_object_get(settings, name) || !is_inherited(name, search_too)) continue;
        json_object_set(settings, name, value);
        for (size_t i = 0; i < forage_settings_count(base, name); i++) {
            forage_input input = forage_settings_input(base, name, i);
            if (input.content) json_object_set(inputs, input.name, input_of(base, input.name));
        }
    }
    json_object_set_new(settings, INPUTS_KEY, inputs);
}

/* Splits DIR[:GENERATION]; the generation is -1 if none is given. The caller frees the result. */
static char *split_branch(const char *argument, int64_t *generation) {
    const char *colon = strrchr(argument, ':');
    size_t digits = colon && !is_folder(argument) ? strlen(colon + 1) : 0;
    bool numbered = digits && digits < 19 && strspn(colon + 1, "0123456789") == digits;
    *generation = numbered ? strtoll(colon + 1, NULL, 10) : -1;
    return formatted("%.*s", (int)(strlen(argument) - (numbered ? digits + 1 : 0)), argument);
}

bool inherit_from_source(json_t *settings, json_t *stored, forage_error *error) {
    bool branches = forage_settings_text(settings, "branch-from") != NULL;
    const char *setting = branches ? "branch-from" : "start-from";
    const char *source = forage_settings_text(settings, setting);
    if (!source) return true;
    AUTO_FREE char *key = input_key(setting, source);
    if (input_of(settings, key)) return true;
    /* A preset that is asked for should not be overridden by the source's search. */
    bool search_too = branches && !json_object_get(settings, "preset");
    int64_t generation;
    AUTO_FREE char *folder = branches ? split_branch(source, &generation) : formatted("%s", source);
    if (input_of(stored, key) && !path_exists(folder)) {
        inherit_settings(settings, stored, search_too);
    } else if (branches || is_folder(folder)) {
        json_auto_t *status = run_status(folder, error);
        if (!status) return false;
        inherit_settings(settings, json_object_get(status, "settings"), search_too);
    }
    return true;
}

/* One genome a line, with its fitness as a comment. */
static char *population_text(const Population *population, Layout layout) {
    forage_genome shape = {layout.genes, layout.real_genes ? 0 : FORAGE_MAX_DIGITS};
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) fatal("out of memory");
    for (size_t i = 0; i < population->size; i++) {
        AUTO_FREE char *genome = genome_format(&shape, population_genome(population, i));
        fprintf(stream, "%s # %.17g\n", genome, population->fitness[i]);
    }
    if (fclose(stream)) fatal("out of memory");
    return text;
}

static char *branch_text(const char *argument, forage_error *error) {
    int64_t generation;
    AUTO_FREE char *folder = split_branch(argument, &generation);
    Archive archive;
    Population population = {0};
    bool read = archive_open(folder, ARCHIVE_READ, &archive, error) &&
                archive_read_population(
                    &archive, generation < 0 ? archive.newest.last_generation : generation,
                    &population, error);
    char *text = read ? population_text(&population, archive.newest.layout) : NULL;
    population_free(&population);
    archive_close(&archive);
    return text;
}

static char *read_input(const forage_setting *setting, const char *value, forage_error *error) {
    char *text = setting->type == FORAGE_GENOME ? genome_source_text(value, error)
                 : setting->type == FORAGE_FILE ? read_text_file(value, MAX_INPUT_BYTES, error)
                                                : branch_text(value, error);
    if (text) return text;
    AUTO_FREE char *choices = join_names(setting->choices, ", ");
    bool may_be_a_slip = *choices && !path_exists(value);
    forage_error_set(error, error->status, "--%s: %s%s%s", setting->name, error->message,
                     may_be_a_slip ? "; built in are " : "", may_be_a_slip ? choices : "");
    return NULL;
}

static bool is_input(const forage_game *game, const forage_setting *setting, const char *value) {
    if (!strcmp(setting->name, "start-from")) return name_index(game->named_genomes, value) < 0;
    return !strcmp(setting->name, "branch-from") ||
           ((setting->type == FORAGE_FILE || setting->type == FORAGE_GENOME) &&
            name_index(setting->choices, value) < 0);
}

static bool load_input(const forage_setting *setting, const char *value, const json_t *settings,
                       const json_t *stored, json_t *inputs, forage_error *error) {
    AUTO_FREE char *key = input_key(setting->name, value);
    json_t *known = input_of(settings, key);
    if (!known && (is_folder(value) || !path_exists(value))) known = input_of(stored, key);
    if (json_is_string(known)) return json_object_set(inputs, key, known) == 0;
    AUTO_FREE char *text = read_input(setting, value, error);
    return text && json_object_set_new(inputs, key, json_string(text)) == 0;
}

bool load_inputs(const forage_game *game, json_t *settings, const json_t *stored,
                 forage_error *error) {
    json_auto_t *inputs = json_object();
    const char *name;
    json_t *values;
    json_object_foreach (settings, name, values) {
        const forage_setting *setting = find_game_setting(game, name);
        for (size_t i = 0; setting && i < forage_settings_count(settings, name); i++) {
            const char *value = json_string_value(settings_item(settings, name, i));
            if (value && is_input(game, setting, value) &&
                !load_input(setting, value, settings, stored, inputs, error))
                return false;
        }
    }
    json_object_del(settings, INPUTS_KEY);
    if (json_object_size(inputs)) json_object_set(settings, INPUTS_KEY, inputs);
    return true;
}

static bool parse_population(const forage_genome *shape, const char *text, Population *population,
                             forage_error *error) {
    size_t lines = 0;
    for (const char *c = text; *c; c++) lines += *c == '\n';
    *population = population_new(lines, genome_bytes(shape));
    AUTO_FREE char *copy = formatted("%s", text);
    char *rest = copy;
    for (size_t i = 0; i < lines; i++) {
        const char *line = strsep(&rest, "\n"), *comment = strchr(line, '#');
        population->fitness[i] = comment ? strtod(comment + 1, NULL) : -INFINITY;
        if (forage_genome_parse(shape, line, population_genome(population, i), error)) continue;
        error_add_context(error, "--branch-from");
        return false;
    }
    return true;
}

bool read_founders(const forage_game *game, const forage_world *world, const json_t *settings,
                   size_t most, Population *founders, forage_error *error) {
    const char *branch = forage_settings_text(settings, "branch-from");
    forage_input start = forage_settings_input(settings, "start-from", 0);
    if (branch && start.name)
        return bad_input(error, "give --start-from or --branch-from, not both");
    if (branch) {
        AUTO_FREE char *key = input_key("branch-from", branch);
        const char *text = json_string_value(input_of(settings, key));
        if (!parse_population(&world->genome, text, founders, error)) return false;
        if (founders->size > most) population_keep_best(founders, most);
    } else if (start.name) {
        *founders = population_new(1, genome_bytes(&world->genome));
        uint64_t seed = (uint64_t)json_integer_at(settings, "seed");
        return make_named_genome(game, world, start.name, seed, founders->genomes) ||
               parse_genome_source(&world->genome, start.name, start.content, founders->genomes,
                                   error);
    }
    return true;
}
