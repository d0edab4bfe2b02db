/* One attempt at a game, and the ways in which it can end. */
#ifndef SIMULATOR_ATTEMPT_H
#define SIMULATOR_ATTEMPT_H

#include "simulator/child.h"
#include "simulator/simulator.h"

enum { POLL_MILLISECONDS = 50 };

typedef struct {
    const double *genome;
    uint32_t seed;
} Game;

typedef enum {
    PLAYED,
    FAILED,      /* perhaps because of the genome, perhaps by chance */
    NOT_STARTED, /* perhaps by chance, but no genome is to blame */
    UNFIT,       /* trying again would not help */
    STOPPED
} Attempt;

/* One thread's way to the simulator. Zero all but the simulator to begin. */
typedef struct {
    const Simulator *simulator;
    const forage_batch *batch;          /* the one being played */
    double values[FORAGE_MAX_MEASURES]; /* by key, after PLAYED */
    forage_error error;                 /* after the others, along with child.last_errors */

    Child child;
    char *genome_path;
    double started, ready; /* when the worker was started, and when it had loaded; or 0 */
    size_t sent_ahead;
    uint32_t round; /* after an exception, Python skips the rest of the round's games */
} Runner;

/* Seconds on a clock that never goes back. */
double runner_clock(void);

/* These end an attempt, and fill in the runner's values or its error. */
#define end_as(attempt, runner, ...)                                                               \
    (forage_error_set(&(runner)->error, (attempt) == UNFIT ? FORAGE_BAD_INPUT : FORAGE_FAILED,     \
                      __VA_ARGS__),                                                                \
     attempt)
Attempt explain_ending(Runner *runner);
Attempt time_out(Runner *runner);
Attempt read_reply(Runner *runner, const char *line, size_t length);

#endif
