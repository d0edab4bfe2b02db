#include "insight/trend.h"

#include "base/json.h"

#include <math.h>

/* With fewer, a run that has not improved lately may only have been unlucky. */
enum { FEWEST_EARLY_GENERATIONS = 8 };

/* A gain is round-off below these shares of the record, or of all that the run has gained. */
static const double LEAST_OF_RECORD = 1e-6, LEAST_OF_ALL = 1e-16;

Trend trend_new(int64_t last_generation, double sign, int gauge) {
    return (Trend){
        last_generation - last_generation / 4, sign, gauge, -INFINITY, -INFINITY, NAN, NAN};
}

void trend_add(void *context, const Statistics *rows, size_t count) {
    Trend *trend = context;
    for (const Statistics *row = rows; row < rows + count; row++) {
        double merit = trend->sign * (trend->gauge < 0 ? row->best : row->gauges[trend->gauge]);
        trend->games = row->training_games;
        if (isnan(trend->first)) trend->first = merit;
        if (merit > trend->record) {
            trend->record = merit;
            trend->record_generation = row->generation;
            trend->record_games = row->training_games;
        }
        if (row->generation < trend->late) {
            trend->record_before_late = trend->record;
        } else if (merit < trend->newest) {
            trend->setback_squares += (trend->newest - merit) * (trend->newest - merit);
            trend->setbacks++;
        }
        trend->newest = merit;
    }
}

json_t *trend_json(const Trend *trend) {
    if (trend->late < 1 || !isfinite(trend->record)) return NULL;
    double gain = trend->record - trend->record_before_late;
    double luck = sqrt(trend->setback_squares / fmax(trend->setbacks, 1));
    double round_off =
        fmax(LEAST_OF_RECORD * fabs(trend->record), LEAST_OF_ALL * (trend->record - trend->first));
    bool improves = gain > fmax(luck, round_off);
    bool can_tell = improves || trend->late >= FEWEST_EARLY_GENERATIONS;
    return json_pack("{sf sI sI so so?}", "record", trend->sign * trend->record,
                     "record_generation", (json_int_t)trend->record_generation, "games_since",
                     (json_int_t)(trend->games - trend->record_games), "late_gain",
                     json_measure(gain), "improving", can_tell ? json_boolean(improves) : NULL);
}
