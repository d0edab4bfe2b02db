/* A rank other than the root: plays the shares that it is dealt. */
#include "evaluate/tiles/tiler.h"

#include "base/stop.h"
#include "evaluate/tiles/crew.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <stdlib.h>

typedef struct {
    Link link;
    Workers *workers;
    int threads, playing;
    Share **shares; /* held, by seat */
    Crew crew;      /* if this rank is the first of one */
    double next_pulse;
    bool has_told_of_failure;
} ShareServer;

static void report(ShareServer *server, int seat, ShareState state, double seconds) {
    Share *share = server->shares[seat];
    Report news = {seconds, seconds * share->threads, seat, stop_reason(), state};
    if (share->boss == share->rank)
        crew_gather(&server->link, &server->crew, share->rank, &news, cells_held(share));
    else report_send(&server->link, share, news);
    if (state == SHARE_PLAYING) return;
    free(share);
    server->shares[seat] = NULL;
    server->playing--;
}

/* It goes the way of the share's report, so as to reach the root before that. */
static void tell_of_failure(ShareServer *server, const Share *share) {
    const Control *failure = workers_failure(server->workers);
    if (!failure || server->has_told_of_failure) return;
    server->has_told_of_failure = true;
    message_send(server->link.mailbox, share->boss == share->rank ? 0 : share->boss, TAG_FAILURE,
                 &(Part){failure, sizeof *failure}, 1);
}

/* True if any share has ended. */
static bool report_shares(ShareServer *server, bool halted) {
    int before = server->playing;
    bool pulse = clock_seconds() >= server->next_pulse;
    if (pulse) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    for (int seat = 0; seat < server->threads; seat++) {
        if (!server->shares[seat]) continue;
        double seconds = 0;
        ShareState state = workers_collect(server->workers, seat, &seconds);
        tell_of_failure(server, server->shares[seat]);
        if (state == SHARE_PLAYING) {
            if (!pulse && !halted) continue;
            workers_copy_cells(server->workers, seat);
            if (halted) state = SHARE_CUT_SHORT;
        }
        report(server, seat, state, seconds);
    }
    return server->playing < before;
}

static void begin(ShareServer *server, const Message *message) {
    Goods goods;
    const Share *given = share_unpack(&server->link, message, &goods);
    Share own = *given;
    if (given->crew > 1 && !crew_divide(&server->link, &server->crew, given, &goods, &own)) return;
    if (!server->playing++) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    Share *share = server->shares[own.seat] = share_hold(&server->link, &own, goods);
    workers_begin(server->workers, share, goods.genomes, goods.rivals, cells_held(share), NULL);
}

static void take_in(ShareServer *server, const Message *message) {
    const Link *link = &server->link;
    if (message->tag == TAG_SHARE) begin(server, message);
    if (message->tag == TAG_HALT) workers_halt(server->workers);
    if (message->tag == TAG_REPORT)
        crew_gather(link, &server->crew, message->rank, message->bytes,
                    cells_reported(message->bytes));
    if (message->tag == TAG_FAILURE)
        message_send(link->mailbox, 0, TAG_FAILURE, &(Part){message->bytes, message->size}, 1);
}

/* Whether a share could come, or a message is still on its way out. */
static bool is_needed(const ShareServer *server) {
    int busy = 0;
    for (int seat = 0; seat < server->threads; seat++)
        if (server->shares[seat]) busy += server->shares[seat]->threads;
    return busy < server->threads || !messages_have_gone(server->link.mailbox);
}

/* It never waits for a report to go: the root may be waiting for this rank to take a share. */
static void serve(ShareServer *server) {
    double news = 0; /* when there was last any; 0 until a wait needs to know */
    while (!job_loss()) {
        Message message;
        bool received = message_receive(server->link.mailbox, &message);
        if (received && message.tag == TAG_DISMISS) break;
        if (received) take_in(server, &message);
        bool halted = received && message.tag == TAG_HALT;
        if ((server->playing && report_shares(server, halted)) || received) {
            /* A simulated rank has one share at a time, and no other way to free its buffers. */
            if (IS_SIMULATED && !server->playing && !server->crew.playing)
                messages_flush(server->link.mailbox);
            news = 0;
            continue;
        }
        if (news == 0) news = clock_seconds();
        if (!server->playing) idle_since(news);
        else
            workers_wait(server->workers,
                         is_needed(server) ? nap_seconds(clock_seconds() - news) : WATCH_SECONDS);
    }
    messages_flush(server->link.mailbox);
}

void tiler_serve(const Team *team, const forage_game *game, const forage_world *world,
                 int threads) {
    threads = threads_to_play(world, threads);
    free(team_gather(team, threads));
    AUTO_FREE Share **shares = allocate((size_t)threads, sizeof(Share *));
    ShareServer server = {
        {team_mailbox(team), genome_bytes(&world->genome), tally_width(game, world)},
        workers_open(game, world, threads),
        threads,
        .shares = shares};
    serve(&server);
    crew_free(&server.crew);
    workers_close(server.workers);
}
