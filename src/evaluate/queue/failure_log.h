/* What stderr is told about games that fail or hang: the first of each kind, then one in a while.
 */
#ifndef EVALUATE_QUEUE_FAILURE_LOG_H
#define EVALUATE_QUEUE_FAILURE_LOG_H

#include "base/call.h"

#include <forage/genome.h>

typedef struct {
    size_t given, held_back;
    double next;
} Throttle;

/* Set `shape`, an opened one; the rest starts as zero. */
typedef struct {
    const forage_genome *shape;
    Throttle cured, blamed, overdue;
    size_t blamed_for[251]; /* by reason; a few may share a count */
    char *hosts_named;
    double outage_named;              /* when that one began */
    char *last_reason, *last_details; /* for the error, should the run end */
} FailureLog;

void failure_log_close(FailureLog *log);

/* The reason, the game and the end of its stderr, as lines. The caller frees them. */
char *describe_failure(const FailureLog *log, const Call *call, const Result *result);
void remember_failure(FailureLog *log, const Call *call, const Result *result);

/* These two take what describe_failure gave. */
void log_cured(FailureLog *log, const char *complaint);
void log_blamed(FailureLog *log, const char *complaint, uint64_t reason);

void log_overdue(FailureLog *log, const Call *call, double seconds, double usual_seconds);
void log_outage(FailureLog *log, double since, double longest_wait);
void log_bad_host(FailureLog *log, const char *host, const char *reason);

#endif
