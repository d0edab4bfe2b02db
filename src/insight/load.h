/* How many games were in progress over a run's time, in a bounded number of equal stretches. */
#ifndef INSIGHT_LOAD_H
#define INSIGHT_LOAD_H

#include <jansson.h>

enum { LOAD_STRETCHES = 256 };

/* Start from {0}. Its clock starts with the first game, and stands still in a long pause. */
typedef struct {
    double origin; /* the real time at which that clock would have read 0 */
    double end, width;
    double played[LOAD_STRETCHES]; /* seconds of games */
} Load;

/* Games come in the order in which they ended. Returns the start on the load's clock. */
double load_add(Load *load, double started, double seconds);

/* [[the middle of a stretch, the mean number of games in progress]] */
json_t *load_json(const Load *load);

#endif
