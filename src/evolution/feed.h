/* Slow games: keeps the queue fed from the study until a generation's results are in. It alone
 * reads the clock for the study, in deciding when to ask and when to change the order. */
#ifndef EVOLUTION_FEED_H
#define EVOLUTION_FEED_H

#include "evaluate/evaluator.h"
#include "study/study.h"

typedef enum { ORDER_STAYS, ORDER_MAY_CHANGE, ORDER_CHANGES } OrderWish;

/* Starts zeroed, but for what its owner sets. */
typedef struct {
    OrderWish wish;
    bool is_quiet;
    double most_games; /* that the search may be asked for, in all; INFINITY for any number */
    size_t width;      /* the most slots to use, by arrival */

    Usage at_window; /* when the present window for measuring idle slots began */
    double window_began;
    double asking_seconds;
} Feed;

/* False if cut short. The side tasks, if any, are done while the first games play. */
bool feed_generation(Feed *feed, Study *study, const Population *population, Evaluator *evaluator,
                     const SideTasks *side_tasks);

/* After the last generation: ends the games that are still out. False if cut short. */
bool feed_finish(Study *study, Evaluator *evaluator);

#endif
