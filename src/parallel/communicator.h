/* What the files that call MPI have in common. */
#ifndef PARALLEL_COMMUNICATOR_H
#define PARALLEL_COMMUNICATOR_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Mailbox Mailbox;

/* With `awaits_receipt`, a message has gone only when it has been received. */
Mailbox *mailbox_open(MPI_Comm communicator, bool awaits_receipt);
void mailbox_close(Mailbox *mailbox);

/* Threads take turns in MPI, so a call made under the lock must not wait for another rank. */
void mpi_lock(void);
void mpi_unlock(void);
#define IN_TURN(call) (mpi_lock(), (call), mpi_unlock())

/* Starts and completes one of MPI's non-blocking calls, given without its last argument. False if
 * a rank has been lost; MPI is then never entered again, so the buffers are free. */
#define COMPLETE(function, ...)                                                                    \
    (!job_loss() && (IN_TURN(function(__VA_ARGS__, own_request())), complete(own_request(), 1)))
MPI_Request *own_request(void);
bool complete(MPI_Request *requests, size_t count);
/* Does not wait, but in a simulation, where asking over and over would cost simulated time. */
bool are_complete(MPI_Request *requests, size_t count);

#endif
