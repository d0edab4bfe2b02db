/* Two-point step-size control, for long genomes. A path learns slowly there, and is drowned by the
 * genes that hardly matter. So the first pair of each batch lies along the mean's last step: if the
 * one ahead does better, the step was too short. */
#ifndef SEARCH_CMA_PACER_H
#define SEARCH_CMA_PACER_H

#include "base/arrays.h"
#include "search/cma/gaussian.h"

typedef struct {
    size_t size;     /* 0 if it is not in use */
    double *heading; /* the last step, as long as a usual row of draws */
    double lead;     /* a fading mean of how far the sample ahead ranked above the one behind */
    int64_t is_set;  /* whether there is a heading */
} Pacer;

/* It is in use for a slow game with that many genes, if they are enough. */
Pacer pacer_new(size_t size, bool costly);
void pacer_free(Pacer *pacer);
void add_pacer(Arrays *arrays, Pacer *pacer);

/* Looks for the first pair among any samples. */
void pacer_watch(Pacer *pacer, const Population *samples);

/* Just before gaussian_adapt, for that share of an update: sets the step size, and returns `rates`
 * changed so as to leave it alone. Under noise it does neither, since its short steps would drown.
 */
Rates pacer_steer(Pacer *pacer, const Gaussian *gaussian, Rates rates, double share);

#endif
