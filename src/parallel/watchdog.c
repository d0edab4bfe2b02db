#include "parallel/watchdog.h"

#include "base/stop.h"
#include "base/threads.h"
#include "base/ticks.h"
#include "parallel/communicator.h"
#include "parallel/messages.h"

#include <forage/toolkit.h>
#include <limits.h>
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

typedef char Host[HOST_NAME_MAX + 1];

/* Silence is counted in ticks, so a job that is suspended as a whole loses nobody. */
static struct {
    pthread_mutex_t lock; /* over the rest */
    Mailbox *mailbox;     /* NULL while off duty */
    MPI_Comm communicator;
    int rank, size;
    Host *hosts; /* by rank, on the root */
    double timeout, last_ticket;
    uint64_t *heard_at; /* by rank */
    uint64_t next_beat;
    int told_urgency;
    bool is_closing, has_lost_root, has_ticket;
    size_t ticket; /* on the root, the next; elsewhere, the answer */
} watchdog = {PTHREAD_MUTEX_INITIALIZER};

/* The root's partners are all the others, and theirs is the root. */
static int first_partner(void) { return watchdog.rank == 0; }
static int end_of_partners(void) { return watchdog.rank == 0 ? watchdog.size : 1; }

static void tell_partners(int tag, const void *bytes, size_t size) {
    for (int rank = first_partner(); rank < end_of_partners(); rank++)
        message_send(watchdog.mailbox, rank, tag, &(Part){bytes, size}, 1);
}

static void lose(const forage_error *error) {
    job_lose(error);
    stop_request(SIGTERM);
}

static void take_in(const Message *message) {
    watchdog.heard_at[message->rank] = ticks_now();
    if (message->tag == TAG_BEAT) {
        stop_request(*(int *)message->bytes);
    } else if (message->tag == TAG_LOSS) {
        lose(message->bytes);
    } else if (watchdog.rank == 0) {
        size_t ticket = watchdog.ticket++;
        message_send(watchdog.mailbox, message->rank, TAG_TICKET, &(Part){&ticket, sizeof ticket},
                     1);
        watchdog.last_ticket = clock_seconds();
    } else {
        watchdog.ticket = *(size_t *)message->bytes;
        watchdog.has_ticket = true;
    }
}

static void find_the_silent(void) {
    for (int rank = first_partner(); rank < end_of_partners() && !job_loss(); rank++) {
        if ((double)(ticks_now() - watchdog.heard_at[rank]) <= watchdog.timeout * TICKS_PER_SECOND)
            continue;
        forage_error error = {0};
        forage_error_set(&error, FORAGE_FAILED,
                         "rank %d%s%s has not answered for %g s, so the job ends", rank,
                         rank ? " on " : "", rank ? watchdog.hosts[rank] : "", watchdog.timeout);
        if (rank) tell_partners(TAG_LOSS, &error, sizeof error);
        watchdog.has_lost_root = !rank;
        lose(&error);
    }
}

static void do_round(void) {
    for (Message message; message_receive(watchdog.mailbox, &message);) take_in(&message);
    int urgency = stop_exit_status() ? 2 : stop_reason() != STOP_NONE;
    if (ticks_now() < watchdog.next_beat && urgency == watchdog.told_urgency) return;
    if (!watchdog.is_closing) tell_partners(TAG_BEAT, &(int){stop_reason()}, sizeof(int));
    watchdog.told_urgency = urgency;
    watchdog.next_beat =
        ticks_now() + (uint64_t)fmin(watchdog.timeout * TICKS_PER_SECOND / BEATS_PER_TIMEOUT, 1e3);
    find_the_silent();
}

static void *keep_watch(void *unused) {
    for (;;) {
        pthread_mutex_lock(&watchdog.lock);
        bool on_duty = watchdog.mailbox && !job_loss();
        if (on_duty) do_round();
        double calm = clock_seconds() - watchdog.last_ticket;
        pthread_mutex_unlock(&watchdog.lock);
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

void watchdog_start(const char *host) {
    ticks_start();
    MPI_Comm_dup(MPI_COMM_WORLD, &watchdog.communicator);
    MPI_Comm_rank(watchdog.communicator, &watchdog.rank);
    MPI_Comm_size(watchdog.communicator, &watchdog.size);
    Host own = "";
    snprintf(own, sizeof own, "%s", host);
    watchdog.hosts = allocate((size_t)end_of_partners(), sizeof own);
    MPI_Gather(own, sizeof own, MPI_CHAR, watchdog.hosts, sizeof own, MPI_CHAR, 0,
               watchdog.communicator);
    watchdog.mailbox = mailbox_open(watchdog.communicator, true);
    watchdog.timeout = timeout_seconds();
    watchdog.heard_at = allocate((size_t)end_of_partners(), sizeof *watchdog.heard_at);
    for (int rank = 0; rank < end_of_partners(); rank++) watchdog.heard_at[rank] = ticks_now();
    thread_start(keep_watch, NULL);
}

static bool stop_sending(void) {
    pthread_mutex_lock(&watchdog.lock);
    watchdog.is_closing = true;
    bool is_quiet = messages_have_gone(watchdog.mailbox);
    pthread_mutex_unlock(&watchdog.lock);
    return is_quiet;
}

/* MPI wants every message received before it ends. */
void watchdog_stop(void) {
    if (!COMPLETE(MPI_Ibarrier, watchdog.communicator)) return;
    for (double start = clock_seconds(); !stop_sending() && !job_loss();) idle_since(start);
    if (!COMPLETE(MPI_Ibarrier, watchdog.communicator)) return;
    pthread_mutex_lock(&watchdog.lock);
    mailbox_close(watchdog.mailbox);
    watchdog.mailbox = NULL;
    MPI_Comm_free(&watchdog.communicator);
    free(watchdog.hosts);
    free(watchdog.heard_at);
    pthread_mutex_unlock(&watchdog.lock);
}

void watchdog_restart_tickets(void) {
    pthread_mutex_lock(&watchdog.lock);
    watchdog.ticket = 0;
    pthread_mutex_unlock(&watchdog.lock);
}

size_t watchdog_take_ticket(void) {
    pthread_mutex_lock(&watchdog.lock);
    watchdog.has_ticket = watchdog.rank == 0;
    if (!watchdog.has_ticket) message_send(watchdog.mailbox, 0, TAG_TICKET, NULL, 0);
    for (double start = clock_seconds(); !watchdog.has_ticket && !job_loss(); do_round())
        idle_since(start);
    size_t ticket = job_loss() ? SIZE_MAX : watchdog.ticket++;
    pthread_mutex_unlock(&watchdog.lock);
    return ticket;
}

void watchdog_end_job(void) {
    int rank = watchdog.rank;
    bool speaks = rank == 1 && watchdog.has_lost_root;
    if (speaks) notice("%s", job_loss()->message);
    double wait = rank == 0 ? 0 : speaks ? SAVING_SECONDS : 2 * SAVING_SECONDS + watchdog.timeout;
    for (double start = clock_seconds(); clock_seconds() - start < wait;) idle_since(start);
    fflush(NULL);
    IN_TURN(MPI_Abort(MPI_COMM_WORLD, FORAGE_FAILED));
    _exit(FORAGE_FAILED);
}
