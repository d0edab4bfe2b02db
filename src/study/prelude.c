#include "study/prelude.h"

void study_plan_prelude(Study *study, size_t results, size_t population) {
    study->prelude = results ? (int64_t)((results - 1) / population) : 0;
}

void study_tell_prelude(Study *study, const Population *results, size_t size,
                        Population *population) {
    for (int64_t generation = 0; generation < study->prelude; generation++) {
        Population players = population_like(&study->asked.members, size);
        for (size_t i = 0; i < size; i++)
            population_copy(&players, i, results, (size_t)generation * size + i);
        best_note(&study->best, &players);
        Round round = {generation, generation, NULL, study->noise, study->threads};
        study->search->tell(study->searcher, &round, &players, population);
        population_free(&players);
    }
}
