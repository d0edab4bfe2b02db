#include "keep/score_cases.h"

#include "evaluate/queue/queue.h"
#include "keep/disk.h"

#include <forage/toolkit.h>

static void take_row(void *context, const Evaluation *row, bool is_champions) {
    ScoreCases *keeping = context;
    const char *path = cases_take(keeping->cases, keeping->next, row, is_champions);
    if (path) notice("kept %s", path);
    keeping->next += path != NULL;
}

void score_cases_open(ScoreCases *keeping, const char *folder, const Setup *setup,
                      Evaluator *evaluator) {
    Queue *queue = evaluator_queue(evaluator);
    if (!queue) return;
    Bookkeeping *books = queue_bookkeeping(queue);
    keeping->cases = cases_open(folder, "score-", setup, disk_limit(NULL), books);
    keeping->next = cases_first_free(keeping->cases);
    books->observe = take_row;
    books->context = keeping;
}
