#include "evaluate/queue/staff.h"

#include "base/stop.h"
#include "base/threads.h"
#include "evaluate/queue/slot_threads.h"
#include "genome/genome.h"
#include "parallel/messages.h"

#include <forage/toolkit.h>
#include <math.h>

struct Staff {
    Mailbox *mailbox; /* NULL for a process alone */
    size_t genome_bytes;
    int ranks, size;
    Arrival *arrivals;
    int *first_slots; /* by rank */
    int *rank_of;     /* by slot */
    SlotThreads *own;
    Parcel errand;
    double last_news;
};

/* Passes over any other message. False if a rank is lost. */
static bool await_message(const Staff *staff, int tag, Message *message) {
    for (double start = clock_seconds(); !job_loss();) {
        if (!message_receive(staff->mailbox, message)) idle_since(start);
        else if (message->tag == tag) return true;
    }
    return false;
}

static void number_slots(Staff *staff) {
    for (int rank = 0; rank < staff->ranks; rank++) {
        staff->first_slots[rank] = staff->size;
        staff->size += staff->arrivals[rank].slots;
    }
    staff->rank_of = allocate((size_t)staff->size, sizeof(int));
    for (int rank = 0; rank < staff->ranks; rank++)
        for (int i = 0; i < staff->arrivals[rank].slots; i++)
            staff->rank_of[staff->first_slots[rank] + i] = rank;
}

Staff *staff_open(const Team *team, const forage_game *game, const forage_world *world, int threads,
                  forage_error *error) {
    Arrival own;
    if (!slot_threads_plan(team, game, world, threads, &own, error)) return NULL;
    size_t ranks = (size_t)team_size(team);
    Staff *staff = allocate(1, sizeof *staff);
    *staff = (Staff){ranks > 1 ? team_mailbox(team) : NULL,
                     genome_bytes(&world->genome),
                     (int)ranks,
                     .arrivals = allocate(ranks, sizeof(Arrival)),
                     .first_slots = allocate(ranks, sizeof(int)),
                     .own = slot_threads_open(game, world, own.slots)};
    staff->arrivals[0] = own;
    Message message;
    for (size_t heard = 1; heard < ranks && await_message(staff, TAG_ARRIVED, &message); heard++)
        staff->arrivals[message.rank] = *(const Arrival *)message.bytes;
    number_slots(staff);
    if (staff->size) return staff;
    staff_close(staff);
    forage_error_set(error, FORAGE_BAD_INPUT, "no rank has room for a game");
    return NULL;
}

void staff_close(Staff *staff) {
    for (int rank = 1; rank < staff->ranks; rank++)
        message_send(staff->mailbox, rank, TAG_LEAVE, NULL, 0);
    slot_threads_close(staff->own);
    Message message;
    for (int left = 1; left < staff->ranks && await_message(staff, TAG_LEFT, &message);) left++;
    if (staff->mailbox) messages_flush(staff->mailbox);
    free(staff->errand.bytes);
    free(staff->arrivals);
    free(staff->first_slots);
    free(staff->rank_of);
    free(staff);
}

int staff_size(const Staff *staff) { return staff->size; }

int staff_usable(const Staff *staff) {
    return staff->mailbox ? staff->size : threads_available(staff->size);
}

const char *staff_host(const Staff *staff, int slot) {
    return staff->arrivals[staff->rank_of[slot]].host;
}

void staff_send(Staff *staff, Errand errand) {
    int rank = staff->rank_of[errand.slot];
    Parcel *parcel = &staff->errand;
    errand.slot -= staff->first_slots[rank];
    errand_pack(parcel, &errand, staff->genome_bytes);
    staff->last_news = clock_seconds();
    if (rank)
        message_send(staff->mailbox, rank, TAG_ERRAND, &(Part){parcel->bytes, parcel->size}, 1);
    else slot_threads_start(staff->own, parcel);
}

void staff_cancel(Staff *staff, int slot) {
    int rank = staff->rank_of[slot], number = slot - staff->first_slots[rank];
    if (rank) message_send(staff->mailbox, rank, TAG_CANCEL, &(Part){&number, sizeof number}, 1);
    else slot_threads_cancel(staff->own, number);
}

static bool read_parcel(const Staff *staff, int rank, const uint8_t *bytes, size_t size,
                        NewsReader *read, void *context) {
    for (const uint8_t *at = bytes; size && at < bytes + size;) {
        News news = news_read(&at);
        news.slot += staff->first_slots[rank];
        read(context, &news);
    }
    return size > 0;
}

/* A simulated rank waits for a message, so it asks for one only when it may wait. */
static bool read_messages(const Staff *staff, bool may_wait, NewsReader *read, void *context) {
    int most = !staff->mailbox ? 0 : IS_SIMULATED ? may_wait : staff->ranks, count = 0;
    for (Message message; count < most && message_receive(staff->mailbox, &message); count++)
        read_parcel(staff, message.rank, message.bytes, message.size, read, context);
    return count > 0;
}

void staff_listen(Staff *staff, double seconds, NewsReader *read, void *context) {
    bool heard = read_messages(staff, seconds > 0, read, context);
    if (staff->mailbox) seconds = fmin(seconds, nap_seconds(clock_seconds() - staff->last_news));
    const Parcel *own = slot_threads_news(staff->own, heard ? 0 : seconds);
    heard |= read_parcel(staff, 0, own->bytes, own->size, read, context);
    if (heard) staff->last_news = clock_seconds();
}
