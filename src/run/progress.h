/* Progress on stderr: a bar on a terminal, and a plain line now and then in a log. */
#ifndef RUN_PROGRESS_H
#define RUN_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *unit; /* "generation" */
    int64_t first, last;
    bool quiet, on_terminal, drawn;
    double start, next;
} Progress;

Progress progress_start(const char *unit, int64_t first, int64_t last, bool quiet);

/* Cheap enough for every generation. `best` is left out if it is NaN. */
void progress_show(Progress *progress, int64_t reached, double best);

/* Clears the bar, ahead of other output. */
void progress_clear(Progress *progress);

#endif
