#include "view/evaluations.h"

#include "base/json.h"
#include "genome/genome.h"
#include "insight/load.h"
#include "store/summary.h"

#include <math.h>
#include <string.h>

/* These keep it under about two megabytes. A row's other fields are worth some numbers. */
enum { MOST_GENES = 64, MOST_OUTPUTS = 16, MOST_ROWS = 4000, MOST_NUMBERS = 100000 };
enum { OTHER_FIELDS = 10, LONGEST_REASON = 160, MOST_RESIDUALS = 2000 };

typedef struct {
    const Lens *lens;
    size_t genes[MOST_GENES], gene_count;
    const char *outputs[MOST_OUTPUTS];
    size_t output_count;

    /* The rows that are kept: those before and from these ids, one in `every` of the others, and
     * the first so many records and failures. */
    int64_t first_end, newest_start, count, every, records_left, failures_left;

    json_t *rows, *best, *residuals; /* the last are the best's */
    double records[FORAGE_MAX_MEASURES + 1], least_violation;
    double best_second; /* the best's second objective, which breaks a tie in the first */
    Load load;
    int slots;
} Digest;

static json_t *describe_gene(const forage_genome *shape, size_t place) {
    AUTO_FREE char *name = gene_name(shape, place);
    json_t *out = json_pack("{so}", "name", json_label(name));
    if (shape->digits) return out;
    const forage_gene *gene = &shape->genes[place];
    json_t *choices = gene->choices ? json_array() : NULL;
    for (const char *const *choice = gene->choices; choice && *choice; choice++)
        json_array_append_new(choices, json_label(*choice));
    json_object_update_new(out, json_pack("{sf sf sb so*}", "min", gene->start_min, "max",
                                          gene->start_max, "log", gene->log, "choices", choices));
    return out;
}

static json_t *choose_genes(Digest *digest) {
    const forage_genome *shape = &digest->lens->shape;
    json_t *genes = json_array();
    for (size_t gene = 0; gene < shape->length && digest->gene_count < MOST_GENES; gene++) {
        if (!gene_is_free(shape, gene)) continue;
        digest->genes[digest->gene_count++] = gene;
        json_array_append_new(genes, describe_gene(shape, gene));
    }
    return genes;
}

static void choose_output(Digest *digest, const char *name, const char *sense, json_t *outputs) {
    for (size_t i = 0; i < digest->output_count; i++)
        if (!strcmp(digest->outputs[i], name)) return;
    if (digest->output_count == MOST_OUTPUTS) return;
    digest->outputs[digest->output_count++] = name;
    json_array_append_new(outputs, json_pack("{ss ss*}", "name", name, "sense", sense));
}

/* The objectives, the constraints, and then whatever is not part of an array. */
static json_t *choose_outputs(Digest *digest) {
    const Goal *goal = &digest->lens->goal;
    json_t *outputs = json_array(), *name;
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        const char *sense = goal->aims[i].sign < 0 ? "min" : "max";
        choose_output(digest, goal->aims[i].name, i < goal->objectives ? sense : NULL, outputs);
    }
    size_t i;
    json_array_foreach (digest->lens->names, i, name)
        if (!strchr(json_string_value(name), '['))
            choose_output(digest, json_string_value(name), NULL, outputs);
    return outputs;
}

/* `every` is a power of two, so a live page keeps the rows that it has, or half of them. */
static void choose_rows(Digest *digest, int64_t count) {
    size_t width = digest->gene_count + digest->output_count + OTHER_FIELDS;
    int64_t room = (int64_t)min_size(MOST_ROWS, MOST_NUMBERS / width);
    digest->count = count;
    digest->first_end = count <= room ? count : room / 8;
    digest->newest_start = count - room * 3 / 8;
    digest->records_left = digest->failures_left = room / 16;
    for (digest->every = 1; count / digest->every > room * 3 / 8;) digest->every *= 2;
}

static json_t *microseconds(double seconds) { return json_measure(round(seconds * 1e6) / 1e6); }

static json_t *describe_row(const Digest *digest, const Evaluation *row, double at,
                            bool infeasible) {
    const forage_genome *shape = &digest->lens->shape;
    json_t *genes = json_array(), *outputs = json_array();
    const void *genome = row->call.genome; /* a long one may be kept only in its population */
    for (const size_t *gene = digest->genes; gene < digest->genes + digest->gene_count; gene++) {
        bool has_value = genome && gene_is_active(shape, genome, *gene);
        json_array_append_new(genes,
                              json_measure(has_value ? gene_number(shape, genome, *gene) : NAN));
    }
    for (size_t i = 0; i < digest->output_count; i++)
        json_array_append_new(outputs, json_measure(output_named(row, digest->outputs[i])));
    AUTO_FREE char *reason =
        row->result.status == CALL_OK ? NULL : formatted("%.*s", LONGEST_REASON, row_reason(row));
    return json_pack("{sI sI ss ss so* sO* so so si so so so}", "id", (json_int_t)row->id,
                     "generation", (json_int_t)row->generation, "purpose",
                     purpose_names[row->purpose], "status", status_names[row->result.status],
                     "reason", reason ? json_label(reason) : NULL, "infeasible",
                     infeasible ? json_true() : NULL, "at", microseconds(at), "seconds",
                     microseconds(row->result.seconds), "slot", row->slot, "host",
                     json_label(row->host), "genes", genes, "outputs", outputs);
}

