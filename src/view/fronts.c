#include "view/fronts.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "search/front.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_MEMBERS = 500, CANDIDATES = 8 * MOST_MEMBERS, HISTORY_POINTS = 50 };

static double sign_of(const json_t *settings, size_t objective) {
    double sign;
    split_objective(json_string_value(settings_item(settings, "objective", objective)), &sign);
    return sign;
}

int64_t read_front(const Archive *archive, int64_t generation, Population *front) {
    int64_t kept = archive_nearest_kept(archive, generation);
    Population population;
    forage_error ignored;
    if (kept < 0 || kept > generation ||
        !archive_read_population(archive, kept, &population, &ignored))
        return -1;
    bool has_outcomes = population.outcome_count > 2;
    if (has_outcomes) *front = front_of(&population);
    population_free(&population);
    return has_outcomes ? kept : -1;
}

double front_hypervolume(const Population *front, const json_t *settings, json_t *reference) {
    if (json_object_size(reference) + 1 != front->outcome_count) return NAN;
    double point[FORAGE_MAX_MEASURES + 1] = {0};
    size_t i = 0;
    for (void *at = json_object_iter(reference); at; at = json_object_iter_next(reference, at), i++)
        point[i] = sign_of(settings, i) * json_measure_value(json_object_iter_value(at));
    return isnan(point[0]) ? NAN : hypervolume(front, point);
}

/* The place of the ith of `count` members that are spread from the first to the last. */
static size_t spread_place(const Population *front, size_t i, size_t count) {
    return count > 1 ? i * (front->size - 1) / (count - 1) : 0;
}

json_t *front_points(const Population *front, const json_t *settings, size_t most) {
    json_t *points = json_array();
    for (size_t i = 0, count = min_size(front->size, most); i < count; i++) {
        const double *outcomes = population_outcomes(front, spread_place(front, i, count));
        json_t *point = json_array();
        for (size_t k = 0; k + 1 < front->outcome_count; k++)
            json_array_append_new(point, json_measure(sign_of(settings, k) * outcomes[k]));
        json_array_append_new(points, point);
    }
    return points;
}

typedef struct {
    const Lens *lens;
    Population candidates;
} Sieve;

static void sift(Population *candidates) {
    Population front = front_of(candidates);
    candidates->size = min_size(front.size, CANDIDATES / 2);
    for (size_t i = 0; i < candidates->size; i++)
        population_copy(candidates, i, &front, spread_place(&front, i, candidates->size));
    population_free(&front);
}

static bool add_candidate(void *context, const Evaluation *row) {
    Sieve *sieve = context;
    Population *all = &sieve->candidates;
    double *outcomes = population_outcomes(all, all->size);
    if (row->company || !lens_outcomes(sieve->lens, row, outcomes)) return true;
    memcpy(population_genome(all, all->size), row->call.genome, all->genome_bytes);
    all->fitness[all->size++] = outcomes[0];
    if (all->size == CANDIDATES) sift(all);
    return true;
}

static Population front_of_record(const Lens *lens) {
    Population model = {.genome_bytes = genome_bytes(&lens->shape),
                        .outcome_count = lens->goal.objectives + 1};
    Sieve sieve = {lens, population_like(&model, CANDIDATES)};
    sieve.candidates.size = 0;
    forage_error ignored;
    record_visit(lens->archive, 0, add_candidate, &sieve, &ignored);
    sift(&sieve.candidates);
    return sieve.candidates;
}

json_t *front_so_far(const Archive *archive, const json_t *status, const forage_genome *shape,
                     const Lens *lens) {
    const json_t *settings = json_object_get(status, "settings");
    Population front;
    if (lens && lens->goal.objectives && json_integer_at(settings, "games") == 1)
        front = front_of_record(lens);
    else if (read_front(archive, archive->newest.last_generation, &front) < 0) return NULL;
    json_auto_t *points = front_points(&front, settings, MOST_MEMBERS);
    size_t count = json_array_size(points);
    json_t *members = count ? json_array() : NULL;
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *genome =
            genome_format(shape, population_genome(&front, spread_place(&front, i, count)));
        json_array_append_new(members,
                              json_pack("{so sO s[]}", "genome", json_label(genome), "objectives",
                                        json_array_get(points, i), "stderr"));
    }
    population_free(&front);
    return members;
}

