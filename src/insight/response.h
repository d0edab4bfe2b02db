/* How the value responds to the genes: a Gaussian process that is the sum of one over all genes and
 * one for each gene alone. The second kind let it tell an effect from a few trials. Its numbers are
 * those that make the trials likeliest. */
#ifndef INSIGHT_RESPONSE_H
#define INSIGHT_RESPONSE_H

#include "insight/trials.h"

/* A weight says how quickly a process changes along the gene. Both are 0 where the trials give no
 * evidence of an effect. */
typedef struct {
    double weight;               /* in the process over all genes, whose variance counts as 1 */
    double own_weight, own_size; /* the second is the variance of its own process */
} Term;

typedef struct {
    const Trials *trials;
    Term *terms;   /* by gene */
    double *pulls; /* by trial */
    /* The share of the values' variance that it predicts, each from the other trials. */
    double explained;
} Response;

/* The places run from 0 to 1, and the values have mean 0 and variance 1. They outlive the result.
 * The work grows with the cube of their count. */
Response response_fit(const Trials *trials);
void response_free(Response *response);

/* For each gene, the variance that is left when all the others are fixed (Sobol's total effect),
 * given pairs of independent random genomes. */
void response_effects(const Response *response, const Trials *pairs, double *effects);

#endif
