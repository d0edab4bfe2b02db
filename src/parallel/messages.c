#include "parallel/messages.h"

#include "base/stop.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double AWAKE_SECONDS = 1e-3;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static forage_error loss;
static atomic_bool is_lost;

void mpi_lock(void) { pthread_mutex_lock(&turn); }
void mpi_unlock(void) { pthread_mutex_unlock(&turn); }

const forage_error *job_loss(void) { return atomic_load(&is_lost) ? &loss : NULL; }

void job_lose(const forage_error *error) {
    loss = *error;
    atomic_store(&is_lost, true);
}

double nap_seconds(double waited) { return clamp(waited / 32, 20e-6, 0.01); }

void idle_since(double start) {
    double waited = clock_seconds() - start;
    if (waited < AWAKE_SECONDS) sched_yield();
    else usleep((useconds_t)(nap_seconds(waited) * 1e6));
}

MPI_Request *own_request(void) {
    static _Thread_local MPI_Request request;
    return &request;
}

static bool is_complete(MPI_Request *request) {
    int done = 0;
    if (!job_loss()) IN_TURN(MPI_Test(request, &done, MPI_STATUS_IGNORE));
    return done;
}

bool complete(MPI_Request *request) {
    if (is_complete(request)) return true;
    for (double start = clock_seconds(); !is_complete(request); idle_since(start))
        if (job_loss()) return false;
    return true;
}

void message_send(const Team *team, Message message) {
    if (job_loss()) {
        free(message.bytes);
        return;
    }
    Outbox *outbox = team->outbox;
    outbox->requests = reallocate(outbox->requests, outbox->count + 1, sizeof(MPI_Request));
    outbox->bytes = reallocate(outbox->bytes, outbox->count + 1, sizeof(void *));
    outbox->bytes[outbox->count] = message.bytes;
    IN_TURN((outbox->awaits_receipt ? MPI_Issend : MPI_Isend)(
        message.bytes, (int)(message.size / 8), MPI_UINT64_T, message.rank, message.tag,
        team->communicator, &outbox->requests[outbox->count++]));
}

void message_send_copy(const Team *team, int rank, int tag, const void *bytes, size_t size) {
    size_t words = divide_up(size, 8);
    message_send(team, (Message){rank, tag, words * 8, memcpy(allocate(words, 8), bytes, size)});
}

bool messages_have_gone(const Team *team) {
    Outbox *outbox = team->outbox;
    while (outbox->count && is_complete(&outbox->requests[outbox->count - 1]))
        free(outbox->bytes[--outbox->count]);
    return !outbox->count;
}

void messages_flush(const Team *team) {
    Outbox *outbox = team->outbox;
    while (outbox->count && complete(&outbox->requests[outbox->count - 1]))
        free(outbox->bytes[--outbox->count]);
}

bool message_receive(const Team *team, Message *message) {
    if (job_loss()) return false;
    messages_have_gone(team);
    int waiting, words;
    MPI_Status status;
    IN_TURN(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, team->communicator, &waiting, &status));
    if (!waiting) return false;
    IN_TURN(MPI_Get_count(&status, MPI_UINT64_T, &words));
    void *bytes = reallocate(NULL, (size_t)words, 8);
    bool received = COMPLETE(MPI_Irecv, bytes, words, MPI_UINT64_T, status.MPI_SOURCE,
                             status.MPI_TAG, team->communicator);
    if (received) *message = (Message){status.MPI_SOURCE, status.MPI_TAG, (size_t)words * 8, bytes};
    else free(bytes);
    return received;
}