/* Pairs of a place in the array and a value; NULL unless the run is a fit. */
static json_t *residuals_of(const Goal *goal, const Outputs *outputs) {
    if (!goal->has_residuals) return NULL;
    json_t *pairs = json_array();
    size_t length = strlen(goal->aims->name), every = divide_up(outputs->count, MOST_RESIDUALS);
    const char *name = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, name += strlen(name) + 1) {
        if (strncmp(name, goal->aims->name, length) != 0 || name[length] != '[') continue;
        size_t place = strtoul(name + length + 1, NULL, 10);
        if (place % every == 0)
            json_array_append_new(
                pairs, json_pack("[Io]", (json_int_t)place, json_measure(outputs->values[i])));
    }
    return pairs;
}

/* Whether it beats all earlier rows in that objective, where less violation comes first. */
static bool sets_record(Digest *digest, const double *outcomes, size_t objective) {
    bool is_record = outcomes[digest->lens->goal.objectives] == digest->least_violation &&
                     outcomes[objective] > digest->records[objective];
    if (is_record) digest->records[objective] = outcomes[objective];
    return is_record;
}

static bool becomes_best(Digest *digest, const double *outcomes) {
    size_t objectives = digest->lens->goal.objectives;
    bool wins_tie = objectives > 1 && outcomes[objectives] == digest->least_violation &&
                    outcomes[0] == digest->records[0] && outcomes[1] > digest->best_second;
    if (!sets_record(digest, outcomes, 0) && !wins_tie) return false;
    digest->best_second = outcomes[1];
    return true;
}

static void note_violation(Digest *digest, double violation) {
    if (violation >= digest->least_violation) return;
    digest->least_violation = violation;
    for (size_t i = 0; i < COUNT_OF(digest->records); i++) digest->records[i] = -INFINITY;
}

static bool is_wanted(Digest *digest, const Evaluation *row, bool is_record) {
    uint64_t lot = forage_rng_peek((forage_rng){0}, (uint64_t)row->id);
    return row->id < digest->first_end || row->id >= digest->newest_start ||
           lot % (uint64_t)digest->every == 0 || (is_record && digest->records_left-- > 0) ||
           (row->result.status != CALL_OK && digest->failures_left-- > 0);
}

static bool add_row(void *context, const Evaluation *row) {
    Digest *digest = context;
    if (row->id >= digest->count) return false;
    bool was_played = row->purpose != PURPOSE_REUSED;
    double at = was_played ? load_add(&digest->load, row->result.started, row->result.seconds) : 0;
    if (was_played && row->slot >= digest->slots) digest->slots = row->slot + 1;
    size_t objectives = digest->lens->goal.objectives;
    double outcomes[FORAGE_MAX_MEASURES + 2];
    bool is_ok = !row->company && lens_outcomes(digest->lens, row, outcomes);
    if (is_ok) note_violation(digest, outcomes[objectives]);
    bool is_best = is_ok && becomes_best(digest, outcomes), is_record = is_best;
    for (size_t i = 1; is_ok && i < objectives; i++) is_record |= sets_record(digest, outcomes, i);
    bool wanted = is_wanted(digest, row, is_record);
    if (!wanted && !is_best) return true;
    json_auto_t *description = describe_row(digest, row, at, is_ok && outcomes[objectives] > 0);
    if (wanted) json_array_append(digest->rows, description);
    if (!is_best) return true;
    json_decref(digest->best);
    json_decref(digest->residuals);
    digest->best = json_incref(description);
    digest->residuals = residuals_of(&digest->lens->goal, &row->result.outputs);
    return true;
}

/* Only now is it known which of the later records is the last. */
static void include_best(const Digest *digest) {
    size_t place = 0;
    json_t *row;
    while ((row = json_array_get(digest->rows, place)) &&
           json_integer_at(row, "id") < json_integer_at(digest->best, "id"))
        place++;
    if (digest->best && row != digest->best) json_array_insert(digest->rows, place, digest->best);
}

json_t *read_evaluations(const Lens *lens, int64_t count) {
    Digest digest = {lens, .rows = json_array(), .least_violation = INFINITY};
    json_t *genes = choose_genes(&digest), *outputs = choose_outputs(&digest);
    choose_rows(&digest, count);
    forage_error ignored;
    record_visit_all(lens->archive, 0, add_row, &digest, &ignored);
    include_best(&digest);
    json_auto_t *best = digest.best;
    return json_pack("{sI so so so sO* si so so*}", "count", (json_int_t)count, "genes", genes,
                     "outputs", outputs, "rows", digest.rows, "best", json_object_get(best, "id"),
                     "slots", digest.slots, "load", load_json(&digest.load), "residuals",
                     digest.residuals);
}
