/* Progress on stderr: a bar on a terminal, and a plain line now and then in a log. */
#ifndef EVOLUTION_PROGRESS_H
#define EVOLUTION_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *unit; /* "generation" */
    int64_t first, last;
    bool quiet, on_terminal, drawn;
    double start, next;
    double seconds;            /* above 0: the work ends after this long, and not at `last` */
    double busy, seconds_left; /* of slow games, for the owner to keep up; otherwise NaN */
} Progress;

Progress progress_start(const char *unit, int64_t first, int64_t last, bool quiet);

/* Cheap enough for every generation. `best` is left out if it is NaN. */
void progress_show(Progress *progress, int64_t reached, double best);

/* Within one long step: "STAGE NUMBER: 12 of 100 games". */
void progress_show_games(Progress *progress, const char *stage, int64_t number, size_t done,
                         size_t games);

/* Clears the bar, ahead of other output. */
void progress_clear(Progress *progress);

#endif
