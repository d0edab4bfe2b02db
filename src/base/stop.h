/* The clock, and the process's one flag that says to save and stop. */
#ifndef BASE_STOP_H
#define BASE_STOP_H

/* Seconds on a clock that never goes back. */
double clock_seconds(void);

/* A reason to stop is a signal's number or one of these. */
enum { STOP_NONE = 0, STOP_TIME_UP = -1 };

/* From here on INT, TERM, HUP, USR1 and USR2 set the flag instead of ending the process. */
void stop_on_signals(void);
void stop_after(double seconds); /* the first call counts */
void stop_request(int reason);
int stop_reason(void);

/* 128 + the signal after INT, TERM or HUP; 0 for a planned stop. */
int stop_exit_status(void);

#endif
