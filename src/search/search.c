#include "search/search.h"

#include "base/settings.h"

#include <forage/toolkit.h>
#include <strings.h>

const forage_setting search_settings[] = {
    {"search", FORAGE_CHOICE, NULL, "the algorithm; by default, the one that suits the genome"},
    {"population", FORAGE_INTEGER, NULL, "genomes in a generation", 2, 1e7},
    {0}};

bool is_search_setting(const char *name) {
    const Search *const *search = searches;
    while (*search && !setting_find((*search)->settings, name)) search++;
    return *search || setting_find(search_settings, name);
}

const Search *search_of(const forage_settings *settings) {
    const char *name = forage_settings_text(settings, "search");
    const Search *const *search = searches;
    while (*search && (!name || strcasecmp((*search)->name, name) != 0)) search++;
    return *search;
}

size_t search_players(const forage_settings *settings) {
    const Search *search = search_of(settings);
    return search && search->planned_players
               ? search->planned_players(settings)
               : (size_t)forage_settings_integer(settings, "population");
}

/* One of the settings that belongs to other searches alone; NULL if there is none. */
static const char *foreign_setting(const Search *search, const json_t *settings) {
    for (const Search *const *other = searches; *other; other++)
        for (const forage_setting *row = (*other)->settings; row && row->name; row++)
            if (json_object_get(settings, row->name) && !setting_find(search->settings, row->name))
                return row->name;
    return NULL;
}

static int suitability(const Search *search, const json_t *given, const Problem *problem,
                       forage_error *error) {
    const char *foreign = foreign_setting(search, given);
    if (foreign) return bad_input(error, "--search %s has no setting --%s", search->name, foreign);
    int merit = search->suitability(problem, error);
    if (!merit)
        forage_error_set(error, FORAGE_BAD_INPUT, "--search %s %s", search->name, error->message);
    return merit;
}

static void name_those_that_can(const json_t *given, const Problem *problem, forage_error *error) {
    AUTO_FREE char *names = NULL;
    forage_error ignored;
    for (const Search *const *search = searches; *search; search++)
        if (suitability(*search, given, problem, &ignored))
            append(&names, "%s%s", names ? " or " : "", (*search)->name);
    if (names) forage_error_set(error, error->status, "%s; use %s", error->message, names);
}

static const Search *named_search(const json_t *given, const Problem *problem,
                                  forage_error *error) {
    const Search *search = search_of(given);
    if (search && suitability(search, given, problem, error)) return search;
    if (!search) {
        AUTO_FREE char *name = setting_text(json_object_get(given, "search"));
        forage_error_set(error, FORAGE_BAD_INPUT, "there is no --search '%.60s'", name);
    }
    name_those_that_can(given, problem, error);
    return NULL;
}

/* One that fits the game's suggestions goes before any that does not. */
static const Search *default_search(const json_t *settings, const json_t *given,
                                    const Problem *problem, forage_error *error) {
    enum { FITS_SUGGESTIONS = 1 << 16, IS_SUGGESTED = 1 << 17 };
    const Search *best = NULL;
    AUTO_FREE char *reasons = NULL;
    int best_merit = 0;
    for (const Search *const *search = searches; *search; search++) {
        int merit = suitability(*search, given, problem, error);
        if (!merit) append(&reasons, "%s%s", reasons ? "; " : "", error->message);
        else if (forage_settings_is(settings, "search", (*search)->name)) merit += IS_SUGGESTED;
        else if (!foreign_setting(*search, settings)) merit += FITS_SUGGESTIONS;
        if (merit <= best_merit) continue;
        best = *search;
        best_merit = merit;
    }
    if (!best) forage_error_set(error, FORAGE_BAD_INPUT, "no search fits: %s", reasons);
    return best;
}

const Search *search_prepare(forage_settings *settings, const forage_settings *given,
                             const Problem *problem, SearchPlan *plan, forage_error *error) {
    bool is_named = json_object_get(given, "search");
    const Search *search = is_named ? named_search(given, problem, error)
                                    : default_search(settings, given, problem, error);
    if (!search) return NULL;
    for (const char *name; (name = foreign_setting(search, settings));)
        json_object_del(settings, name);
    json_object_del(settings, "search"); /* its row lists no choices to check it by */
    *plan = (SearchPlan){.version = 1};
    bool prepared = settings_complete(search_settings, settings, error) &&
                    search->prepare(settings, problem, plan, error) &&
                    settings_complete(search_settings, settings, error);
    if (prepared && !is_named && search->suggest_as_default)
        search->suggest_as_default(settings, problem);
    json_object_set_new(settings, "search", json_string(search->name));
    return prepared ? search : NULL;
}

void search_keep_as_stored(const Search *search, forage_settings *settings,
                           const forage_settings *given, const forage_settings *stored) {
    if (!search || !search->suggest_as_default || !stored || search_of(stored) != search) return;
    for (const forage_setting *row = search->settings; row->name; row++)
        if (!json_object_get(stored, row->name) && !json_object_get(given, row->name))
            json_object_del(settings, row->name);
}
