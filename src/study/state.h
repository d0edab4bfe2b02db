/* All that a study holds. study.h says what it does. */
#ifndef STUDY_STATE_H
#define STUDY_STATE_H

#include "study/best.h"
#include "study/elements.h"
#include "study/noise.h"
#include "study/order.h"
#include "study/roll.h"

typedef struct {
    const Problem *problem;
    const Search *search;
    void *searcher; /* what the search opened */
    int threads;

    NoiseJudge judge;
    Noise noise; /* what the search is told, which changes only between generations */
    Best best;
    Order order;
    Elements elements;

    int64_t generation; /* the next to be told */
    int64_t prelude;    /* generations that the search has had before the first; see prelude.h */
    int64_t batches, next_id;
    int64_t arrivals, told; /* genomes, in all */
    Roll asked;             /* and not yet told */
    Roll repeats;           /* their members have the results that they should repeat */
    Population models;      /* to be repeated: the leader, and the newest valid genome */
    size_t games_out;       /* of both rolls, that have yet to come in */
    int64_t *complete;      /* by arrival: the ids that could arrive, oldest first */
    size_t complete_count, complete_used, complete_room;
} Study;

#endif
