#include "parallel/waiting.h"

#include "base/stop.h"
#include "base/threads.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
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

bool are_complete(MPI_Request *requests, size_t count) {
    if (IS_SIMULATED)
        return (count == 1 ? MPI_Wait(requests, MPI_STATUS_IGNORE)
                           : MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE)) == MPI_SUCCESS;
    int done = 0;
    if (!job_loss()) IN_TURN(MPI_Testall((int)count, requests, &done, MPI_STATUSES_IGNORE));
    return done;
}

bool complete(MPI_Request *requests, size_t count) {
    if (are_complete(requests, count)) return true;
    for (double start = clock_seconds(); !are_complete(requests, count); idle_since(start))
        if (job_loss()) return false;
    return true;
}
