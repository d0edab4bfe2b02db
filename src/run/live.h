/* live.json: how far a run has come since its last checkpoint. It is only a convenience for
 * `status` and `serve`, so a failure to write it is left for the next seal to report. */
#ifndef RUN_LIVE_H
#define RUN_LIVE_H

#include "evolution/evolution.h"

typedef struct {
    const char *folder;
    json_t *history; /* a row for each time that it was written */
} Live;

Live live_new(const char *folder);
/* Removes the file. */
void live_free(Live *live);

/* The counts are those of the games in hand, or 0 between generations. */
void live_write(Live *live, const Evolution *evolution, size_t games_done, size_t games);

#endif
