#include "setup/setup.h"

#include "base/backend.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/text.h"
#include "base/threads.h"
#include "genome/genome.h"
#include "setup/game_check.h"
#include "setup/settings.h"
#include "setup/workdir.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const forage_game *implied_game(Games games, const json_t *settings) {
    for (Games game = games; *game; game++)
        for (const char *const *name = (*game)->selected_by; name && *name; name++)
            if (json_object_get(settings, *name)) return *game;
    return games[0];
}

static bool choose_game(Games games, Setup *setup, forage_error *error) {
    const json_t *given = json_object_get(setup->settings, "game");
    AUTO_FREE char *name =
        given ? setting_text(given) : formatted("%s", implied_game(games, setup->settings)->name);
    setup->game = find_game(games, name);
    json_object_del(setup->settings, "game"); /* its row lists no choices to check it by */
    if (setup->game) return check_game(setup->game, error);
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
    json_auto_t *length = length_setting(setup->settings);
    if (json_object_size(length) < 2) return true;
    void *first = json_object_iter(length);
    return bad_input(error, "give --%s or --%s, not both", json_object_iter_key(first),
                     json_object_iter_key(json_object_iter_next(length, first)));
}

/* Checks the settings twice: before the game reads them, and again with what it has suggested. */
static bool complete_settings(const forage_game *game, json_t *settings, forage_error *error) {
    if (!settings_complete(general_settings, settings, error) ||
        !settings_complete(game->settings, settings, error))
        return false;
    if (game->suggest) game->suggest(settings);
    forage_suggest(settings, "games", 10);
    return settings_complete(general_settings, settings, error) &&
           settings_complete(game->settings, settings, error) &&
           json_object_set_new(settings, "game", json_string(game->name)) == 0;
}

static bool open_shape(Setup *setup, forage_error *error) {
    if (shape_open(&setup->world.genome, &setup->problem.shape, error)) return true;
    AUTO_FREE char *context = formatted("the game %s", setup->game->name);
    error_add_context(error, context);
    return false;
}

/* A game that brings a GPU kernel of its own needs none in forage. */
static bool chosen_backend(const Context *context, const forage_game *game, forage_backend *backend,
                           forage_error *error) {
    const char *name = forage_settings_text(context->options, "backend");
    *backend = FORAGE_CUDA;
    if (context_has(context, TRYING_GPUS) && !game->has_gpu())
        return bad_input(error, "this rank was given no GPU");
    return (game->has_gpu && forage_settings_is(context->options, "backend", "cuda")) ||
           backend_choose(name ? name : "auto", backend, error);
}

static bool open_world(const Context *context, Setup *setup, forage_error *error) {
    forage_backend backend;
    setup->world.genome = setup->game->genome;
    setup->world_is_open =
        chosen_backend(context, setup->game, &backend, error) &&
        (!setup->game->open || setup->game->open(setup->settings, backend, &setup->world, error));
    return setup->world_is_open && open_shape(setup, error);
}

double setup_memory_bytes(const Setup *setup) {
    enum { COPIES_OF_A_GENOME = 5, OTHER_BYTES_PER_GENOME = 200 };
    double bytes = (double)genome_bytes(&setup->problem.shape),
           population = (double)setup->population;
    double founders = json_object_get(setup->settings, "branch-from")
                          ? fmax((double)setup->branch.size, population) + population
                          : 0;
    return setup->plan.memory_bytes +
           population * (COPIES_OF_A_GENOME * bytes + OTHER_BYTES_PER_GENOME) + founders * bytes;
}

bool setup_check_size(const Setup *setup, forage_error *error) {
    double needed = setup_memory_bytes(setup);
    if (needed > memory_limit_bytes())
        return bad_input(error, "--population %zu needs about %s of memory, and there is %s",
                         setup->population, bytes_text(needed).text,
                         bytes_text(memory_limit_bytes()).text);
    int64_t last = last_generation(setup->settings);
    if (last < 0)
        return bad_input(error, "--budget must cover one generation: at least %zu games",
                         setup->population * setup->games);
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
    const forage_setting *tables[] = {general_settings, study_settings, search_settings,
                                      setup->search->settings, setup->game->settings};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const forage_setting *row = tables[i]; row && row->name; row++)
            move_to_end(setup->settings, row->name);
    move_to_end(setup->settings, INPUTS_KEY);
}

