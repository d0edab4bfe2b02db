/* What the record's log and its part of a checkpoint have in common. */
#ifndef STORE_ROWS_H
#define STORE_ROWS_H

#include "base/call.h"

/* The same for every row of a run. */
typedef struct {
    uint64_t seed, genes, gene_bytes;
} RowForm;

static inline size_t row_genome_bytes(RowForm form) { return form.genes * form.gene_bytes; }

/* A point in the record: the next row's id, and the number of steps so far. */
typedef struct {
    int64_t rows, steps;
} RecordPlace;

/* The row lasts until the visitor returns. Returning false ends the visit, and is no error. */
typedef bool RowVisitor(void *context, const Evaluation *row);

#endif
