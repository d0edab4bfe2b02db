/* Results for people to read, on stdout. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "cli/command.h"
#include "run/run.h"

/* "FOLDER: STATE, ", with no end of line. */
void print_heading(const char *folder, const json_t *status);

/* One line: "label  491.03 +- 0.11  (200000 games)", with any measures of the game's. */
void print_score(const char *label, int label_width, json_t *score, const char *remark);

void print_run_status(const Invocation *invocation, const char *folder, const json_t *status);
void print_sweep_status(const char *folder, const json_t *summary);
void print_json_line(const json_t *value);

bool found_nothing_valid(const json_t *status);

/* Writes the --outcome file, if one was asked for. */
bool report_outcome(const Context *context, Outcome outcome, forage_error *error);

/* Starts or continues a run, and prints where it then stands. */
bool run_and_report(const Invocation *invocation, const char *folder, json_t *settings,
                    forage_error *error);

#endif
