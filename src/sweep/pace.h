/* How a sweep is getting on, up to the last second. */
#ifndef SWEEP_PACE_H
#define SWEEP_PACE_H

#include <jansson.h>

/* Start from {0}. Work is counted in training games, or under --evolve-for in seconds. */
typedef struct {
    double seconds, work_done, work_left;
    json_int_t failed_games;
} Pace;

/* A run's training games, with those since its last checkpoint. `status` may be NULL. */
json_int_t games_so_far(const json_t *status);

/* `entry` is the run's run_entry. */
void pace_add(Pace *pace, const json_t *settings, const json_t *status, const json_t *entry);

/* If games go on taking as long, and as many runs go at once. NaN if that cannot be told yet. */
double pace_seconds_left(const Pace *pace, json_int_t running);

#endif
