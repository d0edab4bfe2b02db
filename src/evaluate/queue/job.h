/* What a queue is given, and what it gives back. */
#ifndef EVALUATE_QUEUE_JOB_H
#define EVALUATE_QUEUE_JOB_H

#include "base/slots.h"

typedef struct Queue Queue;

/* Each user of the queue has its own line, and collects only that line's answers. */
typedef enum { LINE_SEARCH, LINE_REQUEST, LINE_RULES, LINE_PROBE, LINES } Line;

typedef struct {
    Line line;
    uint64_t tag; /* the caller's */
    Call call;    /* its genome is copied */
    Purpose purpose;
    size_t place; /* in its batch; a world's batch_genomes groups games by that */
    int bot;
    const void *rivals; /* they must last until it is answered */
    size_t rival_count;
    bool is_anew;  /* it is played even if its result is known */
    bool is_spare; /* it waits for a slot that has nothing else to do */
    bool is_kept;  /* its folder is kept, whatever its result */
} Job;

typedef struct {
    uint64_t tag;
    /* One game's row (base/batch.h), which lasts until the next call. NaN if it failed for good. */
    const double *tally;
    CallStatus status;
    bool ignores_seed;
} Answer;

/* What to write in the record's next rows, and which games' folders to keep. */
typedef struct {
    int64_t generation;
    Keep keep;
    bool keeps_champion; /* whatever `keep` says; the game is played anew for it */
    const char *cases;   /* NULL keeps none */
    /* Optional: hears of every call as it ends. */
    void (*observe)(void *context, const Evaluation *row, bool is_champions);
    void *context;
} Bookkeeping;

typedef struct {
    size_t slots;
    uint64_t games_played; /* by this queue, to an answer, besides probes and checks of the rules */
    double mean_seconds;   /* of a game that succeeds; NaN until one has */
    /* Summed over the slots: all their time, that in games, and that spent with nothing to play
     * while the root waited for others. */
    double slot_seconds, game_seconds, idle_seconds;
} Usage;

#endif
