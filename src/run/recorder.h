/* Decides what of an evolution goes to its folder, and when. */
#ifndef RUN_RECORDER_H
#define RUN_RECORDER_H

#include "run/evolution.h"
#include "run/progress.h"
#include "store/archive.h"
#include "store/lease.h"

typedef struct Recorder Recorder;

/* Everything passed must outlive the recorder. */
Recorder *recorder_new(const Context *context, const Archive *archive, const Lease *lease,
                       Evolution *evolution, Progress *progress);

/* Drops whatever is not sealed. */
void recorder_free(Recorder *recorder);

/* Compression that is waiting, for the next step to do beside its games. */
Errands recorder_errands(Recorder *recorder);

/* Adds the newest generation, and seals if that is due. If the run will not fit on the disk, it
 * seals and fails. */
bool recorder_add(Recorder *recorder, forage_error *error);

/* Seals what has been added, if anything. */
bool recorder_seal(Recorder *recorder, forage_error *error);

#endif
