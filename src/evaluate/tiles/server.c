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
    int rank, threads, playing;
    Share **shares; /* held, by seat */
    Crew crew;      /* if this rank leads one */
    double next_pulse;
    bool is_halted, has_told_of_failure;
} ShareServer;

static void report(ShareServer *server, Report news) {
    report_send(&server->link, server->shares[news.seat], news);
    if (news.state == SHARE_PLAYING) return;
    free(server->shares[news.seat]);
    server->shares[news.seat] = NULL;
    server->playing--;
}

/* It goes the way of the share's report, so as to reach the root before that. */
static void tell_of_failure(ShareServer *server, const Share *share) {
    const Control *failure = workers_failure(server->workers);
    if (!failure || server->has_told_of_failure) return;
    server->has_told_of_failure = true;
    message_send(server->link.mailbox, share->boss, TAG_FAILURE, &(Part){failure, sizeof *failure},
                 1);
}

/* True if any share has ended. */
static bool report_shares(ShareServer *server) {
    int before = server->playing;
    bool pulse = clock_seconds() >= server->next_pulse;
    if (pulse) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    for (int seat = 0; seat < server->threads; seat++) {
        if (!server->shares[seat]) continue;
        Report news = workers_collect(server->workers, seat);
        tell_of_failure(server, server->shares[seat]);
        if (news.state == SHARE_PLAYING) {
            if (!pulse && !server->is_halted) continue;
            workers_copy_cells(server->workers, seat);
            if (server->is_halted) news.state = SHARE_CUT_SHORT;
        }
        report(server, news);
    }
    return server->playing < before;
}

static void begin(ShareServer *server, const Message *message) {
    Goods goods;
    Share own = *share_unpack(&server->link, message, &goods);
    if (own.members) {
        crew_take(&server->link, &server->crew, &own, goods);
        return;
    }
    if (!own.threads) own.threads = server->threads;
    if (!server->playing++) server->next_pulse = clock_seconds() + PULSE_SECONDS;
    Share *share = server->shares[own.seat] = share_hold(&server->link, &own, goods);
    /* A leader may deal on after the halt, when the seat can still hold a game that is stuck. */
    if (server->is_halted) report(server, (Report){SHARE_CUT_SHORT, own.tiles, own.seat});
    else
        workers_begin(server->workers, share, goods.genomes, goods.rivals, cells_held(share), NULL);
}

static void take_in(ShareServer *server, const Message *message) {
    const Link *link = &server->link;
    if (message->tag == TAG_SHARE) begin(server, message);
    if (message->tag == TAG_HALT) {
        server->is_halted = true;
        workers_halt(server->workers);
    }
    if (message->tag == TAG_REPORT)
        crew_gather(link, &server->crew, message->rank - server->rank - 1, message->bytes);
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
        bool has_ended = server->playing && report_shares(server);
        if (has_ended || received) {
            /* A simulated rank has one share at a time, and no other way to free its buffers. */
            if (IS_SIMULATED && has_ended) messages_flush(server->link.mailbox);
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
        team_rank(team),
        threads,
        .shares = shares};
    serve(&server);
    crew_free(&server.crew);
    workers_close(server.workers);
}
