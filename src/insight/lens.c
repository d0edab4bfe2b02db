#include "insight/lens.h"

#include "base/json.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static bool take_names(void *context, const Evaluation *row) {
    json_t **names = context;
    if (!*names) *names = json_array();
    if (row->result.status != CALL_OK) return true;
    const char *name = row->result.outputs.names;
    for (size_t i = 0; i < row->result.outputs.count; i++, name += strlen(name) + 1)
        json_array_append_new(*names, json_label(name));
    return false;
}

static void open_goal(Lens *lens, const json_t *settings) {
    size_t count = json_array_size(lens->names);
    AUTO_FREE const char **names = allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) names[i] = json_string_value(json_array_get(lens->names, i));
    forage_error ignored;
    if (!count || !goal_open(settings, names, count, &lens->goal, &ignored)) lens->goal = (Goal){0};
}

bool lens_open(const Archive *archive, const json_t *status, Lens *lens) {
    *lens = (Lens){archive};
    const json_t *genes = json_object_get(status, "gene_types");
    forage_error ignored;
    record_visit(archive, 0, take_names, &lens->names, &ignored);
    if (!lens->names || !genes || !shape_from_description(genes, &lens->shape, &ignored)) {
        json_decref(lens->names);
        return false;
    }
    open_goal(lens, json_object_get(status, "settings"));
    return true;
}

void lens_close(Lens *lens) {
    shape_close(&lens->shape);
    json_decref(lens->names);
}

double output_named(const Evaluation *row, const char *name) {
    const char *own = row->result.outputs.names;
    for (size_t i = 0; i < row->result.outputs.count; i++, own += strlen(own) + 1)
        if (!strcmp(own, name)) return row->result.outputs.values[i];
    return NAN;
}

bool lens_outcomes(const Lens *lens, const Evaluation *row, double *outcomes) {
    const Goal *goal = &lens->goal;
    if (row->result.status != CALL_OK || !goal->objectives) return false;
    outcomes[goal->objectives] = 0;
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        double value = output_named(row, goal->aims[i].name);
        if (!isfinite(value)) return false;
        if (i < goal->objectives) outcomes[i] = goal->aims[i].sign * value;
        else outcomes[goal->objectives] += aim_violation(&goal->aims[i], value);
    }
    return true;
}
