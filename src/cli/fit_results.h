/* What `status` says about a least-squares fit. */
#ifndef CLI_FIT_RESULTS_H
#define CLI_FIT_RESULTS_H

#include <jansson.h>

/* Each gene with its error, the strong correlations, and what they assume. */
void print_fit(const json_t *status, int label_width);

#endif
