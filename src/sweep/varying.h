/* What tells a sweep's groups apart, and what they have in common. Each has its "settings". */
#ifndef SWEEP_VARYING_H
#define SWEEP_VARYING_H

#include <jansson.h>
#include <stdbool.h>

/* A copy of the "chosen" of a grid (optional), or for one without, what its groups' names give. */
json_t *chosen_settings(const json_t *grid);

/* The names of the `chosen` settings that differ, and of any others needed to tell groups apart;
 * not of those that merely follow, as Robi's bars do from its board. */
json_t *varying_settings(const json_t *groups, const json_t *chosen);

json_t *shared_settings(const json_t *groups);

/* Whether a setting decides what a score means: the game, its rules or the goal. `player_settings`
 * is a grid's. */
bool shapes_world(const char *name, const json_t *player_settings);

#endif
