/* Under --backend auto, a long job is timed on the CPUs and on the GPUs, with all its ranks as they
 * will play, and goes to the quicker. No model could know every GPU, or who else is using it. */
#ifndef RUN_GPU_TRIAL_H
#define RUN_GPU_TRIAL_H

#include "run/evolution.h"

typedef struct {
    forage_batch batch;
    double batches;      /* like it, still to be played */
    double most_seconds; /* after which the job ends anyway */
} Workload;

/* As order_play, on the quicker. If that is the GPUs, it sets setup->on_gpu. */
Evaluator *order_quickest(const Context *context, Setup *setup, const Workload *workload,
                          forage_error *error);

/* The same for what is left of an evolution of that setup. */
Evaluator *order_quickest_for(const Context *context, Setup *setup, Evolution *evolution,
                              forage_error *error);

#endif
