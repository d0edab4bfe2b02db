/* The record's rows, with the genomes that they lack looked up in the stored populations. */
#ifndef STATUS_WHOLE_ROWS_H
#define STATUS_WHOLE_ROWS_H

#include "store/record.h"

/* As record_visit_all. A genome is still NULL if no population that was kept has it. */
bool visit_whole_rows(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                      forage_error *error);

#endif
