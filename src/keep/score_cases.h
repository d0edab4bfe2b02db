/* The folders of games that `score` plays. Those have no rows, so they are numbered as they end. */
#ifndef KEEP_SCORE_CASES_H
#define KEEP_SCORE_CASES_H

#include "evaluate/evaluator.h"
#include "keep/cases.h"

typedef struct {
    Cases *cases;
    int64_t next;
} ScoreCases;

/* Keeps them in the `cases` of that folder. End with cases_close, before the evaluator's. */
void score_cases_open(ScoreCases *keeping, const char *folder, const Setup *setup,
                      Evaluator *evaluator);

#endif
