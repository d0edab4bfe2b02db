/* Timing a small part of a job before it begins: to choose between the CPUs and the GPUs, and to
 * forecast a sweep. No model could know every game and machine, or who else is using it. */
#ifndef RUN_PROBE_H
#define RUN_PROBE_H

#include "evolution/evolution.h"

typedef struct {
    forage_batch batch;
    double batches;      /* like it, still to be played */
    double most_seconds; /* after which the job ends anyway */
} Workload;

/* As order_play. But under --backend auto, a long job is timed on the CPUs and on the GPUs, with
 * all its ranks as they will play. If the GPUs are quicker, it sets setup->on_gpu and uses those.
 */
Evaluator *order_quickest(const Context *context, Setup *setup, const Workload *workload,
                          forage_error *error);

/* The same for what is left of an evolution of that setup. */
Evaluator *order_quickest_for(const Context *context, Setup *setup, Evolution *evolution,
                              forage_error *error);

/* What each genome that plays in a generation costs, on one core. */
typedef struct {
    double game_seconds, genome_seconds, genome_bytes;
    bool costly; /* then nothing was played, and the rest is 0 */
} GenomeCost;

/* Evolves a miniature of the run for about that many seconds of CPU time. Random genomes
 * would not do: they can play three times as long as evolved ones, and take four times the disk. */
bool probe_run(const Context *context, json_t *settings, double seconds, GenomeCost *rates,
               forage_error *error);

#endif
