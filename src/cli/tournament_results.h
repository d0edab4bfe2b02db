/* A tournament's standings, on stdout, with the largest player first. */
#ifndef CLI_TOURNAMENT_RESULTS_H
#define CLI_TOURNAMENT_RESULTS_H

#include "tournament/standings.h"

#include <jansson.h>

typedef struct {
    size_t count;
    Entrant *entrants;
    char **names;
} Field;

/* `world` has the settings that the games were played under. */
void print_standings(const Field *field, const Standings *standings, json_t *world);
void print_standings_json(const Field *field, const Standings *standings, json_t *world);

#endif
