#include "status/evaluations.h"

#include "base/json.h"
#include "genome/genome.h"

#include <stdlib.h>

json_t *stored_genes(const Archive *archive) {
    json_t *sealed = json_object_get(archive->newest.progress, "genes");
    return sealed ? json_incref(sealed) : record_read_genes(archive);
}

/* The summary has the genome as bare numbers. */
static void name_genes(json_t *example, const forage_genome *shape) {
    json_auto_t *numbers = json_incref(json_object_get(example, "genome"));
    json_object_del(example, "genome");
    if (!shape->length || json_array_size(numbers) != shape->length) return;
    AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
    for (size_t i = 0; i < shape->length; i++) {
        double number = json_number_value(json_array_get(numbers, i));
        if (shape->digits) ((uint8_t *)genome)[i] = (uint8_t)number;
        else ((double *)genome)[i] = number;
    }
    forage_error ignored;
    if (!genome_check(shape, genome, &ignored)) return;
    AUTO_FREE char *text = genome_format(shape, genome);
    json_object_set_new(example, "genome", json_label(text));
    if (!shape->digits) json_object_set_new(example, "genes", genome_json(shape, genome));
}

/* The most frequent first. */
static json_t *failures_of(const Summary *summary, const json_t *description) {
    forage_genome shape;
    forage_error ignored;
    bool has_shape = description && shape_from_description(description, &shape, &ignored);
    json_t *failures = json_array(), *failure;
    size_t i;
    json_array_foreach (summary->failures, i, failure) {
        json_object_del(failure, "key");
        name_genes(json_object_get(failure, "example"), has_shape ? &shape : &(forage_genome){0});
        size_t place = i;
        while (place && json_integer_at(json_array_get(failures, place - 1), "count") <
                            json_integer_at(failure, "count"))
            place--;
        json_array_insert(failures, place, failure);
    }
    if (has_shape) shape_close(&shape);
    return failures;
}

bool add_evaluations(json_t *status, const Archive *archive, forage_error *error) {
    Summary summary;
    bool read = record_summarise(archive, &summary, error);
    if (read && summary.form.genes) {
        json_object_set_new(status, "evaluations", json_integer(summary.end.rows));
        if (summary.rows < summary.end.rows)
            json_object_set_new(status, "evaluations_kept", json_integer(summary.rows));
        if (summary.reused) json_object_set_new(status, "reused", json_integer(summary.reused));
        json_object_set_new(status, "failures",
                            failures_of(&summary, json_object_get(status, "gene_types")));
    }
    summary_free(&summary);
    return read;
}
