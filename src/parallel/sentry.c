#include "parallel/sentry.h"

#include "base/stop.h"
#include "base/threads.h"
#include "base/ticks.h"
#include "parallel/communicator.h"
#include "parallel/messages.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAG_BEAT, TAG_TICKET, TAG_LOSS }; /* they carry a reason to stop, a number and an error */
enum { BEATS_PER_TIMEOUT = 20, SAVING_SECONDS = 2 };
static const double DEFAULT_TIMEOUT = 60;

/* Silence is counted in ticks, so a job that is suspended as a whole loses nobody. */
static struct {
    pthread_mutex_t lock; /* over the rest */
    const Team *line;     /* NULL while off duty */
    const Node *hosts;
    double timeout, last_ticket;
    uint64_t *heard_at; /* by rank */
    uint64_t next_beat;
    int told_urgency;
    bool is_hushed, has_lost_root, has_ticket;
    size_t ticket; /* on the root, the next; elsewhere, the answer */
} sentry = {PTHREAD_MUTEX_INITIALIZER};

/* The root's partners are all the others, and theirs is the root. */
static int first_partner(void) { return sentry.line->rank == 0; }
static int end_of_partners(void) { return sentry.line->rank == 0 ? sentry.line->size : 1; }

static void tell_partners(int tag, const void *bytes, size_t size) {
    for (int rank = first_partner(); rank < end_of_partners(); rank++)
        message_send(sentry.line, rank, tag, &(Part){bytes, size}, 1);
}

static void lose(const forage_error *error) {
    job_lose(error);
    stop_request(SIGTERM);
}

static void take_in(const Message *message) {
    sentry.heard_at[message->rank] = ticks_now();
    if (message->tag == TAG_BEAT) {
        stop_request(*(int *)message->bytes);
    } else if (message->tag == TAG_LOSS) {
        lose(message->bytes);
    } else if (sentry.line->rank == 0) {
        size_t ticket = sentry.ticket++;
        message_send(sentry.line, message->rank, TAG_TICKET, &(Part){&ticket, sizeof ticket}, 1);
        sentry.last_ticket = clock_seconds();
    } else {
        sentry.ticket = *(size_t *)message->bytes;
        sentry.has_ticket = true;
    }
}

static void find_the_silent(void) {
    for (int rank = first_partner(); rank < end_of_partners() && !job_loss(); rank++) {
        if ((double)(ticks_now() - sentry.heard_at[rank]) <= sentry.timeout * TICKS_PER_SECOND)
            continue;
        forage_error error = {0};
        forage_error_set(&error, FORAGE_FAILED,
                         "rank %d%s%s has not answered for %g s, so the job ends", rank,
                         rank ? " on " : "", rank ? sentry.hosts[rank].host : "", sentry.timeout);
        if (rank) tell_partners(TAG_LOSS, &error, sizeof error);
        sentry.has_lost_root = !rank;
        lose(&error);
    }
}

static void do_round(void) {
    for (Message message; message_receive(sentry.line, &message);) take_in(&message);
    int urgency = stop_exit_status() ? 2 : stop_reason() != STOP_NONE;
    if (ticks_now() < sentry.next_beat && urgency == sentry.told_urgency) return;
    if (!sentry.is_hushed) tell_partners(TAG_BEAT, &(int){stop_reason()}, sizeof(int));
    sentry.told_urgency = urgency;
    sentry.next_beat =
        ticks_now() + (uint64_t)fmin(sentry.timeout * TICKS_PER_SECOND / BEATS_PER_TIMEOUT, 1e3);
    find_the_silent();
}

static void *keep_watch(void *unused) {
    for (;;) {
        pthread_mutex_lock(&sentry.lock);
        bool on_duty = sentry.line && !job_loss();
        if (on_duty) do_round();
        double calm = clock_seconds() - sentry.last_ticket;
        pthread_mutex_unlock(&sentry.lock);
        if (!on_duty) return unused;
        usleep((useconds_t)(1e6 * fmax(nap_seconds(calm), 500e-6)));
    }
}

static double timeout_seconds(void) {
    const char *text = getenv("FORAGE_RANK_TIMEOUT");
    double seconds = DEFAULT_TIMEOUT;
    if (text && !(parse_number(text, strlen(text), &seconds) && seconds >= 1))
        fatal("FORAGE_RANK_TIMEOUT must be a number of seconds, at least 1");
    return seconds;
}

void sentry_start(const Team *line, const Node *hosts) {
    ticks_start();
    sentry.line = line;
    sentry.hosts = hosts;
    sentry.timeout = timeout_seconds();
    sentry.heard_at = allocate((size_t)line->size, sizeof *sentry.heard_at);
    thread_start(keep_watch, NULL);
}

static bool hush(void) {
    pthread_mutex_lock(&sentry.lock);
    sentry.is_hushed = true;
    bool is_quiet = messages_have_gone(sentry.line);
    pthread_mutex_unlock(&sentry.lock);
    return is_quiet;
}

/* MPI wants every message received before it ends. */
void sentry_stop(void) {
    const Team *line = sentry.line;
    if (!COMPLETE(MPI_Ibarrier, line->communicator)) return;
    for (double start = clock_seconds(); !hush() && !job_loss();) idle_since(start);
    if (!COMPLETE(MPI_Ibarrier, line->communicator)) return;
    pthread_mutex_lock(&sentry.lock);
    sentry.line = NULL;
    free(sentry.heard_at);
    pthread_mutex_unlock(&sentry.lock);
}

void sentry_restart_tickets(void) {
    pthread_mutex_lock(&sentry.lock);
    sentry.ticket = 0;
    pthread_mutex_unlock(&sentry.lock);
}

size_t sentry_take_ticket(void) {
    pthread_mutex_lock(&sentry.lock);
    sentry.has_ticket = !sentry.line || sentry.line->rank == 0;
    if (!sentry.has_ticket) message_send(sentry.line, 0, TAG_TICKET, NULL, 0);
    for (double start = clock_seconds(); !sentry.has_ticket && !job_loss(); do_round())
        idle_since(start);
    size_t ticket = job_loss() ? SIZE_MAX : sentry.ticket++;
    pthread_mutex_unlock(&sentry.lock);
    return ticket;
}

void sentry_end_job(void) {
    int rank = sentry.line->rank;
    bool speaks = rank == 1 && sentry.has_lost_root;
    if (speaks) notice("%s", job_loss()->message);
    double wait = rank == 0 ? 0 : speaks ? SAVING_SECONDS : 2 * SAVING_SECONDS + sentry.timeout;
    for (double start = clock_seconds(); clock_seconds() - start < wait;) idle_since(start);
    fflush(NULL);
    IN_TURN(MPI_Abort(MPI_COMM_WORLD, FORAGE_FAILED));
    _exit(FORAGE_FAILED);
}
