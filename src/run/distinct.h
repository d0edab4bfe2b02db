/* Equal genomes of a generation meet the same seeds, so in a costly game one plays for all. */
#ifndef RUN_DISTINCT_H
#define RUN_DISTINCT_H

#include "evaluate/evaluator.h"

/* As evaluate, for a request without blocks. The caller frees the rows. */
double *evaluate_distinct(Evaluator *evaluator, const Request *request, size_t genome_bytes);

#endif
