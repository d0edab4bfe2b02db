#include "parallel/messages.h"

#include "base/stop.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static const double AWAKE_SECONDS = 1e-3;

typedef struct {
    MPI_Request request;
    void *bytes;
} Sending;

static Sending *sendings;
static size_t sending_count;

double nap_seconds(double waited) { return clamp(waited / 32, 20e-6, 0.01); }

void idle_since(double start) {
    double waited = clock_seconds() - start;
    if (waited < AWAKE_SECONDS) sched_yield();
    else usleep((useconds_t)(nap_seconds(waited) * 1e6));
}

static void wait_for(MPI_Request *request) {
    double start = clock_seconds();
    for (int done; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;) idle_since(start);
}

void message_send(const Team *team, Message message) {
    sendings = reallocate(sendings, sending_count + 1, sizeof *sendings);
    Sending *sending = &sendings[sending_count++];
    sending->bytes = message.bytes;
    MPI_Isend(message.bytes, (int)(message.size / 8), MPI_UINT64_T, message.rank, message.tag,
              team->communicator, &sending->request);
}

void messages_flush(const Team *team) {
    (void)team;
    for (size_t i = 0; i < sending_count; i++) {
        wait_for(&sendings[i].request);
        free(sendings[i].bytes);
    }
    sending_count = 0;
}

static void free_what_has_gone(void) {
    for (size_t i = sending_count; i-- > 0;) {
        int done;
        MPI_Test(&sendings[i].request, &done, MPI_STATUS_IGNORE);
        if (!done) continue;
        free(sendings[i].bytes);
        sendings[i] = sendings[--sending_count];
    }
}

bool message_receive(const Team *team, Message *message) {
    free_what_has_gone();
    int waiting, words;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, team->communicator, &waiting, &status);
    if (!waiting) return false;
    MPI_Get_count(&status, MPI_UINT64_T, &words);
    *message = (Message){status.MPI_SOURCE, status.MPI_TAG, (size_t)words * 8,
                         reallocate(NULL, (size_t)words, 8)};
    MPI_Request request;
    MPI_Irecv(message->bytes, words, MPI_UINT64_T, message->rank, message->tag, team->communicator,
              &request);
    wait_for(&request);
    return true;
}
