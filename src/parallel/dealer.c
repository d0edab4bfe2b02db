#include "parallel/dealer.h"

#include "base/batch.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "parallel/messages.h"
#include "parallel/protocol.h"
#include "parallel/speeds.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SHARE_SECONDS = 0.05; /* on demand; asking for one costs a millisecond or so */
static const double WATCH_SECONDS = 0.02, HALT_SECONDS = 0.4;
/* With that many, the root's share is worth less than its being free to store and to answer. */
enum { RANKS_TO_SPARE_ROOT = 48 };

typedef struct {
    int threads;
    Span *tiles; /* by seat; empty where nothing is being played */
} Rank;

struct Dealer {
    const Team *team;
    Players *players;
    size_t genome_bytes, other_threads;
    int size;
    Rank *ranks;
    Speeds *speeds;
    double communication_seconds;
    Control failure; /* on another rank */

    Deal deal;
    size_t next_tile, tiles_timed;
    int playing_here, playing_elsewhere, threads_here;
    bool cut_short;
    double thread_seconds, news;
};

Dealer *dealer_open(const Team *team, const forage_game *game, const forage_world *world,
                    int threads) {
    threads = threads_to_play(world, threads);
    Dealer *dealer = allocate(1, sizeof *dealer);
    *dealer =
        (Dealer){team, players_open(game, world, threads), genome_bytes(&world->genome),
                 .size = team_size(team), .ranks = allocate((size_t)team_size(team), sizeof(Rank))};
    AUTO_FREE int *all = team_gather(team, threads);
    for (int rank = 0; rank < dealer->size; rank++) {
        dealer->ranks[rank] = (Rank){all[rank], allocate((size_t)all[rank], sizeof(Span))};
        if (rank) dealer->other_threads += (size_t)all[rank];
    }
    dealer->speeds = speeds_open(all, dealer->size, dealer->size >= RANKS_TO_SPARE_ROOT);
    return dealer;
}

size_t dealer_workers(const Dealer *dealer) {
    return (size_t)threads_available(dealer->ranks[0].threads) + dealer->other_threads;
}

static void send_share(const Dealer *dealer, int rank, const Share *share, const void *genomes,
                       const double *cells) {
    Part parts[] = {{share, sizeof *share},
                    {cells, share_cell_bytes(share, dealer->deal.ledger->width)},
                    {dealer->deal.batch->rivals, share->rival_count * dealer->genome_bytes},
                    {genomes, span_size(genomes_of_tiles(&share->tiling, share->tiles)) *
                                  dealer->genome_bytes}};
    message_send(dealer->team, rank, TAG_SHARE, parts, COUNT_OF(parts));
}

/* Equal groups, and the same number of them for each thread. */
static size_t group_size(const Deal *deal, Span tiles, int threads) {
    if (!deal->least_group) return 1;
    size_t each = divide_up(span_size(tiles), (size_t)threads);
    return divide_up(each, min_size(each / deal->least_group, threads > 1 ? TILES_PER_WORKER : 1));
}

static void give(Dealer *dealer, int rank, int seat, Span tiles, int threads, double seconds) {
    const Deal *deal = &dealer->deal;
    const forage_batch *batch = deal->batch;
    Share share = {deal->ledger->tiling,
                   tiles,
                   batch->stream,
                   batch->first_game,
                   batch->rival_count,
                   batch->bot,
                   group_size(deal, tiles, threads),
                   seat,
                   threads,
                   seconds,
                   deal->spared};
    size_t first = tiles.first ? genomes_of_tiles(&share.tiling, tiles).first : 0;
    const uint8_t *genomes = (const uint8_t *)batch->genomes + first * dealer->genome_bytes;
    double *cells = ledger_tile(deal->ledger, tiles.first);
    dealer->ranks[rank].tiles[seat] = tiles;
    if (rank) {
        dealer->playing_elsewhere++;
        send_share(dealer, rank, &share, genomes, cells);
    } else {
        dealer->playing_here++;
        dealer->threads_here = threads;
        players_begin(dealer->players, &share, genomes, batch->rivals, cells,
                      deal->on_demand ? NULL : deal->errands);
    }
}

