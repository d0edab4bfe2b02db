/* The requests that a tiler remembers, as bytes that another process can take over. */
#ifndef EVALUATE_TILES_JOURNAL_H
#define EVALUATE_TILES_JOURNAL_H

#include "evaluate/tiles/ledger.h"

typedef struct {
    uint8_t *bytes;
    size_t size, room;
} Pages;

typedef struct {
    size_t genome_bytes, width; /* set these; the rest starts as zero */
    Pages finished;             /* since it last forgot */
    Pages restored;             /* from another process, and not yet asked for again */
} Journal;

/* A request is known by its numbers and its first genome. */
typedef struct {
    const forage_batch *batch;
    size_t block_games;
    unsigned attempt;
} RequestKey;

void journal_free(Journal *journal);
void journal_forget(Journal *journal);

/* Returns room for a finished request's rows, which lasts until the next is added. */
double *journal_add(Journal *journal, RequestKey key);

/* Looks among what was restored. Returns the rows if the request was finished; if it was begun,
 * gives `begun` cells, which the caller frees. */
const double *journal_recall(Journal *journal, RequestKey key, Ledger *begun);

/* See evaluator_sample. */
bool journal_sample(const Journal *journal, bool whole_scores, forage_batch *batch, double *tally);

/* Everything, with the `begun` request if there is one; NULL if that is nothing. */
void *journal_save(const Journal *journal, RequestKey key, const Ledger *begun, size_t *size);
bool journal_restore(Journal *journal, const void *bytes, size_t size);

#endif
