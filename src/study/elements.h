/* The arrays behind a game's aims: its residuals, and the elements of its constraints. A tally has
 * only what they add up to, and a model does better with each. */
#ifndef STUDY_ELEMENTS_H
#define STUDY_ELEMENTS_H

#include "base/call.h"
#include "search/goal.h"

#include <jansson.h>

/* Set the first two. */
typedef struct {
    const Goal *goal;
    size_t genome_bytes;
    json_t *by_call;
    size_t most;      /* values in a row */
    size_t residuals; /* as many as the newest game returned */
} Elements;

void elements_clear(Elements *elements);

/* Keeps the row's arrays, if it is valid and has any. */
void elements_note(Elements *elements, const Evaluation *row);

/* The number of each aim's elements, and then all of those, as goal.h lays them out after the
 * aims' values. NULL if none were kept. It lasts until they are cleared. */
const double *elements_of(const Elements *elements, const Call *call, size_t *count);

/* Gives the players' measures room for any row. */
void elements_make_room(const Elements *elements, Population *players);
/* Fills that room with the mean over a member's games of the stream, or with NaN. */
void elements_fill(const Elements *elements, forage_stream stream, size_t games,
                   const Population *players, size_t member);

#endif
