/* How the value responds to the genes: a Gaussian process with a weight for each gene, which says
 * how quickly the value changes along it. The weights are those that make the trials likeliest. */
#ifndef INSIGHT_RESPONSE_H
#define INSIGHT_RESPONSE_H

#include "insight/trials.h"

typedef struct {
    const Trials *trials;
    double *weights; /* by gene; 0 where the trials give no evidence of an effect */
    double *pulls;   /* by trial */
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
