#include "setup/migrate.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "setup/place.h"
#include "setup/settings.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static void fill_in(const forage_setting *table, json_t *settings) {
    for (; table && table->name; table++) {
        const forage_setting row[] = {*table, {0}};
        forage_error ignored;
        if (!json_object_get(settings, table->name)) settings_complete(row, settings, &ignored);
    }
}

void migrate_settings(Games games, json_t *settings) {
    if (!json_object_get(settings, "population")) return;
    if (!json_object_get(settings, "search"))
        json_object_update_new(settings, json_pack("{ss si}", "search", "ga", DEFAULTS_KEY, 1));
    /* A simulator's run has had cases to keep since format 3. */
    if (forage_settings_is(settings, "game", "external") &&
        !json_object_get(settings, KEEP_CASES_KEY))
        forage_suggest(settings, DEFAULTS_KEY, 2);
    /* Programs ran in place until games had folders, and so cases to keep. */
    if (json_object_get(settings, "command") && !json_object_get(settings, KEEP_CASES_KEY))
        json_object_set_new(settings, IN_PLACE_KEY, json_true());
    const Search *search = search_of(settings);
    const forage_game *game = games ? find_game(games, json_text_at(settings, "game")) : NULL;
    fill_in(general_settings, settings);
    if (search) fill_in(search->settings, settings);
    if (game) fill_in(game->settings, settings);
}

void migrate_snapshot(Snapshot *snapshot) {
    migrate_settings(NULL, snapshot->settings);
    if (json_integer_at(snapshot->origin, "format_version") != 1) return;
    json_t *progress = snapshot->progress, *value;
    double seconds = 0;
    const char *use;
    json_object_foreach (json_object_get(progress, "seconds"), use, value)
        seconds += json_number_value(value);
    json_object_set_new(progress, "evolved_seconds", json_real(seconds));
    if (!snapshot->layout.real_genes)
        json_object_set_new(progress, "genes",
                            json_pack("[{ss sI si}]", "type", "digit", "count",
                                      (json_int_t)snapshot->layout.genes, "max",
                                      FORAGE_MAX_DIGITS - 1));
}

/* Any member will do as a witness, unless it kept its fitness from an earlier generation. */
static void find_witnesses(const Population *population, const json_t *settings,
                           const Arrays *witnesses) {
    if (forage_settings_is(settings, "survival", "plus") &&
        forage_settings_is(settings, "parent-fitness", "keep"))
        return;
    const NamedArray *genomes = &witnesses->items[0], *tallies = &witnesses->items[1];
    size_t bytes = population->genome_bytes, count = genomes->count / bytes;
    for (size_t i = 0; i < count; i++) {
        size_t member = i * population->size / count;
        memcpy((uint8_t *)genomes->values + i * bytes, population_genome(population, member),
               bytes);
        ((double *)tallies->values)[i * tallies->count / count + TALLY_SUM] =
            population->fitness[member] * forage_settings_real(settings, "games");
    }
}

void migrate_foothold(const Foothold *foothold, const json_t *settings, const Arrays *search,
                      const Arrays *witnesses) {
    const json_t *standings = json_object_get(foothold->progress, "standings");
    if (!standings) return;
    for (const NamedArray *array = search->items; array->name; array++)
        for (size_t i = 0; !strcmp(array->name, "standings") && i < array->count; i++)
            ((double *)array->values)[i] = json_measure_value(json_array_get(standings, i));
    if (witnesses) find_witnesses(&foothold->population, settings, witnesses);
}

