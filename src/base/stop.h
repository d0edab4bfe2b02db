/* The clock, and the process's one flag that says to save and stop. */
#ifndef BASE_STOP_H
#define BASE_STOP_H

/* Seconds on a clock that never goes back. */
double clock_seconds(void);

/* A reason to stop is a signal's number or one of these. */
enum { STOP_NONE = 0, STOP_TIME_UP = -1 };

/* From here on INT, TERM, HUP, USR1, USR2, XCPU and a broken stdout or stderr set the flag instead
 * of ending the process. HUP and PIPE stay ignored if they were at the first call; a later call
 * takes the signals back from a library. */
void stop_on_signals(void);
void stop_after(double seconds); /* the first call counts */
void stop_request(int reason);
int stop_reason(void);
const char *stop_name(void);    /* "max-time", or a signal's name such as "TERM" */
double stop_seconds_left(void); /* INFINITY without stop_after */

/* 128 + the signal that interrupted; 0 for a planned stop, by USR1, USR2 or the clock. */
int stop_exit_status(void);

#endif