typedef struct {
    const Lens *lens;
    json_t *places; /* of the members, by key_of */
    double *sums;   /* by member: each constraint's, and then the number of rows */
} Margins;

static ShortText key_of(const Lens *lens, const void *genome) {
    ShortText key;
    snprintf(key.text, sizeof key.text, "%" PRIx64,
             hash_bytes(0, genome, genome_bytes(&lens->shape)));
    return key;
}

static bool add_margins(void *context, const Evaluation *row) {
    const Margins *margins = context;
    const Goal *goal = &margins->lens->goal;
    const json_t *place =
        json_object_get(margins->places, key_of(margins->lens, row->call.genome).text);
    if (!place || row->result.status != CALL_OK) return true;
    double *sums = margins->sums + (size_t)json_integer_value(place) * (goal->constraints + 1);
    for (size_t i = 0; i < goal->constraints; i++)
        sums[i] += output_named(row, goal->aims[goal->objectives + i].name);
    sums[goal->constraints]++;
    return true;
}

void add_constraints(json_t *members, const Lens *lens) {
    size_t constraints = lens->goal.constraints, bytes = genome_bytes(&lens->shape), i;
    if (!constraints || !json_array_size(members)) return;
    json_auto_t *places = json_object();
    AUTO_FREE double *sums = allocate(json_array_size(members), (constraints + 1) * sizeof *sums);
    AUTO_FREE char *genome = allocate(1, bytes);
    forage_error ignored;
    json_t *member;
    json_array_foreach (members, i, member)
        if (forage_genome_parse(&lens->shape, json_text_at(member, "genome"), genome, &ignored))
            json_object_set_new(places, key_of(lens, genome).text, json_integer((json_int_t)i));
    record_visit(lens->archive, 0, add_margins, &(Margins){lens, places, sums}, &ignored);
    json_array_foreach (members, i, member) {
        const double *own = sums + i * (constraints + 1);
        json_t *means = own[constraints] > 0 ? json_array() : NULL;
        for (size_t k = 0; means && k < constraints; k++)
            json_array_append_new(means, json_measure(own[k] / own[constraints]));
        json_object_update_missing_new(member, json_pack("{so*}", "constraints", means));
    }
}

static json_t *front_row(const Population *front, int64_t generation, const json_t *settings,
                         json_t *reference) {
    json_t *row = json_pack("[Io]", (json_int_t)generation,
                            json_measure(front_hypervolume(front, settings, reference)));
    for (size_t k = 0; k + 1 < front->outcome_count; k++) {
        double best = NAN;
        for (size_t i = 0; i < front->size; i++)
            best = fmax(best, population_outcomes(front, i)[k]);
        json_array_append_new(row, json_measure(sign_of(settings, k) * best));
    }
    return row;
}

json_t *front_history(const Archive *archive, const json_t *settings, json_t *reference) {
    json_t *rows = json_array();
    int64_t last = archive->newest.last_generation, shown = -1;
    for (int64_t wanted = 0; last >= 0;) {
        Population front;
        int64_t kept = read_front(archive, wanted, &front);
        if (kept > shown) json_array_append_new(rows, front_row(&front, kept, settings, reference));
        if (kept > shown) shown = kept;
        if (kept >= 0) population_free(&front);
        if (wanted == last) break;
        /* Closer together at first, for a logarithmic axis. */
        wanted += 1 + (wanted / 4 < last / HISTORY_POINTS ? wanted / 4 : last / HISTORY_POINTS);
        if (wanted > last) wanted = last;
    }
    return rows;
}
