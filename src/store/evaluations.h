/* A checkpoint's part of the record. A file of quick games has none, which reads as empty. */
#ifndef STORE_EVALUATIONS_H
#define STORE_EVALUATIONS_H

#include "store/checkpoint.h"
#include "store/summary.h"

/* Visits the same rows each time that it is called. */
typedef bool RowSource(void *source, RowVisitor *visit, void *context, forage_error *error);

/* `summary` is of the run up to the end of these rows and steps. It and the steps need not be
 * complete until the rows have been visited once. */
bool evaluations_write(CheckpointWriter *writer, RowSource *rows, void *source, const Steps *steps,
                       const Summary *summary, forage_error *error);

/* The caller frees what these two give. */
bool evaluations_read_summary(CheckpointReader *reader, Summary *summary, forage_error *error);
bool evaluations_read_steps(CheckpointReader *reader, Steps *steps, forage_error *error);

bool evaluations_visit(CheckpointReader *reader, int64_t first_id, RowVisitor *visit, void *context,
                       forage_error *error);

#endif
