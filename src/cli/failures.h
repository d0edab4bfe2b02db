/* The lines of `status` on a run's evaluations, and on why it stopped. */
#ifndef CLI_FAILURES_H
#define CLI_FAILURES_H

#include <jansson.h>

void print_failures(const json_t *status, int label_width);
void print_why_stopped(const json_t *status, int label_width);

#endif
