/* A keeper is this program again, standing between one thread and its simulator. It starts the
 * simulator on request, and ends all that the simulator started when that exits or the socket
 * closes. The kernel closes the socket however forage ends, so SIGKILL leaves nothing behind. */
#ifndef SIMULATOR_KEEPER_H
#define SIMULATOR_KEEPER_H

#include <sched.h>
#include <stdbool.h>

/* A keeper's whole command line. It lacks the word "forage", so that it survives `pkill -f forage`
 * and can clean up. */
#define KEEPER_NAME "simulator-keeper"

/* First comes a Charge, and then requests: a size_t, then that many bytes of words, each with its
 * NUL. The first names the folder to work in, and the scratch folder (folder/scratch.h) or "". Each
 * later one starts a simulator, which gets the keeper's own environment, stdin, stdout and stderr.
 */
enum { KEEPER_SOCKET = 3 };

typedef struct {
    cpu_set_t cores;
    bool removes_scratch; /* at its end, once the other keepers have let go of it */
} Charge;

/* Slurm sends USR1 to every process of a job, and a simulator may answer by cutting its game short.
 * So a keeper that gets USR1 or USR2 closes the socket at once, and exits with this. */
enum { KEEPER_SIGNALLED = 3 };

/* The answer, sent when the simulator and all its descendants are gone. Where those outlive it, a
 * first one comes as it exits. */
typedef struct {
    int status;      /* as from wait */
    int start_error; /* an errno, if it could not be started */
    int has_survivors;
} Ending;

/* Does not return in a process that was started as a keeper, or as a task's prolog. */
void become_keeper_if_asked(char **argv);

#endif
