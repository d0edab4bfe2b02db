#include "store/summary.h"

#include "base/json.h"
#include "base/reason.h"

/* A simulator that words every failure anew must not make every checkpoint large. */
enum { MOST_REASONS = 32 };

const char *row_reason(const Evaluation *row) {
    if (row->result.status != CALL_INVALID) return row->result.reason;
    return row->purpose == PURPOSE_REUSED ? "it gave no finite result in the earlier run"
                                          : "a result is not finite";
}

static json_t *example_of(const Evaluation *row, RowForm form) {
    json_t *genome = json_array();
    for (size_t i = 0; i < form.genes; i++)
        json_array_append_new(genome, form.gene_bytes == 1
                                          ? json_integer(((const uint8_t *)row->call.genome)[i])
                                          : json_measure(((const double *)row->call.genome)[i]));
    return json_pack("{sI ss so so so}", "id", (json_int_t)row->id, "status",
                     status_names[row->result.status], "host", json_label(row->host), "stderr",
                     json_label(row->result.errors), "genome", genome);
}

static json_t *failure_for(Summary *summary, const Evaluation *row) {
    json_int_t key = (json_int_t)reason_key(row_reason(row));
    size_t i;
    json_t *failure;
    json_array_foreach (summary->failures, i, failure)
        if (i == MOST_REASONS || json_integer_at(failure, "key") == key) return failure;
    if (!summary->failures) summary->failures = json_array();
    failure = json_pack("{sI so si so}", "key", key, "reason",
                        json_label(i == MOST_REASONS ? "other reasons" : row_reason(row)), "count",
                        0, "example", example_of(row, summary->form));
    json_array_append_new(summary->failures, failure);
    return failure;
}

static void add_to(json_t *failure, const char *key, int more) {
    json_object_set_new(failure, key, json_integer(json_integer_at(failure, key) + more));
}

bool summary_add(void *context, const Evaluation *row) {
    Summary *summary = context;
    summary->rows++;
    summary->reused += row->purpose == PURPOSE_REUSED;
    if (row->result.status == CALL_OK || row->purpose == PURPOSE_REUSED) return true;
    json_t *failure = failure_for(summary, row);
    add_to(failure, "count", 1);
    add_to(failure, "retries", row->is_retry);
    return true;
}

Summary summary_copy(const Summary *summary) {
    Summary copy = *summary;
    copy.failures = json_deep_copy(summary->failures);
    return copy;
}

void summary_free(Summary *summary) {
    json_decref(summary->failures);
    *summary = (Summary){0};
}

json_t *summary_json(const Summary *summary) {
    RowForm form = summary->form;
    return json_pack("{sI sI sI sI sI sI sI sO*}", "seed", (json_int_t)form.seed, "genes",
                     (json_int_t)form.genes, "gene_bytes", (json_int_t)form.gene_bytes, "next_id",
                     (json_int_t)summary->end.rows, "next_step", (json_int_t)summary->end.steps,
                     "rows", (json_int_t)summary->rows, "reused", (json_int_t)summary->reused,
                     "failures", summary->failures);
}

Summary summary_from_json(const json_t *value) {
    return (Summary){{(uint64_t)json_integer_at(value, "seed"),
                      (uint64_t)json_integer_at(value, "genes"),
                      (uint64_t)json_integer_at(value, "gene_bytes")},
                     {json_integer_at(value, "next_id"), json_integer_at(value, "next_step")},
                     json_integer_at(value, "rows"),
                     json_integer_at(value, "reused"),
                     json_incref(json_object_get(value, "failures"))};
}
