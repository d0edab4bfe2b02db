/* The answers that `status`, Python and the pages share. */
#ifndef INSIGHT_INSIGHT_H
#define INSIGHT_INSIGHT_H

#include "store/archive.h"

/* Visits the statistics of the checkpoints, and then the newer ones of a status's "live". */
bool visit_history_so_far(const Archive *archive, const json_t *status, StatisticsVisitor *visit,
                          void *context, forage_error *error);

/* Adds "trend" to a run's status, if it can be told. It reads the whole history. */
void add_trend(const Archive *archive, json_t *status);

/* For a run that has a record, adds that and what effects.h does. */
void add_insight(const Archive *archive, json_t *status);

#endif
