#include "parallel/messages.h"

#include "base/threads.h"
#include "parallel/communicator.h"

#include <forage/toolkit.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Receives are posted ahead, each for an envelope, so that many ranks can answer at once. A message
 * that does not fit its envelope follows it as a body, and a lent part follows that. */
enum { AS_ENVELOPE, AS_BODY, AS_LOAN, PIECES };
enum { ENVELOPE_WORDS = 2000, MOST_POSTED = 64 };

typedef struct {
    int rank, tag;
    size_t size, lent; /* the bytes that were copied, and the rest */
    uint64_t words[];
} Envelope;

typedef struct {
    MPI_Request request;
    Envelope *envelope;
} Posted;

typedef struct {
    void *bytes;
    size_t room;
} Buffer;

struct Mailbox {
    MPI_Comm communicator;
    int rank;
    bool awaits_receipt;
    Buffer *sent;
    MPI_Request *sendings; /* PIECES for each */
    size_t sent_count, sent_room;
    Posted *posted; /* a ring, in which they arrive in order */
    size_t posted_count, next;
    Posted *opened; /* to be posted again */
    Buffer body;
};

static int words_in(size_t bytes) { return (int)divide_up(bytes, sizeof(uint64_t)); }
static bool fits_envelope(size_t bytes) { return words_in(bytes) <= ENVELOPE_WORDS; }

/* Ample, since room that is never touched costs nothing. */
static void *with_room(Buffer *buffer, size_t bytes) {
    if (bytes > buffer->room) {
        free(buffer->bytes);
        buffer->room = 2 * (size_t)words_in(bytes) * sizeof(uint64_t);
        buffer->bytes = reallocate(NULL, buffer->room, 1);
    }
    return buffer->bytes;
}

static void post(const Mailbox *mailbox, Posted *posted) {
    IN_TURN(MPI_Irecv(posted->envelope, words_in(sizeof(Envelope)) + ENVELOPE_WORDS, MPI_UINT64_T,
                      MPI_ANY_SOURCE, AS_ENVELOPE, mailbox->communicator, &posted->request));
}

Mailbox *mailbox_open(MPI_Comm communicator, bool awaits_receipt) {
    int rank, size;
    IN_TURN(MPI_Comm_rank(communicator, &rank));
    IN_TURN(MPI_Comm_size(communicator, &size));
    size_t count = rank ? 1 : min_size((size_t)size, MOST_POSTED);
    Mailbox *mailbox = allocate(1, sizeof *mailbox);
    *mailbox = (Mailbox){communicator, rank, awaits_receipt,
                         .posted = allocate(count, sizeof(Posted)), .posted_count = count};
    for (Posted *each = mailbox->posted; each < mailbox->posted + count; each++) {
        each->envelope = reallocate(NULL, 1, sizeof(Envelope) + ENVELOPE_WORDS * sizeof(uint64_t));
        post(mailbox, each);
    }
    return mailbox;
}

void mailbox_close(Mailbox *mailbox) {
    for (Posted *each = mailbox->posted; each < mailbox->posted + mailbox->posted_count; each++) {
        if (each != mailbox->opened) {
            IN_TURN(MPI_Cancel(&each->request));
            complete(&each->request, 1);
        }
        free(each->envelope);
    }
    free(mailbox->posted);
    for (size_t i = 0; i < mailbox->sent_room; i++) free(mailbox->sent[i].bytes);
    free(mailbox->sent);
    free(mailbox->sendings);
    free(mailbox->body.bytes);
    free(mailbox);
}

/* Buffers are kept for the next round: fresh pages would cost more than the copy. */
static Envelope *next_envelope(Mailbox *mailbox, size_t size) {
    if (mailbox->sent_count == mailbox->sent_room) {
        size_t room = 2 * mailbox->sent_room + 1;
        mailbox->sent = reallocate(mailbox->sent, room, sizeof(Buffer));
        mailbox->sendings = reallocate(mailbox->sendings, PIECES * room, sizeof(MPI_Request));
        while (mailbox->sent_room < room) mailbox->sent[mailbox->sent_room++] = (Buffer){0};
    }
    return with_room(&mailbox->sent[mailbox->sent_count++], sizeof(Envelope) + size);
}

