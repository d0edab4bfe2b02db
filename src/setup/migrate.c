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
    json_object_del(settings, RETIRED_KEY);
    forage_suggest_choice(settings, "search", "ga");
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
