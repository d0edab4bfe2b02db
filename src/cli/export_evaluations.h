/* The record of a run or a sweep on stdout: CSV, or one JSON object a line. */
#ifndef CLI_EXPORT_EVALUATIONS_H
#define CLI_EXPORT_EVALUATIONS_H

#include <forage/error.h>

bool export_evaluations(const char *folder, bool as_json, forage_error *error);

#endif
