#include "study/elements.h"

#include "base/hash.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void elements_clear(Elements *elements) {
    json_decref(elements->by_call);
    *elements = (Elements){elements->goal, elements->genome_bytes};
}

static ShortText name_of_call(const Call *call, uint64_t genome_key) {
    const uint64_t game[] = {call->stream.seed, call->stream.label, call->number};
    ShortText name;
    snprintf(name.text, sizeof name.text, "%llx",
             (unsigned long long)hash_bytes(genome_key, game, sizeof game));
    return name;
}

/* Past MOST_ELEMENTS they are added to the earlier ones with random signs, which nearly keeps the
 * lengths of residuals and the angles between them. Returns how many there were. */
static size_t read_array(const Outputs *outputs, const char *wanted, double *values) {
    size_t length = strlen(wanted), count = 0;
    const char *name = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, name += strlen(name) + 1) {
        if (strncmp(name, wanted, length) != 0 || name[length] != '[') continue;
        bool is_turned = count >= MOST_ELEMENTS && forage_rng_peek((forage_rng){0}, count) & 1;
        values[count++ % MOST_ELEMENTS] += is_turned ? -outputs->values[i] : outputs->values[i];
    }
    return count;
}

void elements_note(Elements *elements, const Evaluation *row) {
    const Goal *goal = elements->goal;
    const Outputs *outputs = &row->result.outputs;
    size_t aims = goal_aim_count(goal), size = aims;
    if (row->result.status != CALL_OK || row->company || outputs->count <= aims ||
        !(goal->has_residuals || goal->constraints))
        return;
    AUTO_FREE double *values = allocate(aims + outputs->count, sizeof(double));
    for (size_t i = goal->has_residuals ? 0 : goal->objectives; i < aims; i++) {
        size_t count = read_array(outputs, goal->aims[i].name, values + size);
        if (!i) elements->residuals = count;
        values[i] = (double)min_size(count, MOST_ELEMENTS);
        size += (size_t)values[i];
    }
    if (size == aims) return;
    if (!elements->by_call) elements->by_call = json_object();
    uint64_t genome_key = row->call.genome ? hash_bytes(0, row->call.genome, elements->genome_bytes)
                                           : row->genome_key;
    ShortText name = name_of_call(&row->call, genome_key);
    if (json_object_get(elements->by_call, name.text)) return; /* this row only checked it */
    json_object_set_new(elements->by_call, name.text,
                        json_stringn_nocheck((const char *)values, size * sizeof(double)));
    elements->most = max_size(elements->most, size);
}

const double *elements_of(const Elements *elements, const Call *call, size_t *count) {
    const json_t *bytes = json_object_get(
        elements->by_call,
        name_of_call(call, hash_bytes(0, call->genome, elements->genome_bytes)).text);
    *count = json_string_length(bytes) / sizeof(double);
    return (const void *)json_string_value(bytes);
}

void elements_make_room(const Elements *elements, Population *players) {
    size_t wanted = goal_aim_count(elements->goal) + elements->most;
    if (!players->measure_count || players->measure_count == wanted) return;
    Population model = *players;
    model.measure_count = wanted;
    Population wider = population_like(&model, players->size);
    population_free(players);
    *players = wider;
}

/* Games whose arrays differ in length have no mean. */
void elements_fill(const Elements *elements, forage_stream stream, size_t games,
                   const Population *players, size_t member) {
    if (!elements->most) return;
    size_t aims = goal_aim_count(elements->goal), count;
    double *means = population_measures(players, member) + aims;
    for (size_t game = 0; game < games; game++) {
        const double *own = elements_of(
            elements, &(Call){population_genome(players, member), stream, game}, &count);
        if (!own || (game && memcmp(own, means, aims * sizeof *own) != 0)) {
            for (size_t i = 0; i < elements->most; i++) means[i] = NAN;
            return;
        }
        for (size_t i = 0; i < count; i++)
            means[i] = game ? means[i] + (own[i] - means[i]) / (double)(game + 1) : own[i];
    }
}
