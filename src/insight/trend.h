/* Whether a run is still improving, from the best of each generation. */
#ifndef INSIGHT_TREND_H
#define INSIGHT_TREND_H

#include "base/population.h"

#include <jansson.h>

typedef struct {
    int64_t late; /* the first generation of the run's last quarter */
    double sign;  /* times the measure, higher is better */
    int gauge;    /* the measure is that gauge; -1 for the best fitness */
    double record, record_before_late, newest, first;
    int64_t record_generation, record_games, games;
    double setback_squares, setbacks; /* in the last quarter; they show how much of it is luck */
} Trend;

Trend trend_new(int64_t last_generation, double sign, int gauge);

/* A StatisticsVisitor, whose context is the trend. Generations rise. */
void trend_add(void *context, const Statistics *rows, size_t count);

/* NULL without a record, or with only one generation. */
json_t *trend_json(const Trend *trend);

#endif
