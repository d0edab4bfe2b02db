/* How the value responds to the genes: a Gaussian process that is the sum of one over all genes and
 * one for each gene alone. The second kind let it tell an effect from a few trials. Its numbers are
 * those that make the trials likeliest. */
#ifndef INSIGHT_RESPONSE_H
#define INSIGHT_RESPONSE_H

#include "insight/kinship.h"

/* The places run from 0 to 1, and the values have mean 0 and variance 1. They outlive the result.
 * The work grows with the cube of their count. */
Response response_fit(const Trials *trials);
void response_free(Response *response);

#endif
