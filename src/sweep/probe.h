/* Measuring a run by evolving a miniature of it for a moment. */
#ifndef SWEEP_PROBE_H
#define SWEEP_PROBE_H

#include "setup/context.h"

/* For each genome that plays in a generation, on one core. Evolved genomes differ from random ones
 * in how long they play and how well they compress, so the first generations are told apart. */
typedef struct {
    double game_seconds, genome_seconds, genome_bytes;
} Rates;

typedef struct {
    bool costly; /* then nothing was played, and the rest is 0 */
    double early_generations;
    Rates early, late;
} Probe;

bool probe_run(const Context *context, json_t *settings, double seconds, Probe *probe,
               forage_error *error);

#endif
