#include "evolution/reuse.h"

#include "base/json.h"
#include "base/random.h"
#include "evolution/reuse_check.h"
#include "study/prelude.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The outputs' memory is the caller's to free. */
static Evaluation row_with(const void *genome, json_t *outputs, bool is_valid, char **names,
                           double **values) {
    Outputs list = {0};
    const char *name;
    json_t *value;
    *values = allocate(json_object_size(outputs), sizeof **values);
    json_object_foreach (outputs, name, value) list.names_size += strlen(name) + 1;
    char *next = *names = allocate(list.names_size, 1);
    json_object_foreach (outputs, name, value) {
        next = stpcpy(next, name) + 1;
        (*values)[list.count++] = json_measure_value(value);
    }
    list.names = *names, list.values = *values;
    Result result = {is_valid ? CALL_OK : CALL_INVALID,
                     .ignores_seed = true,
                     .started = NAN,
                     .seconds = NAN,
                     .outputs = list,
                     .reason = "",
                     .errors = "",
                     .kept = ""};
    return (Evaluation){.purpose = PURPOSE_REUSED, .call = {genome}, .result = result, .host = ""};
}

static bool has_every_aim(const Goal *goal, const json_t *outputs) {
    bool has_all = true;
    for (size_t i = 0; i < goal_aim_count(goal); i++)
        has_all &= isfinite(json_measure_at(outputs, goal->aims[i].name)) != 0;
    return has_all;
}

/* They are the record's first rows, of which an earlier turn may have written any number. */
static void add_to_record(const Setup *setup, Record *record) {
    const Reused *reused = &setup->reused;
    for (size_t i = (size_t)record_rows(record); i < reused->count; i++) {
        const ReusedRow *own = &reused->rows[i];
        AUTO_FREE char *names = NULL;
        AUTO_FREE double *values = NULL;
        Evaluation row =
            row_with(population_genome(&reused->members, own->member), own->outputs,
                     has_every_aim(&setup->problem.goal, own->outputs), &names, &values);
        row.call.stream = stream_for(setup->seed, STREAM_TRAINING, 0);
        record_add(record, &row);
    }
}

/* For the games of generation 0, which without noise are those of every generation. */
static void let_queue_answer(Evolution *evolution, const Population *members, size_t member) {
    const Setup *setup = evolution->setup;
    const Goal *goal = &setup->problem.goal;
    const Reused *reused = &setup->reused;
    json_auto_t *outputs = json_copy(reused->rows[reused->first_rows[member]].outputs);
    const double *measures = population_measures(members, member);
    for (size_t i = 0; i < goal_aim_count(goal); i++)
        json_object_set_new(outputs, goal->aims[i].name, json_measure(measures[i]));
    if (!json_object_get(outputs, "score")) /* which a C game has, whatever its objective */
        json_object_set_new(outputs, "score", json_measure(measures[0]));
    AUTO_FREE char *names = NULL;
    AUTO_FREE double *values = NULL;
    Evaluation row = row_with(population_genome(members, member), outputs,
                              isfinite(members->fitness[member]), &names, &values);
    row.call.stream = stream_for(setup->seed, STREAM_TRAINING, 0);
    for (; row.call.number < setup->games; row.call.number++) {
        queue_recall(evaluator_queue(evolution->evaluator), &row);
        study_note_row(&evolution->study, &row);
    }
}

/* The leader, which has played, is noted first: no result that ties with it can then take its
 * place.
 */
static void tell(Evolution *evolution, const Population *members, size_t leader, bool is_noisy) {
    Study *study = &evolution->study;
    if (is_noisy && noise_is_open(&study->judge)) {
        study->judge.has_differed = true;
        study->noise = NOISE_YES;
    }
    Population played = population_part(members, leader, 1);
    best_note(&study->best, &played);
    study_tell_prelude(study, members, evolution->setup->population, &evolution->population);
}

bool reuse_begin(Evolution *evolution, forage_error *error) {
    const Setup *setup = evolution->setup;
    const Population *given = &setup->reused.members;
    bool is_first = evolution->reached.generation < 0;
    if (!given->size || (evolution->rules_since && !is_first)) return true;
    if (evolution->record) add_to_record(setup, evolution->record);
    queue_bookkeeping(evaluator_queue(evolution->evaluator))->generation =
        evolution->study.generation;
    Population members = population_like(given, given->size);
    for (size_t i = 0; i < given->size; i++) population_copy(&members, i, given, i);
    size_t leader;
    ReuseVerdict verdict =
        reuse_check(setup, evolution->evaluator, is_first, &members, &leader, error);
    if (verdict == REUSE_IS_NOISY && is_first && evolution->study.noise != NOISE_YES)
        notice("--reuse: the simulator's results differ by chance, so the reused ones cannot be "
               "checked; the champion will be chosen on fresh games");
    if (verdict == REUSE_AGREES || verdict == REUSE_IS_NOISY) {
        for (size_t i = 0; i < members.size; i++) let_queue_answer(evolution, &members, i);
        if (is_first) tell(evolution, &members, leader, verdict == REUSE_IS_NOISY);
    }
    population_free(&members);
    return verdict != REUSE_DIFFERS;
}
