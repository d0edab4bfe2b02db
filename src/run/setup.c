#include "run/setup.h"

#include "base/backend.h"
#include "base/error.h"
#include "base/genome.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "run/inputs.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_GENES = 1000000 };

const forage_game *find_game(Games games, const char *name) {
    while (*games && strcasecmp((*games)->name, name) != 0) games++;
    return *games;
}

static bool choose_game(Games games, Setup *setup, forage_error *error) {
    const json_t *given = json_object_get(setup->settings, "game");
    AUTO_FREE char *name = given ? setting_text(given) : formatted("%s", games[0]->name);
    setup->game = find_game(games, name);
    json_object_del(setup->settings, "game"); /* its row lists no choices to check it by */
    if (setup->game) return true;
    AUTO_FREE char *names = NULL;
    for (; *games; games++) append(&names, "%s%s", names ? ", " : "", (*games)->name);
    return bad_input(error, "--game must be one of %s, not '%.60s'", names, name);
}

static bool check_names(Games games, const Setup *setup, forage_error *error) {
    const char *name;
    json_t *value;
    json_object_foreach (setup->settings, name, value) {
        if (!strcmp(name, INPUTS_KEY) || find_game_setting(setup->game, name)) continue;
        while (*games && !find_game_setting(*games, name)) games++;
        return bad_input(error, "--%.60s is not a setting of %s%s%s", name, setup->game->name,
                         *games ? "; add --game " : "", *games ? (*games)->name : "");
    }
    return !json_object_get(setup->settings, "budget") ||
           !json_object_get(setup->settings, "generations") ||
           bad_input(error, "give --generations or --budget, not both");
}

/* Twice over: the game reads checked values, and what it suggests is checked in turn. */
static bool complete_settings(const forage_game *game, json_t *settings, forage_error *error) {
    if (!settings_complete(general_settings, settings, error) ||
        !settings_complete(game->settings, settings, error))
        return false;
    if (game->suggest) game->suggest(settings);
    forage_suggest(settings, "games", 10);
    forage_suggest(settings, "generations", 100);
    if (json_object_get(settings, "budget")) json_object_del(settings, "generations");
    return settings_complete(general_settings, settings, error) &&
           settings_complete(game->settings, settings, error) &&
           json_object_set_new(settings, "game", json_string(game->name)) == 0;
}

static bool check_gene(const forage_genome *shape, size_t index) {
    for (size_t i = 0; i < shape->symmetry_count; i++)
        if (!shape->digits || shape->symmetries[i].places[index] >= shape->length) return false;
    if (shape->digits)
        return !shape->alleles ||
               (shape->alleles[index] && !(shape->alleles[index] >> shape->digits));
    const forage_gene *gene = &shape->genes[index];
    bool own_start = gene->held || gene->start_min != 0 || gene->start_max != 0;
    return gene->name && gene->min <= gene->max && isfinite(gene->max - gene->min) &&
           (!own_start ||
            (gene->min <= gene->start_min && gene->start_min <= gene->max &&
             (gene->held || gene->start_min <= gene->start_max) && gene->start_max <= gene->max));
}

/* For the authors of games. */
static bool check_game(const Setup *setup, forage_error *error) {
    const forage_genome *shape = &setup->world.genome;
    const char *name = setup->game->name;
    if (!setup->game->play && !setup->game->play_batch)
        return bad_input(error, "the game %s has neither play nor play_batch", name);
    if (!shape->length || shape->length > MAX_GENES ||
        (shape->digits ? shape->digits < 2 || shape->digits > FORAGE_MAX_DIGITS : !shape->genes))
        return bad_input(error,
                         "the game %s needs a genome of 1 to %d genes, with 2 to %d digits or a "
                         "list of real genes",
                         name, MAX_GENES, FORAGE_MAX_DIGITS);
    for (size_t i = 0; i < shape->length; i++)
        if (!check_gene(shape, i))
            return bad_input(error, "gene %zu of the game %s needs %s", i, name,
                             shape->digits ? "alleles among its digits, and images among its genes"
                                           : "a name, finite bounds and a start within them");
    return true;
}

