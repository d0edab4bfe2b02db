/* --keep-cases, on the root: which games' folders to ask the slots for, and where they end up. */
#ifndef KEEP_CASES_H
#define KEEP_CASES_H

#include "evaluate/queue/job.h"
#include "setup/setup.h"

typedef struct Cases Cases;

/* Asks through `books` for folders in the `cases` of `folder`, each to be named by `prefix` and its
 * number. They take at most half of `room`, but for the best. NULL, which the others allow, if
 * games have no folders. */
Cases *cases_open(const char *folder, const char *prefix, const Setup *setup, double room,
                  Bookkeeping *books);
void cases_close(Cases *cases);

/* Removes those from that number on, whose rows a turn has lost or taken back. */
void cases_forget_from(Cases *cases, int64_t number);
/* The first number that no folder has. */
int64_t cases_first_free(const Cases *cases);

/* Of an earlier turn's row. */
void cases_recall(Cases *cases, const Evaluation *row);

/* Gives the row's folder its name, and returns that until the next call; or NULL. */
const char *cases_take(Cases *cases, int64_t number, const Evaluation *row, bool is_champions);

/* For a run that ends without a champion. */
void cases_drop_best(Cases *cases);

double cases_bytes(const Cases *cases);

#endif
