/* Moving the log's content into a checkpoint. */
#ifndef STORE_SEALING_H
#define STORE_SEALING_H

#include "store/checkpoint.h"
#include "store/log.h"

/* Writes the rows and steps of `earlier` (optional), and then those of the log. `summary` goes from
 * the checkpoints' end to `end`. */
bool seal_log(Log *log, CheckpointReader *earlier, CheckpointWriter *writer, Summary *summary,
              RecordPlace end, forage_error *error);

#endif