static void send_piece(const Mailbox *mailbox, int rank, int piece, const void *bytes,
                       size_t size) {
    bool in_words = piece != AS_LOAN;
    IN_TURN((mailbox->awaits_receipt ? MPI_Issend : MPI_Isend)(
        bytes, in_words ? words_in(size) : (int)size, in_words ? MPI_UINT64_T : MPI_BYTE, rank,
        piece, mailbox->communicator,
        &mailbox->sendings[PIECES * (mailbox->sent_count - 1) + (size_t)piece]));
}

void message_send(Mailbox *mailbox, int rank, int tag, const Part *parts, size_t count) {
    if (job_loss()) return;
    Part loan = count ? parts[count - 1] : (Part){0};
    if (loan.is_lent && !fits_envelope(loan.size) && loan.size <= INT_MAX) count--;
    else loan.size = 0;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    Envelope *envelope = next_envelope(mailbox, size);
    *envelope = (Envelope){mailbox->rank, tag, size, loan.size};
    if (size) envelope->words[words_in(size) - 1] = 0; /* it is sent whole */
    uint8_t *end = (uint8_t *)envelope->words;
    for (size_t i = 0; i < count; i++)
        if (parts[i].size) end = mempcpy(end, parts[i].bytes, parts[i].size);
    for (size_t i = 1; i <= PIECES; i++)
        mailbox->sendings[PIECES * mailbox->sent_count - i] = MPI_REQUEST_NULL;
    bool fits = fits_envelope(size);
    send_piece(mailbox, rank, AS_ENVELOPE, envelope, sizeof *envelope + (fits ? size : 0));
    if (!fits) send_piece(mailbox, rank, AS_BODY, envelope->words, size);
    if (loan.size) send_piece(mailbox, rank, AS_LOAN, loan.bytes, loan.size);
}

bool messages_have_gone(Mailbox *mailbox) {
    if (mailbox->sent_count && are_complete(mailbox->sendings, PIECES * mailbox->sent_count))
        mailbox->sent_count = 0;
    return !mailbox->sent_count;
}

void messages_flush(Mailbox *mailbox) {
    if (mailbox->sent_count && complete(mailbox->sendings, PIECES * mailbox->sent_count))
        mailbox->sent_count = 0;
}

/* NULL if a rank is lost meanwhile. */
static void *receive_rest(Mailbox *mailbox, Envelope *envelope) {
    size_t size = envelope->size;
    if (fits_envelope(size) && !envelope->lent) return envelope->words;
    uint8_t *body = with_room(&mailbox->body, size + envelope->lent);
    if (fits_envelope(size)) memcpy(body, envelope->words, size);
    else if (!COMPLETE(MPI_Irecv, body, words_in(size), MPI_UINT64_T, envelope->rank, AS_BODY,
                       mailbox->communicator))
        return NULL;
    return !envelope->lent || COMPLETE(MPI_Irecv, body + size, (int)envelope->lent, MPI_BYTE,
                                       envelope->rank, AS_LOAN, mailbox->communicator)
               ? body
               : NULL;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): a later call completes what is posted
bool message_receive(Mailbox *mailbox, Message *message) {
    if (job_loss()) return false;
    if (mailbox->opened) post(mailbox, mailbox->opened);
    mailbox->opened = NULL;
    /* That frees their buffers. A simulated rank waits for it, which only a root can afford. */
    if (!IS_SIMULATED || !mailbox->rank) messages_have_gone(mailbox);
    if (!are_complete(&mailbox->posted[mailbox->next].request, 1)) return false;
    mailbox->opened = &mailbox->posted[mailbox->next];
    mailbox->next = (mailbox->next + 1) % mailbox->posted_count;
    Envelope *envelope = mailbox->opened->envelope;
    *message = (Message){envelope->rank, envelope->tag, envelope->size + envelope->lent,
                         receive_rest(mailbox, envelope)};
    return message->bytes;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
