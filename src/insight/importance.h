/* Which genes matter. The same trials give the same bits. */
#ifndef INSIGHT_IMPORTANCE_H
#define INSIGHT_IMPORTANCE_H

#include "insight/trials.h"

enum { MOST_WEIGHED_GENES = 64 };

typedef struct {
    /* False if the trials are too few, or their values too erratic or all equal. */
    bool is_known;
    bool is_flat;     /* they are enough, and all equal */
    double explained; /* as in Response */
    /* Each gene's part in the variance of the value, over the whole ranges, however unevenly
     * they were tried. They add up to 1. It is 0 where no effect is seen, and NaN if it never
     * varied. */
    double shares[MOST_WEIGHED_GENES];
} Shares;

typedef struct {
    Shares overall;
    Shares among_best; /* in the better half, where a steep wall hides nothing */
    /* The gene of whose range the trials span the least, if they vary it, and that share. */
    size_t least_tried;
    double least_span;
} Importance;

/* Writes 1 for each trial that failed, and 0 for the others. A penalty such as 1e9 says that a
 * genome is bad, and not how bad, so it counts as a failure. */
void mark_failures(const Trials *trials, double *marks);

/* Among the trials that did not fail, for at most MOST_WEIGHED_GENES. The time is linear in the
 * count. */
Importance importance_of(const Trials *trials);

/* Whether the gene varied, and neither look saw it change the value. */
bool has_no_effect(const Importance *importance, size_t gene);

#endif
