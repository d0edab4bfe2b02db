/* One run in one folder, from its start or from its last checkpoint. For the root. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "setup/context.h"

typedef enum {
    RUN_STALLED,    /* stopped before it finished a game */
    RUN_PROGRESSED, /* stopped later, with the games saved */
    RUN_FINISHED
} Outcome;

/* Starts the run that `given` describes, or continues it if the folder holds it already. */
bool run_in_folder(const Context *context, const char *folder, json_t *given, Outcome *outcome,
                   forage_error *error);

#endif
