#include "parallel/messages.h"

#include "base/threads.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Receives are posted ahead, each for an envelope, so that many ranks can answer at once. A message
 * that does not fit its envelope follows it as a parcel. */
enum { AS_ENVELOPE, AS_PARCEL, ENVELOPE_WORDS = 500, MOST_POSTED = 64 };

typedef struct {
    int rank, tag;
    size_t size;
    uint64_t words[];
} Envelope;

typedef struct {
    MPI_Request request;
    Envelope *envelope; /* of one that is sent: to be freed when it has gone, if not NULL */
} Transfer;

struct Mailbox {
    MPI_Comm communicator;
    bool awaits_receipt;
    Transfer *sent;
    size_t sent_count, sent_room;
    Transfer *posted; /* a ring, in which they arrive in order */
    size_t posted_count, next;
    Transfer *opened; /* to be posted again */
    void *parcel;
    size_t parcel_room;
};

static int words_in(size_t bytes) { return (int)divide_up(bytes, sizeof(uint64_t)); }
static bool fits_envelope(size_t bytes) { return words_in(bytes) <= ENVELOPE_WORDS; }

static void post(const Mailbox *mailbox, Transfer *transfer) {
    IN_TURN(MPI_Irecv(transfer->envelope, words_in(sizeof(Envelope)) + ENVELOPE_WORDS, MPI_UINT64_T,
                      MPI_ANY_SOURCE, AS_ENVELOPE, mailbox->communicator, &transfer->request));
}

Mailbox *mailbox_open(const Team *team, bool awaits_receipt) {
    size_t count = team->rank ? 1 : min_size((size_t)team->size, MOST_POSTED);
    Mailbox *mailbox = allocate(1, sizeof *mailbox);
    *mailbox = (Mailbox){team->communicator, awaits_receipt,
                         .posted = allocate(count, sizeof(Transfer)), .posted_count = count};
    for (Transfer *each = mailbox->posted; each < mailbox->posted + count; each++) {
        each->envelope = allocate(1, sizeof(Envelope) + ENVELOPE_WORDS * sizeof(uint64_t));
        post(mailbox, each);
    }
    return mailbox;
}

void mailbox_close(Mailbox *mailbox) {
    for (Transfer *each = mailbox->posted; each < mailbox->posted + mailbox->posted_count; each++) {
        if (each != mailbox->opened) {
            IN_TURN(MPI_Cancel(&each->request));
            complete(&each->request);
        }
        free(each->envelope);
    }
    free(mailbox->posted);
    free(mailbox->sent);
    free(mailbox->parcel);
    free(mailbox);
}

static void send_words(Mailbox *mailbox, int rank, int tag, const void *words, size_t bytes,
                       Envelope *to_free) {
    if (mailbox->sent_count == mailbox->sent_room) {
        mailbox->sent_room = 2 * mailbox->sent_room + 2;
        mailbox->sent = reallocate(mailbox->sent, mailbox->sent_room, sizeof(Transfer));
    }
    Transfer *transfer = &mailbox->sent[mailbox->sent_count++];
    transfer->envelope = to_free;
    IN_TURN((mailbox->awaits_receipt ? MPI_Issend : MPI_Isend)(words, words_in(bytes), MPI_UINT64_T,
                                                               rank, tag, mailbox->communicator,
                                                               &transfer->request));
}

void message_send(const Team *team, int rank, int tag, const Part *parts, size_t count) {
    if (job_loss()) return;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    Envelope *envelope = reallocate(NULL, sizeof *envelope + size + sizeof(uint64_t), 1);
    *envelope = (Envelope){team->rank, tag, size};
    uint8_t *end = (uint8_t *)envelope->words;
    for (size_t i = 0; i < count; i++) end = mempcpy(end, parts[i].bytes, parts[i].size);
    memset(end, 0, sizeof(uint64_t));
    send_words(team->mailbox, rank, AS_ENVELOPE, envelope,
               sizeof *envelope + (fits_envelope(size) ? size : 0), envelope);
    /* The later transfer is the first to be waited for. */
    if (!fits_envelope(size))
        send_words(team->mailbox, rank, AS_PARCEL, envelope->words, size, NULL);
}

static bool clear_sent(Mailbox *mailbox, bool (*has_gone)(MPI_Request *)) {
    while (mailbox->sent_count && has_gone(&mailbox->sent[mailbox->sent_count - 1].request))
        free(mailbox->sent[--mailbox->sent_count].envelope);
    return !mailbox->sent_count;
}

bool messages_have_gone(const Team *team) { return clear_sent(team->mailbox, is_complete); }
void messages_flush(const Team *team) { clear_sent(team->mailbox, complete); }

static void *receive_parcel(Mailbox *mailbox, const Envelope *envelope) {
    int words = words_in(envelope->size);
    if ((size_t)words > mailbox->parcel_room) {
        free(mailbox->parcel);
        mailbox->parcel = reallocate(NULL, mailbox->parcel_room = (size_t)words, sizeof(uint64_t));
    }
    return COMPLETE(MPI_Irecv, mailbox->parcel, words, MPI_UINT64_T, envelope->rank, AS_PARCEL,
                    mailbox->communicator)
               ? mailbox->parcel
               : NULL;
}

bool message_receive(const Team *team, Message *message) {
    Mailbox *mailbox = team->mailbox;
    if (job_loss()) return false;
    if (mailbox->opened) post(mailbox, mailbox->opened);
    mailbox->opened = NULL;
    if (!IS_SIMULATED) messages_have_gone(team);
    if (!is_complete(&mailbox->posted[mailbox->next].request)) return false;
    mailbox->opened = &mailbox->posted[mailbox->next];
    mailbox->next = (mailbox->next + 1) % mailbox->posted_count;
    Envelope *envelope = mailbox->opened->envelope;
    *message = (Message){envelope->rank, envelope->tag, envelope->size,
                         fits_envelope(envelope->size) ? envelope->words
                                                       : receive_parcel(mailbox, envelope)};
    return message->bytes;
}
