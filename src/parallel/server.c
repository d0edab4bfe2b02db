/* A rank other than the root: plays the shares that it is dealt. */
#include "parallel/evaluator.h"

#include "base/stop.h"
#include "genome/genome.h"
#include "parallel/messages.h"
#include "parallel/protocol.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Mailbox *mailbox;
    Workers *workers;
    size_t genome_bytes, width;
    int threads, playing;
    Share **shares; /* by seat; each is the head of its message */
    double next_pulse;
    bool has_told_of_failure;
} Server;

static void report(Server *server, int seat, ShareState state, double seconds) {
    Share *share = server->shares[seat];
    Report head = {seconds, seat, stop_reason(), state};
    Part parts[] = {{&head, sizeof head}, {share + 1, share_cell_bytes(share, server->width)}};
    message_send(server->mailbox, 0, TAG_REPORT, parts, COUNT_OF(parts));
    if (state == SHARE_PLAYING) return;
    free(share);
    server->shares[seat] = NULL;
    if (!--server->playing) messages_flush(server->mailbox);
}

static void tell_of_failure(Server *server) {
    const Control *failure = workers_failure(server->workers);
    if (!failure || server->has_told_of_failure) return;
    server->has_told_of_failure = true;
    message_send(server->mailbox, 0, TAG_FAILURE, &(Part){failure, sizeof *failure}, 1);
}

/* True if any share has ended. */
static bool report_shares(Server *server, bool halted) {
    int before = server->playing;
    bool pulse = clock_seconds() >= server->next_pulse;
    if (pulse) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    for (int seat = 0; seat < server->threads; seat++) {
        if (!server->shares[seat]) continue;
        double seconds = 0;
        ShareState state = workers_collect(server->workers, seat, &seconds);
        tell_of_failure(server);
        if (state == SHARE_PLAYING) {
            if (!pulse && !halted) continue;
            workers_copy_cells(server->workers, seat);
            if (halted) state = SHARE_CUT_SHORT;
        }
        report(server, seat, state, seconds);
    }
    return server->playing < before;
}

static void begin(Server *server, const Message *message) {
    Share *share = memcpy(reallocate(NULL, message->size, 1), message->bytes, message->size);
    if (!server->playing++) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    server->shares[share->seat] = share;
    const uint8_t *rivals = (uint8_t *)(share + 1) + share_cell_bytes(share, server->width);
    const uint8_t *genomes = rivals + share->rival_count * server->genome_bytes;
    workers_begin(server->workers, share, genomes, rivals, (double *)(share + 1), NULL);
}

static void serve(Server *server) {
    double news = clock_seconds();
    for (Message message = {0}; message.tag != TAG_DISMISS && !job_loss();) {
        bool received = message_receive(server->mailbox, &message);
        bool halted = received && message.tag == TAG_HALT;
        if (received && message.tag == TAG_SHARE) begin(server, &message);
        if (halted) workers_halt(server->workers);
        if ((server->playing && report_shares(server, halted)) || received) news = clock_seconds();
        else if (server->playing)
            workers_wait(server->workers, nap_seconds(clock_seconds() - news));
        else idle_since(news);
    }
    messages_flush(server->mailbox);
}

void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads) {
    threads = threads_to_play(world, threads);
    free(team_gather(team, threads));
    AUTO_FREE Share **shares = allocate((size_t)threads, sizeof(Share *));
    Server server = {team_mailbox(team),
                     workers_open(game, world, threads),
                     genome_bytes(&world->genome),
                     tally_width(game, world),
                     threads,
                     .shares = shares};
    serve(&server);
    workers_close(server.workers);
}