/* Shares are about as long as is worth a message, and shrink toward the end. */
static void give_on_demand(Dealer *dealer, int rank, int seat) {
    const Ledger *ledger = dealer->deal.ledger;
    size_t all = tile_count(&ledger->tiling), *next = &dealer->next_tile;
    while (*next < all && tile_is_done(ledger, *next)) ++*next;
    if (*next == all) return;
    double tile_seconds = dealer->tiles_timed ? dealer->thread_seconds / (double)dealer->tiles_timed
                                              : dealer->deal.seconds / (double)all;
    size_t fair = divide_up(all - *next, 2 * dealer_workers(dealer));
    Span tiles = {*next, *next + (size_t)clamp(SHARE_SECONDS / tile_seconds, 1, (double)fair)};
    *next = tiles.end;
    give(dealer, rank, seat, tiles, 1, INFINITY);
}

static void do_errands(const Dealer *dealer) {
    const Errands *errands = dealer->deal.errands;
    if (errands)
        parallel_for(dealer->ranks[0].threads, errands->count, errands->body, errands->context);
}

static void flush(Dealer *dealer, double start) {
    messages_flush(dealer->team);
    dealer->communication_seconds += clock_seconds() - start;
}

static void seat_everyone(Dealer *dealer) {
    int first_rank = IS_SIMULATED; /* a simulated root could not deal while it plays */
    double start = clock_seconds();
    for (int seat = 0, seated = 1; seated; seat++) {
        seated = 0;
        for (int rank = first_rank; rank < dealer->size; rank++) {
            if (seat >= dealer->ranks[rank].threads) continue;
            give_on_demand(dealer, rank, seat);
            seated++;
        }
    }
    flush(dealer, start);
    do_errands(dealer);
}

/* The root's share is the last, so that the others start first. */
static void give_to_others(Dealer *dealer, double seconds) {
    double start = clock_seconds();
    const size_t *sizes = speeds_divide(dealer->speeds, tile_count(&dealer->deal.ledger->tiling));
    for (int rank = 1; rank < dealer->size; rank++) {
        Span tiles = {dealer->next_tile, dealer->next_tile + sizes[rank]};
        if (sizes[rank]) give(dealer, rank, 0, tiles, dealer->ranks[rank].threads, seconds);
        dealer->next_tile = tiles.end;
    }
    flush(dealer, start);
}

static void give_one_each(Dealer *dealer) {
    const Deal *deal = &dealer->deal;
    int threads = threads_available(dealer->ranks[0].threads);
    double seconds = deal->seconds / (double)((size_t)threads + dealer->other_threads);
    if (dealer->size > 1) give_to_others(dealer, seconds);
    Span rest = {dealer->next_tile, tile_count(&deal->ledger->tiling)};
    dealer->next_tile = rest.end;
    size_t items = span_size(rest) + (deal->errands ? deal->errands->count : 0);
    if (span_size(rest)) give(dealer, 0, 0, rest, (int)min_size((size_t)threads, items), seconds);
    else do_errands(dealer);
}

void dealer_begin(Dealer *dealer, const Deal *deal) {
    dealer->deal = *deal;
    dealer->next_tile = dealer->tiles_timed = 0;
    dealer->thread_seconds = dealer->news = 0;
    dealer->cut_short = false;
    if (deal->on_demand) seat_everyone(dealer);
    else give_one_each(dealer);
}

static void note_end(Dealer *dealer, int rank, const Report *report) {
    Rank *from = &dealer->ranks[rank];
    bool on_demand = dealer->deal.on_demand;
    int threads = on_demand ? 1 : rank ? from->threads : dealer->threads_here;
    --*(rank ? &dealer->playing_elsewhere : &dealer->playing_here);
    dealer->cut_short |= report->state == SHARE_CUT_SHORT;
    dealer->thread_seconds += report->seconds * threads;
    dealer->tiles_timed += span_size(from->tiles[report->seat]);
    if (!on_demand) speeds_note(dealer->speeds, rank, report->seconds);
    from->tiles[report->seat] = (Span){0, 0};
    if (!on_demand || dealer->cut_short || stop_reason()) return;
    dealer->deal.spared = false;
    give_on_demand(dealer, rank, report->seat);
}

