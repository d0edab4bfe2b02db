#include "parallel/players.h"

#include "base/pool.h"
#include "base/stop.h"
#include "base/ticks.h"
#include "parallel/player.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* Handing a share over costs some tens of microseconds. */
static const double BRIEF_SECONDS = 0.02;
static const double LEAVING_SECONDS = 0.2; /* for threads to come out of their games */
enum {
    OVERDUE_TICKS = TICKS_PER_SECOND / 10, /* a share that was to be brief is then handed over */
    SLOW_TICKS = TICKS_PER_SECOND / 5,     /* a game that would hold up a stop */
    WARINESS = 20 /* for that many times its length after such a game, no share counts as brief */
};

typedef struct {
    Loop loop;
    Players *players;
    Share share;
    const Errands *errands;
    const uint8_t *genomes, *rivals;
    double *cells;
    double
        *callers_cells; /* only if it is watched: it then has copies, which outlive the caller's */
    uint8_t *copies;
    double start, end;
    bool is_taken;
    atomic_bool cut_short;
} Seat;

struct Players {
    forage_world world; /* a copy, for threads that are left behind */
    int threads;
    Player *by_slot;
    Seat *seats;
    sem_t bell;
    int rings_due;
    uint64_t wary_until;
    _Atomic uint64_t end_tick;
    _Atomic(const Control *) failure;
};

static const Errands no_errands;

Players *players_open(const forage_game *game, const forage_world *world, int threads) {
    Players *players = allocate(1, sizeof *players);
    *players = (Players){*world, threads, allocate((size_t)threads, sizeof(Player)),
                         allocate((size_t)threads, sizeof(Seat)), .end_tick = NEVER};
    sem_init(&players->bell, 0, 0);
    for (int slot = 0; slot < threads; slot++) {
        player_init(&players->by_slot[slot], game, &players->world, &players->end_tick);
        players->seats[slot].players = players;
    }
    ticks_start();
    return players;
}

void players_halt(Players *players) { atomic_store(&players->end_tick, 0); }
const Control *players_failure(const Players *players) { return players->failure; }

void players_wait(Players *players, double seconds) {
    players->rings_due -= bell_wait(&players->bell, seconds);
}

void players_close(Players *players) {
    players_halt(players);
    double until = clock_seconds() + LEAVING_SECONDS;
    while (players->rings_due && clock_seconds() < until)
        players_wait(players, LEAVING_SECONDS / 8);
    if (players->rings_due) {
        threads_leave_behind();
        return;
    }
    for (int slot = 0; slot < players->threads; slot++) {
        if (players->seats[slot].is_taken) loop_end(&players->seats[slot].loop);
        player_free(&players->by_slot[slot]);
        free(players->seats[slot].copies);
    }
    free(players->by_slot);
    free(players->seats);
    free(players);
}

static size_t cell_bytes(const Seat *seat) {
    return share_cell_bytes(&seat->share, seat->players->by_slot->width);
}

static size_t group_count(const Share *share) {
    return divide_up(span_size(share->tiles), share->group);
}

static void do_item(void *context, size_t item, int slot) {
    Seat *seat = context;
    if (item < seat->errands->count) {
        seat->errands->body(seat->errands->context, item, slot);
        seat->players->by_slot[slot].looked_at = NEVER; /* that was no slow game */
        return;
    }
    const Share *share = &seat->share;
    const Tiling *tiling = &share->tiling;
    Player *player = &seat->players->by_slot[share->seat + slot];
    size_t place = (item - seat->errands->count) * share->group, tile = share->tiles.first + place;
    size_t row = tile / tiling->columns;
    size_t skipped = (row - share->tiles.first / tiling->columns) * tiling->tile_genomes;
    Span games = games_of_column(tiling, tile % tiling->columns);
    forage_batch batch = {
        seat->genomes + skipped * player->genome_bytes,
        min_size(min_size(share->group, share->tiles.end - tile) * tiling->tile_genomes,
                 tiling->genomes - row * tiling->tile_genomes),
        share->bot,
        share->stream,
        share->first_game + games.first,
        span_size(games),
        &player->control,
        .rivals = seat->rivals,
        .rival_count = share->rival_count};
    if (!player->control.failed &&
        play_tile(player, &batch, seat->cells + place * tile_doubles(tiling, player->width)))
        return;
    atomic_store(&seat->cut_short, true);
    if (!player->control.failed) return;
    atomic_store(&seat->players->failure, &player->control);
    players_halt(seat->players);
}

