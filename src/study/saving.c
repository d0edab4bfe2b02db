#include "study/saving.h"

#include "base/json.h"

#include <forage/toolkit.h>

json_t *study_counters(const Study *study) {
    return json_pack(
        "{so sb sb sI sI sI sI sI sI sI sI sI sI}", "judge", noise_json(&study->judge), "noisy",
        study->noise == NOISE_YES, "by_arrival", study->order.is_by_arrival, "steps",
        (json_int_t)study->order.taken, "batches", (json_int_t)study->batches, "next_id",
        (json_int_t)study->next_id, "arrivals", (json_int_t)study->arrivals, "told",
        (json_int_t)study->told, "asked", (json_int_t)study->asked.members.size, "repeats",
        (json_int_t)study->repeats.members.size, "models", (json_int_t)study->models.size, "best",
        (json_int_t)study->best.members.size, "best_settled", (json_int_t)study->best.settled);
}

static void add(Arrays *arrays, const char *name, ArrayType type, size_t count, void *values) {
    NamedArray *next = arrays->items;
    while (next->name) next++;
    if (count) *next = (NamedArray){name, type, count, values};
}

#define ADD_MEMBERS(arrays, name, members)                                                         \
    add_members(arrays, members, name "_genomes", name "_fitness", name "_outcomes",               \
                name "_measures")

static void add_members(Arrays *arrays, const Population *members, const char *genomes,
                        const char *fitness, const char *outcomes, const char *measures) {
    size_t size = members->size;
    add(arrays, genomes, ARRAY_BYTES, size * members->genome_bytes, members->genomes);
    add(arrays, fitness, ARRAY_REALS, size, members->fitness);
    add(arrays, outcomes, ARRAY_REALS, size * members->outcome_count, members->outcomes);
    add(arrays, measures, ARRAY_REALS, size * members->measure_count, members->measures);
}

Arrays study_arrays(Study *study) {
    const size_t entry = sizeof(RollEntry) / sizeof(int64_t);
    const Population *asked = &study->asked.members, *repeats = &study->repeats.members;
    Arrays arrays = {0};
    ADD_MEMBERS(&arrays, "best", &study->best.members);
    ADD_MEMBERS(&arrays, "model", &study->models);
    ADD_MEMBERS(&arrays, "repeat", repeats);
    ADD_MEMBERS(&arrays, "asked", asked);
    add(&arrays, "asked_notes", ARRAY_REALS, asked->size * asked->note_count, asked->notes);
    add(&arrays, "asked_entries", ARRAY_INTEGERS, asked->size * entry, study->asked.entries);
    add(&arrays, "repeat_entries", ARRAY_INTEGERS, repeats->size * entry, study->repeats.entries);
    add(&arrays, "scales", ARRAY_REALS, study->models.size ? COUNT_OF(study->judge.scales) : 0,
        study->judge.scales);
    return arrays;
}

static size_t size_at(const json_t *counters, const char *name) {
    return (size_t)json_integer_at(counters, name);
}

void study_set_counters(Study *study, const json_t *counters, int64_t generation) {
    study->generation = generation;
    noise_restore(&study->judge, json_object_get(counters, "judge"));
    if (json_is_true(json_object_get(counters, "noisy"))) study->noise = NOISE_YES;
    study->order.is_by_arrival = json_is_true(json_object_get(counters, "by_arrival"));
    study->order.taken = json_integer_at(counters, "steps");
    study->batches = json_integer_at(counters, "batches");
    study->next_id = json_integer_at(counters, "next_id");
    study->arrivals = json_integer_at(counters, "arrivals");
    study->told = json_integer_at(counters, "told");
    study->best.settled = size_at(counters, "best_settled");
    population_resize(&study->best.members, size_at(counters, "best"));
    population_resize(&study->models, size_at(counters, "models"));
    roll_extend(&study->asked, size_at(counters, "asked"));
    roll_extend(&study->repeats, size_at(counters, "repeats"));
}

void study_go_on(Study *study) {
    const Roll *asked = &study->asked;
    study->games_out = study->repeats.members.size;
    for (size_t i = 0; i < asked->members.size; i++)
        if (asked->entries[i].arrival < 0) study->games_out += asked->games;
}
