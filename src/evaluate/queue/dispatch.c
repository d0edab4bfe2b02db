#include "evaluate/queue/dispatch.h"

#include "base/random.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "genome/operators.h"

#include <forage/toolkit.h>
#include <math.h>

/* Very quick games go out in bundles that take about this long, to spread the cost of a message. */
static const double BUNDLE_SECONDS = 5e-3;
static const double FREE_STARTING_SECONDS = 5;
enum { LARGEST_BUNDLE = 1024, LARGEST_BUNDLE_BYTES = 1 << 20 };

static size_t room_to_play(const Queue *queue) {
    size_t most = min_size((size_t)staff_usable(queue->staff), queue->limit);
    return most > queue->busy ? most - queue->busy : 0;
}

bool has_free_slot(const Queue *queue) {
    return room_to_play(queue) && queue->busy + (size_t)queue->health.slots_down < queue->slots;
}

bool is_too_late(const Queue *queue) {
    return queue->usage.games_played &&
           (stop_reason() ||
            (queue->durations.count && queue->durations.shortest > stop_seconds_left()));
}

static void send(Queue *queue, int slot, Tickets tickets, bool fresh, double now) {
    Desk *desk = &queue->desks[slot];
    const Ticket *first = tickets.first;
    const Job *job = &first->job;
    const char *cases = queue->bookkeeping.cases;
    AUTO_FREE Call *calls = reallocate(NULL, tickets.count, sizeof *calls);
    size_t count = 0;
    for (const Ticket *ticket = first; count < tickets.count; ticket = ticket->next)
        calls[count++] = ticket->job.call;
    *desk = (Desk){true,
                   job->line,
                   tickets,
                   ++queue->errands,
                   first->failures.count && health_vouches(&queue->health, slot, &first->failures),
                   desk->is_warm && !fresh,
                   .has_failed_probe = desk->has_failed_probe,
                   .since = now,
                   .readout = desk->readout};
    queue->busy++;
    queue->last_dispatch = now;
    Keep keep = !cases ? KEEP_NOTHING : job->is_kept ? KEEP_ALWAYS : queue->bookkeeping.keep;
    staff_send(queue->staff, (Errand){slot, job->bot, fresh, keep, count, job->rival_count, calls,
                                      job->rivals, cases ? cases : ""});
}

static void send_one(Queue *queue, int slot, Ticket *ticket, bool fresh, double now) {
    Tickets one = {0};
    tickets_add(&one, ticket);
    send(queue, slot, one, fresh, now);
}

static Ticket *trial_ticket(Queue *queue) {
    AUTO_FREE void *genome = allocate(1, queue->genome_bytes);
    Call call = {genome, queue->trial_stream, queue->trials++};
    forage_rng rng = forage_rng_open(call.stream, call.number);
    genome_draw(&queue->shape, &rng, genome);
    genomes_settle(&queue->shape, genome, 1);
    return ticket_new(&queue->pool, &(Job){.call = call});
}

/* Now and then a trial is fresh too, in case the first failure has spoilt the process. */
static void send_probe(Queue *queue, int slot, double now) {
    const Ticket *example = queue->example;
    Ticket *probe =
        example ? ticket_new(&queue->pool, &(Job){.call = example->job.call}) : trial_ticket(queue);
    probe->job.line = LINE_PROBE;
    probe->job.purpose = PURPOSE_CHECK;
    bool fresh = example ? queue->desks[slot].has_failed_probe : queue->trials % 64 == 1;
    send_one(queue, slot, probe, fresh, now);
}

/* The probes that the suspects still need. Slow failures are tried again side by side, and trials
 * grow in number as they fail. */
static size_t probes_wanted(const Queue *queue) {
    const Tickets *suspects = &queue->suspects;
    if (!suspects->first) return 0;
    double seconds = 0;
    for (const Ticket *ticket = suspects->first; ticket; ticket = ticket->next)
        seconds += ticket->failed_seconds;
    double share = seconds / fmax(queue->durations.count ? mean_seconds(queue) : 0, BUNDLE_SECONDS);
    size_t wanted =
        queue->example ? (size_t)clamp(share, 1, (double)suspects->count) : queue->health.failures;
    for (size_t slot = 0; slot < queue->slots && wanted; slot++)
        wanted -= queue->desks[slot].is_busy && !queue->health.slots[slot].is_down &&
                  !queue->desks[slot].is_named &&
                  queue->desks[slot].errand > suspects->first->failures.heard_at;
    return wanted;
}

static bool may_follow(const Queue *queue, const Ticket *last, const Ticket *next) {
    const Job *a = &last->job, *b = &next->job;
    size_t group = queue->world->batch_genomes;
    return !next->failures.count && a->line == b->line && a->bot == b->bot &&
           a->rivals == b->rivals && a->is_kept == b->is_kept &&
           (group < 2 || (b->place > a->place && b->place / group == a->place / group));
}

static size_t bundle_size(const Queue *queue) {
    if (queue->world->batch_genomes > 1) return queue->world->batch_genomes;
    if (!queue->durations.count) return 1;
    size_t most = min_size(LARGEST_BUNDLE, 1 + LARGEST_BUNDLE_BYTES / queue->genome_bytes);
    return min_size((size_t)clamp(BUNDLE_SECONDS / mean_seconds(queue), 1, (double)most),
                    divide_up(queue->waiting.count, room_to_play(queue)));
}

static bool wants_fresh(Queue *queue, const Failures *failures) {
    bool is_dear = queue->durations.starting > FREE_STARTING_SECONDS + queue->durations.total;
    return health_wants_fresh(&queue->health, failures, is_dear);
}

static void send_waiting(Queue *queue, int slot, double now) {
    const Failures *failures = &queue->waiting.first->failures;
    size_t size = failures->count ? 1 : bundle_size(queue);
    Tickets bundle = {0};
    do tickets_add(&bundle, tickets_take(&queue->waiting));
    while (bundle.count < size && queue->waiting.first &&
           may_follow(queue, bundle.last, queue->waiting.first));
    send(queue, slot, bundle, failures->count && wants_fresh(queue, failures), now);
}

/* A failure comes before new work, since a generation may be waiting for it. */
static void send_job(Queue *queue, int slot, double now) {
    Health *health = &queue->health;
    const Ticket *suspect = queue->suspects.first;
    if (health_wants_probe(health, slot)) {
        if (now >= health->slots[slot].rests_until) send_probe(queue, slot, now);
    } else if (suspect && health_vouches(health, slot, &suspect->failures)) {
        send_one(queue, slot, tickets_take(&queue->suspects),
                 wants_fresh(queue, &suspect->failures), now);
    } else if (queue->waiting.first) {
        send_waiting(queue, slot, now);
    }
}

void dispatch(Queue *queue, double now) {
    queue->may_dispatch = false;
    if (is_too_late(queue) || health_is_hopeless(&queue->health, now)) return;
    for (size_t slot = 0; slot < queue->slots && (queue->waiting.first || queue->suspects.first);
         slot++)
        if (!queue->desks[slot].is_busy && room_to_play(queue)) send_job(queue, (int)slot, now);

    size_t probes = has_free_slot(queue) ? probes_wanted(queue) : 0;
    for (size_t slot = 0; slot < queue->slots && (probes || queue->spare.first); slot++) {
        if (queue->desks[slot].is_busy || queue->health.slots[slot].is_down || !room_to_play(queue))
            continue;
        if (probes) send_probe(queue, (int)slot, now);
        else send_one(queue, (int)slot, tickets_take(&queue->spare), false, now);
        probes -= probes > 0;
    }
}
