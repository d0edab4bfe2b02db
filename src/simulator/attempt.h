/* One attempt at a game, and the ways in which it can end. */
#ifndef SIMULATOR_ATTEMPT_H
#define SIMULATOR_ATTEMPT_H

#include "base/slots.h"
#include "simulator/child.h"
#include "simulator/simulator.h"

enum { POLL_MILLISECONDS = 50 };

/* Where a conversation with Python stands. */
typedef struct {
    size_t awaited;  /* the games that it was sent, and has not answered */
    size_t heard;    /* how much of child.said has been read */
    size_t alone;    /* how many games of a batch that failed are yet to be played one by one */
    double clock;    /* when the next of the awaited games began */
    Bytes names;     /* of the values that it sends */
    bool takes_seed; /* the function has a parameter for it */
} Exchange;

/* A runner is one thread's connection to the simulator. It starts zeroed, but for `simulator`. */
typedef struct {
    const Simulator *simulator;
    const Bundle *bundle; /* the one being played */

    /* Of the last attempt. */
    Reply reply;         /* after CALL_OK */
    forage_error error;  /* after the others, along with child.last_errors */
    double began, ended; /* on runner_clock, without the start of a lasting process */
    bool ignores_seed;

    Child child;
    struct Workplace *workplace;
    double started;  /* when the lasting process was */
    bool has_played; /* whether that has been given a game */
    double checked;  /* when the simulator's files last were */
    bool was_overdue, was_stopped;
    bool may_be_signalled; /* the job had been signalled when the simulator last answered */
    Exchange python;
} Runner;

/* Seconds on a clock that never goes back. */
double runner_clock(void);

bool runner_is_stopped(const Runner *runner);
void runner_note_chore(const Runner *runner, bool begins);

/* As child_exchange and child_close. The wait for processes to end is no game's time. */
void runner_exchange(Runner *runner, int milliseconds);
void runner_close_child(Runner *runner);

/* These end an attempt, and fill in the runner's reply or its error. */
#define end_as(attempt, runner, ...)                                                               \
    (forage_error_set(&(runner)->error,                                                            \
                      (attempt) == CALL_UNFIT ? FORAGE_BAD_INPUT : FORAGE_FAILED, __VA_ARGS__),    \
     attempt)
CallStatus explain_ending(Runner *runner);
CallStatus time_out(Runner *runner);
CallStatus attempt_of(ReplyKind kind);
CallStatus read_reply(Runner *runner, const char *line, size_t length);
CallStatus settle_reply(Runner *runner); /* one that was filled in by reply_add */

/* After a failure, puts the first error that the program itself printed ahead of the reason. */
void lead_with_own_error(Runner *runner);

#endif