static bool chosen_backend(const Context *context, forage_backend *backend, forage_error *error) {
    const char *name = forage_settings_text(context->options, "backend");
    return backend_choose(name ? name : "auto", backend, error);
}

static bool open_world(const Context *context, Setup *setup, forage_error *error) {
    forage_backend backend;
    setup->world.genome = setup->game->genome;
    setup->world_is_open =
        chosen_backend(context, &backend, error) &&
        (!setup->game->open || setup->game->open(setup->settings, backend, &setup->world, error));
    return setup->world_is_open && check_game(setup, error);
}

static bool check_size(const Setup *setup, forage_error *error) {
    enum { COPIES_OF_A_GENOME = 5, OTHER_BYTES_PER_GENOME = 200 };
    double needed =
        (double)setup->search.population *
        (COPIES_OF_A_GENOME * (double)genome_bytes(&setup->world.genome) + OTHER_BYTES_PER_GENOME);
    if (needed > memory_limit_bytes())
        return bad_input(error, "--population %zu needs about %s of memory, and there is %s",
                         setup->search.population, bytes_text(needed).text,
                         bytes_text(memory_limit_bytes()).text);
    int64_t last = last_generation(setup->settings);
    if (last < 0)
        return bad_input(error, "--budget must cover one generation: at least %zu games",
                         setup->search.population * setup->games);
    return last <= MAX_GENERATION ||
           bad_input(error, "--budget gives more than the limit of %d generations", MAX_GENERATION);
}

/* Setting a key anew moves it to the end. */
static void move_to_end(json_t *settings, const char *name) {
    json_t *value = json_incref(json_object_get(settings, name));
    json_object_del(settings, name);
    if (value) json_object_set_new(settings, name, value);
}

static void put_in_table_order(const Setup *setup) {
    for (int i = 0; i < SETTINGS_TABLES; i++)
        for (const forage_setting *row = tables_of(setup->game).tables[i]; row && row->name; row++)
            move_to_end(setup->settings, row->name);
    move_to_end(setup->settings, INPUTS_KEY);
}

static bool open_all(const Context *context, json_t *stored, Setup *setup, forage_error *error) {
    json_t *settings = setup->settings;
    if (!inherit_from_source(settings, stored, error) ||
        !choose_game(context->games, setup, error) || !check_names(context->games, setup, error) ||
        !complete_settings(setup->game, settings, error) ||
        !load_inputs(setup->game, settings, stored, error) || !open_world(context, setup, error))
        return false;
    setup->seed = (uint64_t)json_integer_at(settings, "seed");
    setup->games = (size_t)json_integer_at(settings, "games");
    return search_open(settings, &setup->world.genome, setup->seed, &setup->search, error) &&
           check_size(setup, error) &&
           read_founders(setup->game, &setup->world, settings, setup->search.population,
                         &setup->founders, error);
}

bool setup_open(const Context *context, json_t *given, json_t *stored, Setup *setup,
                forage_error *error) {
    *setup = (Setup){.settings = json_copy(given)};
    bool opened = open_all(context, stored, setup, error);
    if (opened) put_in_table_order(setup);
    else setup_close(setup);
    return opened;
}

void setup_close(Setup *setup) {
    if (setup->world_is_open && setup->game->close) setup->game->close(&setup->world);
    search_close(&setup->search);
    population_free(&setup->founders);
    json_decref(setup->settings);
    *setup = (Setup){0};
}

void setup_report_backend(const Context *context, const Setup *setup) {
    forage_backend chosen;
    forage_error ignored;
    if (!chosen_backend(context, &chosen, &ignored) || chosen == setup->world.backend) return;
    if (!forage_settings_is(context->options, "backend", "auto") ||
        (setup->game->play_batch && !context_has(context, "quiet")))
        notice("the %s back end does not fit these settings; using %s", backend_names[chosen],
               backend_names[setup->world.backend]);
}