static void brief_players(Players *players, const Share *share, bool watched) {
    for (int slot = share->seat; slot < share->seat + share->threads; slot++) {
        Player *player = &players->by_slot[slot];
        player->is_watched = watched;
        player->spared = player->must_begin = share->spared;
        player->looked_at = watched ? NEVER : ticks_now();
    }
}

static void note_slow_games(Players *players, const Share *share) {
    for (int slot = share->seat; slot < share->seat + share->threads; slot++) {
        uint64_t *ticks = &players->by_slot[slot].longest_call;
        if (*ticks <= SLOW_TICKS) continue;
        players->wary_until = max_size(players->wary_until, ticks_now() + WARINESS * *ticks);
        *ticks = 0;
    }
}

static void play_at_once(Seat *seat) {
    Players *players = seat->players;
    brief_players(players, &seat->share, false);
    atomic_store_explicit(&players->end_tick, ticks_now() + OVERDUE_TICKS, memory_order_relaxed);
    size_t items = seat->errands->count + group_count(&seat->share);
    parallel_for(seat->share.threads, items, do_item, seat);
    atomic_store_explicit(&players->end_tick, NEVER, memory_order_relaxed);
    seat->end = clock_seconds();
}

static void hand_over(Seat *seat) {
    const Share *share = &seat->share;
    Players *players = seat->players;
    size_t cells = (cell_bytes(seat) + 63) / 64 * 64;
    size_t genomes =
        span_size(genomes_of_tiles(&share->tiling, share->tiles)) * players->by_slot->genome_bytes;
    size_t rivals = share->rival_count * players->by_slot->genome_bytes;
    seat->copies = reallocate(seat->copies, cells + genomes + rivals, 1);
    if (rivals) seat->rivals = memcpy(seat->copies + cells + genomes, seat->rivals, rivals);
    seat->callers_cells = seat->cells;
    seat->cells = memcpy(seat->copies, seat->cells, cell_bytes(seat));
    seat->genomes = memcpy(seat->copies + cells, seat->genomes, genomes);
    seat->errands = &no_errands;
    atomic_store(&seat->cut_short, false);
    brief_players(players, share, true);
    seat->loop = (Loop){do_item, seat, group_count(share), &players->bell};
    players->rings_due++;
    loop_start(&seat->loop, 0, share->threads, players->threads);
}

void players_begin(Players *players, const Share *share, const void *genomes, const void *rivals,
                   double *cells, const Errands *errands) {
    Seat *seat = &players->seats[share->seat];
    seat->share = *share;
    seat->errands = errands ? errands : &no_errands;
    seat->genomes = genomes;
    seat->rivals = share->rival_count ? rivals : NULL;
    seat->cells = cells;
    seat->callers_cells = NULL;
    seat->is_taken = true;
    seat->start = clock_seconds();
    atomic_store_explicit(&seat->cut_short, false, memory_order_relaxed);
    bool is_brief = share->seconds < BRIEF_SECONDS && !players->world.costly &&
                    ticks_now() >= players->wary_until;
    if (is_brief || IS_SIMULATED) {
        play_at_once(seat);
        if (!atomic_load(&seat->cut_short) || players->failure || stop_reason()) return;
        errands = NULL;
    }
    hand_over(seat);
    if (errands) parallel_for(players->threads, errands->count, errands->body, errands->context);
}

void players_copy_cells(Players *players, int index) {
    Seat *seat = &players->seats[index];
    if (!seat->is_taken || !seat->callers_cells) return;
    Player *first = &players->by_slot[index];
    for (int i = 0; i < seat->share.threads; i++) pthread_mutex_lock(&first[i].lock);
    memcpy(seat->callers_cells, seat->cells, cell_bytes(seat));
    for (int i = 0; i < seat->share.threads; i++) pthread_mutex_unlock(&first[i].lock);
}

ShareState players_collect(Players *players, int index, double *seconds) {
    Seat *seat = &players->seats[index];
    if (!seat->is_taken) return SHARE_NONE;
    if (seat->callers_cells) {
        if (!loop_is_over(&seat->loop)) return SHARE_PLAYING;
        loop_end(&seat->loop);
        players_copy_cells(players, index);
        seat->end = clock_seconds();
    }
    seat->is_taken = false;
    *seconds = seat->end - seat->start;
    note_slow_games(players, &seat->share);
    return atomic_load(&seat->cut_short) ? SHARE_CUT_SHORT : SHARE_DONE;
}
