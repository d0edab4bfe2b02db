/* A lens reads a run's record as the run does: by its genes, objectives and constraints. It needs
 * nothing of the run's game. */
#ifndef INSIGHT_LENS_H
#define INSIGHT_LENS_H

#include "search/goal.h"
#include "store/record.h"

typedef struct {
    const Archive *archive;
    forage_genome shape;
    Goal goal;
    json_t *names; /* of the outputs of the first row that is ok */
} Lens;

/* `status` is as in `status --json`. False, with nothing to close, if the run has no record. Where
 * no row is ok, there are no names and the goal has no aims. */
bool lens_open(const Archive *archive, const json_t *status, Lens *lens);
void lens_close(Lens *lens);

/* NaN if the row has no such output. */
double output_named(const Evaluation *row, const char *name);

/* As in Population: each objective, turned so that higher is better, and then the violation. False
 * if the row is not ok. */
bool lens_outcomes(const Lens *lens, const Evaluation *row, double *outcomes);

#endif
