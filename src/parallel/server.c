/* A rank other than the root: plays the shares that it is dealt. */
#include "parallel/evaluator.h"

#include "base/stop.h"
#include "genome/genome.h"
#include "parallel/relay.h"

#include <forage/toolkit.h>
#include <stdlib.h>

typedef struct {
    Link link;
    Workers *workers;
    int threads, playing;
    Share **shares; /* by seat; each is the head of its message */
    Relay relay;
    double next_pulse;
    bool has_told_of_failure;
} Server;

static void report(Server *server, int seat, ShareState state, double seconds) {
    Share *share = server->shares[seat];
    relay_report(&server->link, &server->relay, share,
                 (Report){seconds, seat, stop_reason(), state});
    if (state == SHARE_PLAYING) return;
    free(share);
    server->shares[seat] = NULL;
    if (!--server->playing && !server->relay.awaited) messages_flush(server->link.mailbox);
}

static void tell_of_failure(Server *server) {
    const Control *failure = workers_failure(server->workers);
    if (!failure || server->has_told_of_failure) return;
    server->has_told_of_failure = true;
    message_send(server->link.mailbox, 0, TAG_FAILURE, &(Part){failure, sizeof *failure}, 1);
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
    Share *share = relay_unpack(&server->link, &server->relay, message);
    if (!server->playing++) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    server->shares[share->seat] = share;
    const uint8_t *rivals = (uint8_t *)(share + 1) + share_cell_bytes(share, server->link.width);
    const uint8_t *genomes = rivals + share->rival_count * server->link.genome_bytes;
    workers_begin(server->workers, share, genomes, rivals, (double *)(share + 1), NULL);
}

static void serve(Server *server) {
    double news = clock_seconds();
    for (bool dismissed = false; (!dismissed || server->relay.awaited) && !job_loss();) {
        Message message;
        bool received = message_receive(server->link.mailbox, &message);
        bool halted = received && message.tag == TAG_HALT;
        if (received && message.tag == TAG_SHARES) begin(server, &message);
        if (received && message.tag == TAG_REPORTS)
            relay_gather(&server->link, &server->relay, &message);
        dismissed |= received && message.tag == TAG_DISMISS;
        if (halted) workers_halt(server->workers);
        if ((server->playing && report_shares(server, halted)) || received) news = clock_seconds();
        else if (server->playing)
            workers_wait(server->workers, nap_seconds(clock_seconds() - news));
        else idle_since(news);
    }
    messages_flush(server->link.mailbox);
}

void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads) {
    threads = threads_to_play(world, threads);
    free(team_gather(team, threads));
    AUTO_FREE Share **shares = allocate((size_t)threads, sizeof(Share *));
    Server server = {{team_mailbox(team), genome_bytes(&world->genome), tally_width(game, world)},
                     workers_open(game, world, threads),
                     threads,
                     .shares = shares};
    serve(&server);
    free(server.relay.reports);
    workers_close(server.workers);
}
