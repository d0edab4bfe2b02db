/* A search without a run around it, for trials.py to drive: no files, no processes, and a clock of
 * the caller's own. Every objective is minimised. */
#include "genome/genome.h"
#include "search/search.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Problem problem;
    json_t *settings;
    const Search *search;
    void *self;
    Round round;
    Population founders, population;
    Population pending, heard; /* the first `pending.size` and `heard_count` count */
    size_t heard_count;
    int64_t *ids, next_id; /* of the pending */
} Seam;

enum { MOST_PENDING = 1 << 14 };

/* `task` has genes, settings, seed, objectives, constraints (of which the last `equalities` are
 * such), residuals, measures (the length of a result), noisy, arrival, and perhaps start. */
FORAGE_API Seam *seam_open(const char *task);
FORAGE_API void seam_close(Seam *seam);
/* Asks for a batch, and returns its size. The genomes of a trial are numbered from 0. */
FORAGE_API size_t seam_ask(Seam *seam, double *genomes);
/* Takes one result, as Population's measures, and tells the search once it has a generation. */
FORAGE_API void seam_hear(Seam *seam, int64_t id, const double *measures);
/* Returns how many it wrote. */
FORAGE_API size_t seam_finalists(const Seam *seam, double *genomes);

static size_t count_at(const json_t *task, const char *key) {
    return (size_t)json_integer_value(json_object_get(task, key));
}

static Goal goal_of(const json_t *task) {
    Goal goal = {count_at(task, "objectives"), count_at(task, "constraints"),
                 .has_residuals = json_is_true(json_object_get(task, "residuals"))};
    size_t aims = goal_aim_count(&goal);
    for (size_t i = 0; i < aims; i++)
        goal.aims[i] = (Aim){"aim", i, -1, i + count_at(task, "equalities") >= aims, 1e-4};
    return goal;
}

static Population founders_of(const json_t *start, const forage_genome *shape) {
    Population founders = population_new(json_array_size(start) > 0, genome_bytes(shape));
    for (size_t i = 0; i < json_array_size(start); i++)
        ((double *)population_genome(&founders, 0))[i] =
            json_number_value(json_array_get(start, i));
    return founders;
}

Seam *seam_open(const char *text) {
    json_auto_t *task = json_loads(text, 0, NULL);
    Seam *seam = allocate(1, sizeof *seam);
    Problem *problem = &seam->problem;
    *problem = (Problem){
        .goal = goal_of(task), .seed = count_at(task, "seed"), .games = 1, .costly = true};
    forage_error error;
    if (!shape_from_description(json_object_get(task, "genes"), &problem->shape, &error))
        fatal(error.message);
    problem->free_genes = free_gene_count(&problem->shape);
    json_t *given = json_object_get(task, "settings");
    seam->settings = json_copy(given);
    seam->search = search_prepare(seam->settings, given, problem, &(SearchPlan){0}, &error);
    if (!seam->search) fatal(error.message);
    seam->founders = founders_of(json_object_get(task, "start"), &problem->shape);
    seam->self = seam->search->open(seam->settings, problem, &seam->founders);
    seam->round =
        (Round){.pending = json_is_true(json_object_get(task, "arrival")) ? &seam->pending : NULL,
                .noise = json_is_true(json_object_get(task, "noisy")) ? NOISE_YES : NOISE_NO,
                .threads = 1};
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    seam->population = model;
    model.note_count = seam->search->note_count;
    seam->pending = population_like(&model, MOST_PENDING);
    seam->pending.size = 0;
    model.measure_count = count_at(task, "measures");
    seam->heard = model;
    seam->ids = allocate(MOST_PENDING, sizeof *seam->ids);
    return seam;
}

void seam_close(Seam *seam) {
    seam->search->close(seam->self);
    population_free(&seam->founders);
    population_free(&seam->population);
    population_free(&seam->pending);
    population_free(&seam->heard);
    shape_close(&seam->problem.shape);
    json_decref(seam->settings);
    free(seam->ids);
    free(seam);
}

size_t seam_ask(Seam *seam, double *genomes) {
    size_t count = seam->search->players(seam->self, &seam->round), first = seam->pending.size;
    if (first + count > MOST_PENDING) fatal("too many genomes are pending");
    Population batch = population_part(&seam->pending, first, count);
    seam->search->ask(seam->self, &seam->round, &seam->population, &batch);
    seam->round.batch++;
    memcpy(genomes, batch.genomes, count * batch.genome_bytes);
    while (seam->pending.size < first + count) seam->ids[seam->pending.size++] = seam->next_id++;
    return count;
}

void seam_hear(Seam *seam, int64_t id, const double *measures) {
    Population *heard = &seam->heard, *pending = &seam->pending;
    if (!seam->heard_count)
        population_resize(heard, seam->search->players(seam->self, &seam->round));
    size_t place = 0;
    while (seam->ids[place] != id) place++;
    Population member = population_part(heard, seam->heard_count++, 1);
    population_copy(&member, 0, pending, place);
    memcpy(member.measures, measures, member.measure_count * sizeof *measures);
    goal_judge(&seam->problem.goal, measures, 0, 1, &member);
    if (place != --pending->size) population_copy(pending, place, pending, pending->size);
    seam->ids[place] = seam->ids[pending->size];
    if (seam->heard_count < heard->size) return;
    seam->search->tell(seam->self, &seam->round, heard, &seam->population);
    seam->round.generation++;
    seam->heard_count = 0;
}

size_t seam_finalists(const Seam *seam, double *genomes) {
    const Population *last = &seam->population;
    Population all = seam->search->finalists
                         ? seam->search->finalists(seam->self, &seam->round, last)
                         : population_best(last, last->size);
    size_t count = all.size;
    memcpy(genomes, all.genomes, count * all.genome_bytes);
    population_free(&all);
    return count;
}
