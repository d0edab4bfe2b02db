/* What a run has learnt, as lines of `status`. */
#ifndef CLI_INSIGHT_STATUS_H
#define CLI_INSIGHT_STATUS_H

#include <jansson.h>

void print_insight(const json_t *status, int label_width);

#endif
