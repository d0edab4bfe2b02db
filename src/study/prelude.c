#include "study/prelude.h"

#include "base/random.h"

size_t prelude_padding(size_t results, size_t population) {
    return results < population ? 0 : (population - results % population) % population;
}

void study_plan_prelude(Study *study, size_t results, size_t population) {
    study->prelude = (int64_t)((prelude_padding(results, population) + results) / population);
}

void study_tell_prelude(Study *study, const Population *results, size_t size,
                        Population *population) {
    size_t padding = prelude_padding(results->size, size), place = 0;
    for (int64_t generation = 0; generation < study->prelude; generation++) {
        Population players = population_like(&study->asked.members, size);
        elements_make_room(&study->elements, &players);
        for (size_t i = 0; i < size; i++, place++) {
            population_copy(&players, i, results, place < padding ? place : place - padding);
            elements_fill(&study->elements, stream_for(study->problem->seed, STREAM_TRAINING, 0), 1,
                          &players, i);
        }
        best_note(&study->best, &players);
        Round round = {generation, generation, NULL, study->noise, study->threads};
        study->search->tell(study->searcher, &round, &players, population);
        population_free(&players);
    }
}