static void suggest_format_1(json_t *settings, const forage_genome *shape) {
    forage_suggest(settings, "population", 100);
    forage_suggest(settings, "generations", 100);
    forage_suggest(settings, "tournament-size", 4);
    forage_suggest_choice(settings, "selection", "tournament");
    forage_suggest_choice(settings, "survival", "generational");
    forage_suggest_choice(settings, "parent-fitness", "replay");
    forage_suggest_choice(settings, "crossover", shape->digits ? "uniform" : "blend");
    forage_suggest_choice(settings, "mutation", shape->digits ? "redraw" : "nudge");
    forage_suggest(settings, "mutation-rate", fmin(0.25, 2 / (double)shape->length));
    if (shape->digits) return;
    forage_suggest(settings, "blend-weight", 0.5);
    forage_suggest(settings, "blend-spread", 1);
    forage_suggest(settings, "mutation-step", 0.3);
}

/* What a search makes of the settings; NULL if it refuses them. */
static json_t *prepared(json_t *settings, const json_t *given, Problem problem, bool costly) {
    json_auto_t *copy = json_copy(settings);
    forage_error ignored;
    problem.costly = costly;
    return search_prepare(copy, given, &problem, &(SearchPlan){0}, &ignored) ? json_incref(copy)
                                                                             : NULL;
}

/* Slow games had the quick ones' search and way of breeding, and a length in generations. */
static void suggest_format_2(json_t *settings, const json_t *given, const Problem *problem) {
    static const char *const names[] = {"search", "survival", "tournament-size", "parent-fitness",
                                        "clones"};
    json_auto_t *quick = prepared(settings, given, *problem, false);
    for (size_t i = 0; quick && i < COUNT_OF(names); i++)
        if (!json_object_get(settings, names[i]) && json_object_get(quick, names[i]))
            json_object_set(settings, names[i], json_object_get(quick, names[i]));
    if (forage_settings_is(quick, "search", "ga") &&
        !shape_has(&problem->shape, FORAGE_GENE_PERMUTATION))
        forage_suggest(settings, "population", forage_settings_real(quick, "population"));
    json_auto_t *slow = prepared(settings, given, *problem, true);
    if (!json_object_get(slow, "budget") || json_object_get(settings, "budget")) return;
    double genomes = clamp(100 * (double)problem->free_genes, 500, 5000);
    forage_suggest(settings, "generations",
                   fmax(10 * ceil(genomes / forage_settings_real(slow, "population") / 10), 30));
}

void suggest_earlier_defaults(json_t *settings, const json_t *given, const Problem *problem) {
    static const char *const in_format_1[] = {
        "island-size",     "refound-every", "merge-at",       "selection",
        "tournament-size", "threshold-low", "threshold-high", "crossover",
        "blend-weight",    "blend-spread",  "mutation",       "mutation-rate",
        "mutation-step",   "survival",      "parent-fitness", NULL};
    if (json_integer_at(settings, DEFAULTS_KEY) == 2 && problem->costly)
        suggest_format_2(settings, given, problem);
    if (json_integer_at(settings, DEFAULTS_KEY) != 1) return;
    forage_suggest_choice(settings, "search", "ga");
    if (!forage_settings_is(settings, "search", "ga")) return;
    for (const forage_setting *row = search_of(settings)->settings; row->name; row++) {
        if (name_index(in_format_1, row->name) >= 0 || json_object_get(given, row->name)) continue;
        json_object_del(settings, row->name);
        fill_in((const forage_setting[]){*row, {0}}, settings);
    }
    suggest_format_1(settings, &problem->shape);
}

bool is_population_text(const char *input) { return strchr(input, '\n') != NULL; }

/* One genome a line, with its fitness as a comment. */
bool parse_population_text(const forage_genome *shape, const char *text, Population *population,
                           forage_error *error) {
    size_t lines = 0;
    for (const char *c = text; *c; c++) lines += *c == '\n';
    *population = population_new(lines, genome_bytes(shape));
    AUTO_FREE char *copy = formatted("%s", text);
    char *rest = copy;
    for (size_t i = 0; i < lines; i++) {
        const char *line = strsep(&rest, "\n"), *comment = strchr(line, '#');
        population->fitness[i] = comment ? strtod(comment + 1, NULL) : -INFINITY;
        if (!forage_genome_parse(shape, line, population_genome(population, i), error))
            return false;
    }
    return true;
}
