/* What the record's log and its part of a checkpoint have in common. */
#ifndef STORE_ROWS_H
#define STORE_ROWS_H

#include "base/call.h"

#include <forage/toolkit.h>

/* The same for every row of a run. */
typedef struct {
    uint64_t seed, genes, gene_bytes;
} RowForm;

static inline size_t row_genome_bytes(RowForm form) { return form.genes * form.gene_bytes; }

/* A point in the record: the next row's id, and the number of steps so far. */
typedef struct {
    int64_t rows, steps;
} RecordPlace;

typedef struct {
    int64_t *values;
    size_t count, room;
} Steps;

static inline void steps_append(Steps *steps, const int64_t *values, size_t count) {
    if (steps->count + count > steps->room) {
        steps->room = 2 * (steps->count + count);
        steps->values = reallocate(steps->values, steps->room, sizeof *values);
    }
    for (size_t i = 0; i < count; i++) steps->values[steps->count++] = values[i];
}

/* By Purpose, and by the statuses that a row can have. Both end with NULL. */
extern const char *const purpose_names[], *const status_names[];

/* The row lasts until the visitor returns. Returning false ends the visit, and is no error. */
typedef bool RowVisitor(void *context, const Evaluation *row);

#endif
