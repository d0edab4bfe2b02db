/* Decides what of an evolution goes to its checkpoints, and when. Generations are added to an open
 * file. To seal that is to close it and give it its final name: only then can a later turn resume
 * from it. */
#ifndef RUN_RECORDER_H
#define RUN_RECORDER_H

#include "evolution/evolution.h"
#include "evolution/progress.h"
#include "store/lease.h"

typedef struct Recorder Recorder;

/* Everything passed must outlive the recorder. */
Recorder *recorder_new(const Context *context, const Archive *archive, const Lease *lease,
                       Evolution *evolution, Progress *progress);

/* Drops whatever is not sealed. */
void recorder_free(Recorder *recorder);

/* Compression that is waiting, for the next step to do beside its games. */
SideTasks recorder_side_tasks(Recorder *recorder);

/* Adds the newest generation, and seals if that is due. If there is no room to go on, it seals and
 * fails; if the turn is refused at its start for want of room, it only fails. */
bool recorder_add(Recorder *recorder, forage_error *error);

/* While held, no seal falls due merely because --checkpoint-seconds have passed. */
void recorder_hold(Recorder *recorder, bool is_held);
bool recorder_seal_is_due(const Recorder *recorder);

/* Seals what has been added, if anything, and starts the wait for the next seal. */
bool recorder_seal(Recorder *recorder, forage_error *error);

/* For a run that has finished: seals, and moves the rest of the record into the newest checkpoint.
 */
bool recorder_finish(Recorder *recorder, forage_error *error);

/* The newest generation that is sealed; -1 if there is none. */
int64_t recorder_sealed(const Recorder *recorder);

#endif
