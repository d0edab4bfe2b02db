/* One thread's simulator process, run by a keeper. Only child_close waits without a limit. */
#ifndef SIMULATOR_CHILD_H
#define SIMULATOR_CHILD_H

#include "simulator/bytes.h"
#include "simulator/keeper.h"

#include <sys/types.h>

enum { KEPT_ERROR_BYTES = 4000 };

/* Starts zeroed, which is closed. */
typedef struct {
    pid_t keeper;
    int socket, input[2], output[2], errors[2];
    bool running;
    Ending ending;     /* once it is no longer running */
    Bytes unsent;      /* add to this for its stdin */
    Bytes said;        /* its stdout, until the caller drops it or opens it anew */
    Bytes last_errors; /* the end of its stderr; outlasts child_close */
    Bytes all_errors;  /* much more of that, likewise */
    bool signalled;    /* the job's USR1 or USR2 reached it, so what it last did is void */
    bool echoes, output_is_text;
} Child;

/* Where it runs. */
typedef struct {
    const char *folder, *scratch; /* the second may be "" */
    char **environment;
    Charge charge;
    bool output_is_text; /* its stdout is for people too, and not a protocol */
} Berth;

/* Starts the keeper. */
bool child_open(Child *child, const Berth *berth, forage_error *error);

/* Starts the simulator. Each of the words ends with a NUL. */
void child_start(Child *child, const Bytes *words);

/* Whether the keeper has taken that up. It must first be loaded, perhaps from a slow disk. */
bool child_has_begun(const Child *child);

/* Moves bytes both ways, waiting up to that long for something to happen. */
void child_exchange(Child *child, int milliseconds);

/* How much of its input the simulator has yet to read. */
size_t child_unread(const Child *child);

/* The simulator, and any that is started later, sees the end of its input. */
void child_end_input(Child *child);

/* Ends the simulator and its descendants, and waits until they are gone. */
void child_close(Child *child);

/* Closes it, and frees what it said. */
void child_free(Child *child);

#endif