static bool collect_here(Dealer *dealer) {
    bool any = false;
    int seats = dealer->deal.on_demand ? dealer->ranks[0].threads : 1;
    for (Report report = {0}; report.seat < seats && dealer->playing_here; report.seat++) {
        report.state = players_collect(dealer->players, report.seat, &report.seconds);
        if (report.state == SHARE_NONE || report.state == SHARE_PLAYING) continue;
        note_end(dealer, 0, &report);
        any = true;
    }
    return any;
}

/* Without `keep`, the ledger is gone. */
static bool collect_elsewhere(Dealer *dealer, bool keep) {
    Message message;
    if (!dealer->playing_elsewhere || !message_receive(dealer->team, &message)) return false;
    const Report *report = message.bytes;
    if (message.tag == TAG_FAILURE) {
        memcpy(&dealer->failure, message.bytes, sizeof dealer->failure);
    } else {
        Span tiles = dealer->ranks[message.rank].tiles[report->seat];
        if (keep)
            memcpy(ledger_tile(dealer->deal.ledger, tiles.first), report + 1,
                   message.size - sizeof *report);
        stop_request(report->stop_reason);
        if (report->state != SHARE_PLAYING) note_end(dealer, message.rank, report);
    }
    return true;
}

bool dealer_wait(Dealer *dealer) {
    bool news = collect_here(dealer) | collect_elsewhere(dealer, true);
    if (!dealer->playing_here && !dealer->playing_elsewhere) return true;
    double now = clock_seconds();
    if (news || dealer->news == 0) {
        dealer->news = now;
    } else if (dealer->playing_here) {
        players_wait(dealer->players,
                     dealer->playing_elsewhere ? nap_seconds(now - dealer->news) : WATCH_SECONDS);
    } else {
        idle_since(dealer->news);
        dealer->communication_seconds += clock_seconds() - now;
    }
    return false;
}

void dealer_update_ledger(Dealer *dealer) {
    for (int seat = 0; seat < dealer->ranks[0].threads; seat++)
        players_copy_cells(dealer->players, seat);
}

static void tell_others(const Dealer *dealer, int tag) {
    for (int rank = 1; rank < dealer->size; rank++) message_send(dealer->team, rank, tag, NULL, 0);
}

static void await_others(Dealer *dealer, double seconds, bool keep) {
    for (double start = clock_seconds();
         dealer->playing_elsewhere && !job_loss() && clock_seconds() - start < seconds;)
        if (!collect_elsewhere(dealer, keep)) idle_since(start);
}

void dealer_halt(Dealer *dealer) {
    dealer->cut_short = true;
    players_halt(dealer->players);
    tell_others(dealer, TAG_HALT);
    await_others(dealer, HALT_SECONDS, true);
    dealer_update_ledger(dealer);
}

void dealer_close(Dealer *dealer) {
    await_others(dealer, INFINITY, false);
    tell_others(dealer, TAG_DISMISS);
    if (dealer->size > 1) messages_flush(dealer->team);
    players_close(dealer->players);
    for (int rank = 0; rank < dealer->size; rank++) free(dealer->ranks[rank].tiles);
    free(dealer->ranks);
    speeds_close(dealer->speeds);
    free(dealer);
}

bool dealer_is_done(const Dealer *dealer, double *thread_seconds) {
    *thread_seconds = dealer->thread_seconds;
    return !dealer->cut_short && dealer->next_tile == tile_count(&dealer->deal.ledger->tiling);
}

const Control *dealer_failure(const Dealer *dealer) {
    return dealer->failure.failed ? &dealer->failure : players_failure(dealer->players);
}

double dealer_communication_seconds(const Dealer *dealer) { return dealer->communication_seconds; }