static bool open_search(const json_t *given, Setup *setup, forage_error *error) {
    json_t *settings = setup->settings;
    Problem *problem = &setup->problem;
    problem->free_genes = free_gene_count(&problem->shape);
    problem->seed = setup->seed = (uint64_t)json_integer_at(settings, "seed");
    problem->games = setup->games = (size_t)json_integer_at(settings, "games");
    problem->costly = setup->world.costly;
    if (!goal_open(settings, measure_names(setup->game, &setup->world),
                   measure_count(setup->game, &setup->world), &problem->goal, error))
        return false;
    if (problem->goal.objectives > 1 && length_of(settings).may_end_early)
        return bad_input(error, "--target and --patience need a single objective");
    setup->search = search_prepare(settings, given, problem, &setup->plan, error);
    setup->population = (size_t)json_integer_at(settings, "population");
    return setup->search != NULL;
}

/* The game and the search may each have suggested a length. */
static bool complete_length(json_t *settings, const json_t *given, forage_error *error) {
    json_auto_t *length = length_setting(given), *suggested = length_setting(settings);
    const char *name;
    json_t *value;
    json_object_foreach (suggested, name, value)
        if (json_object_size(length) && !json_object_get(length, name))
            json_object_del(settings, name);
    if (!json_object_size(suggested)) forage_suggest(settings, "generations", 100);
    if (!json_object_size(length) && json_object_get(settings, "budget"))
        json_object_del(settings, "generations");
    json_t *game = json_incref(json_object_get(settings, "game"));
    json_object_del(settings, "game");
    bool complete = settings_complete(general_settings, settings, error);
    json_object_set_new(settings, "game", game);
    return complete;
}

static bool complete_study_settings(const Setup *setup, forage_error *error) {
    json_t *settings = setup->settings;
    for (const forage_setting *row = study_settings; row->name; row++) {
        if (setting_find(setup->game->settings, row->name)) continue;
        if (!settings_complete((const forage_setting[]){*row, {0}}, settings, error)) return false;
        if (forage_settings_is(settings, row->name, "auto")) json_object_del(settings, row->name);
    }
    bool suits_arrival = setup->world.costly && !setup->world.rivals;
    return suits_arrival || setting_find(setup->game->settings, "order") ||
           !forage_settings_is(settings, "order", "arrival") ||
           bad_input(error,
                     "--order arrival is for simulators and costly games without self-play, "
                     "and %s is none",
                     setup->game->name);
}

bool setup_begin(Games games, Setup *setup, forage_error *error) {
    if (!choose_game(games, setup, error) || !check_names(games, setup, error) ||
        !complete_settings(setup->game, setup->settings, error) ||
        !goal_complete(setup->settings, error))
        return false;
    workdir_resolve(setup->settings);
    return true;
}

bool setup_finish(const Context *context, const json_t *given, Setup *setup, forage_error *error) {
    json_auto_t *length = length_setting(given);
    setup->length_is_default = !json_object_size(length);
    if (!open_world(context, setup, error) || !complete_study_settings(setup, error) ||
        !open_search(given, setup, error) || !complete_length(setup->settings, given, error))
        return false;
    put_in_table_order(setup);
    return setup_check_size(setup, error);
}

bool setup_reopen(const Context *context, json_t *settings, Setup *setup, forage_error *error) {
    *setup = (Setup){.settings = json_copy(settings), .notation_is_given = true};
    if (setup_begin(context->games, setup, error) && setup_finish(context, settings, setup, error))
        return true;
    setup_close(setup);
    return false;
}

static void close_own(Setup *setup) {
    shape_close(&setup->problem.shape);
    if (setup->world_is_open && setup->game->close) setup->game->close(&setup->world);
    population_free(&setup->founders);
    population_free(&setup->branch);
    reused_free(&setup->reused);
    free(setup->remarks);
    json_decref(setup->settings);
}

bool setup_has_digests(const Setup *setup, json_t *digests) {
    const Slots *slots = setup->game->slots;
    json_auto_t *now = slots && slots->digests ? slots->digests(&setup->world, false) : NULL;
    const char *name;
    json_t *digest;
    json_object_foreach (digests, name, digest)
        if (!json_equal(digest, json_object_get(now, name))) return false;
    return json_object_size(digests) > 0;
}

void setup_close(Setup *setup) {
    if (threads_left_behind()) return; /* a stuck thread may be using the world */
    if (setup->on_gpu) close_own(setup->on_gpu);
    free(setup->on_gpu);
    close_own(setup);
    *setup = (Setup){0};
}

void setup_report_backend(const Context *context, const Setup *setup) {
    forage_backend chosen;
    forage_error ignored;
    if (!chosen_backend(context, setup->game, &chosen, &ignored) || chosen == setup->world.backend)
        return;
    if (!forage_settings_is(context->options, "backend", "auto") ||
        (setup->game->play_batch && !setup->world.costly && !context_has(context, "quiet")))
        notice("the %s back end does not fit these settings; using %s", backend_names[chosen],
               backend_names[setup->world.backend]);
}
