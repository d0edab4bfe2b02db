#include "search/surrogate/plain.h"

#include "base/settings.h"
#include "genome/genome.h"
#include "search/origin.h"
#include "search/state.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const Search *most_suitable(const Search *owner, const Problem *problem) {
    const Search *best = NULL;
    int most = 0;
    for (const Search *const *search = searches; *search; search++) {
        int merit = *search == owner ? 0 : (*search)->suitability(problem, &(forage_error){0});
        if (merit <= most) continue;
        best = *search;
        most = merit;
    }
    return best;
}

static bool complete(Plain *plain, const json_t *given, const Problem *problem,
                     forage_error *error) {
    json_decref(plain->settings);
    plain->settings = json_deep_copy(given);
    if (!search_prepare(plain->settings, given, problem, &plain->plan, error)) return false;
    plain->size = (size_t)forage_settings_integer(plain->settings, "population");
    return true;
}

bool plain_prepare(Plain *plain, const Search *owner, const forage_settings *settings,
                   const Problem *problem, forage_error *error) {
    *plain = (Plain){most_suitable(owner, problem)};
    json_auto_t *given = json_pack("{ss}", "search", plain->search->name);
    for (const forage_setting *row = owner->settings; row->name; row++)
        if (setting_find(plain->search->settings, row->name))
            json_object_set(given, row->name, json_object_get(settings, row->name));
    if (!complete(plain, given, problem, error)) return false;
    if (forage_settings_real(settings, "population") <= (double)small_population(problem))
        return true;
    json_object_set(given, "population", json_object_get(settings, "population"));
    return complete(plain, given, problem, error);
}

void plain_open(Plain *plain, const Problem *problem, const Population *founders,
                bool begins_late) {
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    plain->members = population_like(&model, plain->size);
    plain->heir = population_new(1, model.genome_bytes);
    plain->heir.size = min_size(founders->size, 1);
    if (founders->size) population_copy(&plain->heir, 0, founders, 0);
    plain->self =
        plain->search->open(plain->settings, problem, begins_late ? &plain->heir : founders);
}

void plain_close(Plain *plain) {
    if (plain->self) plain->search->close(plain->self);
    population_free(&plain->members);
    population_free(&plain->heir);
    json_decref(plain->settings);
}

Arrays plain_state(Plain *plain) {
    Arrays arrays = plain->search->state(plain->self);
    ADD_POPULATION(&arrays, "plain", &plain->members);
    add_reals(&arrays, "plain_heir", plain->heir.genome_bytes / sizeof(double),
              plain->heir.genomes);
    add_array(&arrays, (NamedArray){"plain_counts", ARRAY_INTEGERS,
                                    sizeof plain->counts / sizeof(int64_t), &plain->counts});
    return arrays;
}

void plain_begin(Plain *plain, const Round *round, const void *founder) {
    plain->counts.generations = round->generation + 1;
    plain->counts.batches = round->pending ? round->batch : round->generation + 1;
    plain->counts.heirs = founder != NULL;
    if (founder) memcpy(plain->heir.genomes, founder, plain->heir.genome_bytes);
}

Population plain_population(const Plain *plain) {
    return population_part(&plain->members, 0, (size_t)plain->counts.members);
}

static Round own_round(const Plain *plain, const Round *round) {
    Round own = *round;
    own.generation -= plain->counts.generations;
    own.batch -= plain->counts.batches;
    return own;
}

size_t plain_players(const Plain *plain, const Round *round) {
    Round own = own_round(plain, round);
    return plain->search->players(plain->self, &own);
}

void plain_ask(Plain *plain, const Round *round, const Population *players) {
    Round own = own_round(plain, round);
    Population population = plain_population(plain);
    plain->heir.size = (size_t)plain->counts.heirs;
    plain->search->ask(plain->self, &own, &population, players);
}

/* What was asked for before it began comes from outside. */
void plain_tell(Plain *plain, const Round *round, Population *players) {
    for (size_t i = 0; i < players->size; i++)
        for (size_t k = origin_of(players, i).start < 0 ? players->note_count : 0; k; k--)
            population_notes(players, i)[k - 1] = NAN;
    Round own = own_round(plain, round);
    Population population = population_like(&plain->members, (size_t)plain->counts.members);
    for (size_t i = 0; i < population.size; i++)
        population_copy(&population, i, &plain->members, i);
    plain->heir.size = (size_t)plain->counts.heirs;
    plain->search->tell(plain->self, &own, players, &population);
    if (population.size > plain->size) population_keep_best(&population, plain->size);
    plain->counts.members = (int64_t)population.size;
    for (size_t i = 0; i < population.size; i++)
        population_copy(&plain->members, i, &population, i);
    population_free(&population);
}

Population plain_finalists(const Plain *plain, const Round *round) {
    Round own = own_round(plain, round);
    Population population = plain_population(plain);
    return plain->search->finalists ? plain->search->finalists(plain->self, &own, &population)
                                    : population_best(&population, population.size);
}

void plain_read_gauges(const Plain *plain, const char *const *names, double *values) {
    const Search *search = plain->search;
    Population population = plain_population(plain);
    double own[MAX_GAUGES];
    bool has_gauges = population.size && search->read_gauges;
    if (has_gauges) search->read_gauges(plain->self, &population, own);
    for (size_t i = 0; names[i]; i++) {
        int place = has_gauges ? name_index(search->gauges, names[i]) : -1;
        values[i] = place < 0 ? NAN : own[place];
    }
}
