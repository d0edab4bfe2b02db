#include "evaluate/tiles/workers.h"

#include "base/pool.h"
#include "base/stop.h"
#include "base/ticks.h"
#include "evaluate/tiles/worker.h"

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
    Workers *workers;
    Share share;
    size_t group; /* tiles that a thread plays as one */
    const SideTasks *side_tasks;
    const uint8_t *genomes, *rivals;
    double *cells;
    double
        *callers_cells; /* only if it is watched: it then has copies, which outlive the caller's */
    uint8_t *copies;
    double start, end;
    bool is_taken;
    atomic_bool cut_short;
} SeatedShare;

struct Workers {
    forage_world world;        /* a copy, for threads that are left behind */
    int threads, side_threads; /* those that play, and all */
    Worker *by_slot;
    SeatedShare *seats;
    sem_t wake_up;
    int wake_ups_due;
    uint64_t wary_until;
    _Atomic uint64_t end_tick;
    _Atomic(const Control *) failure;
};

static const SideTasks no_side_tasks;

Workers *workers_open(const forage_game *game, const forage_world *world, int all_threads) {
    int threads = threads_to_play(world, all_threads);
    Workers *workers = allocate(1, sizeof *workers);
    *workers = (Workers){*world,
                         threads,
                         all_threads,
                         allocate((size_t)threads, sizeof(Worker)),
                         allocate((size_t)threads, sizeof(SeatedShare)),
                         .end_tick = NEVER};
    sem_init(&workers->wake_up, 0, 0);
    for (int slot = 0; slot < threads; slot++) {
        worker_init(&workers->by_slot[slot], game, &workers->world, &workers->end_tick);
        workers->seats[slot].workers = workers;
    }
    ticks_start();
    return workers;
}

void workers_halt(Workers *workers) { atomic_store(&workers->end_tick, 0); }
const Control *workers_failure(const Workers *workers) { return workers->failure; }

void workers_wait(Workers *workers, double seconds) {
    workers->wake_ups_due -= semaphore_wait(&workers->wake_up, seconds);
}

void workers_close(Workers *workers) {
    workers_halt(workers);
    double until = clock_seconds() + LEAVING_SECONDS;
    while (workers->wake_ups_due && clock_seconds() < until)
        workers_wait(workers, LEAVING_SECONDS / 8);
    if (workers->wake_ups_due) {
        threads_leave_behind();
        return;
    }
    for (int slot = 0; slot < workers->threads; slot++) {
        if (workers->seats[slot].is_taken) loop_end(&workers->seats[slot].loop);
        worker_free(&workers->by_slot[slot]);
        free(workers->seats[slot].copies);
    }
    free(workers->by_slot);
    free(workers->seats);
    free(workers);
}

static size_t cell_bytes(const SeatedShare *seat) {
    return share_cell_bytes(&seat->share, seat->workers->by_slot->width);
}

/* Equal groups, and the same number of them for each thread. Split games are few, so they are best
 * played with a part of the genomes at a time, which stays in the cache. */
static size_t group_size(const Share *share) {
    if (!share->least_group) return 1;
    size_t each = divide_up(span_size(share->tiles), (size_t)share->threads);
    size_t batches = each / share->least_group;
    return divide_up(each, share->threads > 1    ? min_size(batches, TILES_PER_WORKER)
                           : share->splits_games ? batches / 2
                                                 : 1);
}

static size_t group_count(const SeatedShare *seat) {
    return divide_up(span_size(seat->share.tiles), seat->group);
}

static void do_item(void *context, size_t item, int slot) {
    SeatedShare *seat = context;
    if (item < seat->side_tasks->count) {
        seat->side_tasks->body(seat->side_tasks->context, item, slot);
        seat->workers->by_slot[slot].looked_at = NEVER; /* that was no slow game */
        return;
    }
    const Share *share = &seat->share;
    const Tiling *tiling = &share->tiling;
    Worker *worker = &seat->workers->by_slot[share->seat + slot];
    size_t place = (item - seat->side_tasks->count) * seat->group,
           tile = share->tiles.first + place;
    size_t row = tile / tiling->columns;
    size_t skipped = (row - share->tiles.first / tiling->columns) * tiling->tile_genomes;
    Span games = games_of_column(tiling, tile % tiling->columns);
    forage_batch batch = {
        seat->genomes + skipped * worker->genome_bytes,
        min_size(min_size(seat->group, share->tiles.end - tile) * tiling->tile_genomes,
                 tiling->genomes - row * tiling->tile_genomes),
        share->bot,
        share->stream,
        share->first_game + games.first,
        span_size(games),
        &worker->control,
        .rivals = seat->rivals,
        .rival_count = share->rival_count};
    if (!worker->control.failed &&
        play_tile(worker, &batch, seat->cells + place * tile_doubles(tiling, worker->width)))
        return;
    atomic_store(&seat->cut_short, true);
    if (!worker->control.failed) return;
    atomic_store(&seat->workers->failure, &worker->control);
    workers_halt(seat->workers);
}

static void prepare_workers(Workers *workers, const Share *share, bool watched) {
    for (int slot = share->seat; slot < share->seat + share->threads; slot++) {
        Worker *worker = &workers->by_slot[slot];
        worker->is_watched = watched;
        worker->spared = share->spared;
        worker->must_begin = share->spared != SPARE_NOTHING;
        worker->looked_at = watched ? NEVER : ticks_now();
    }
}

static void note_slow_games(Workers *workers, const Share *share) {
    for (int slot = share->seat; slot < share->seat + share->threads; slot++) {
        uint64_t *ticks = &workers->by_slot[slot].longest_call;
        if (*ticks <= SLOW_TICKS) continue;
        workers->wary_until = max_size(workers->wary_until, ticks_now() + WARINESS * *ticks);
        *ticks = 0;
    }
}

/* For threads of which only one may play: the first item is all the games. */
static void do_beside_games(void *context, size_t item, int slot) {
    SeatedShare *seat = context;
    const SideTasks *side_tasks = seat->side_tasks;
    if (item) side_tasks->body(side_tasks->context, item - 1, slot);
    for (size_t group = 0; !item && group < group_count(seat); group++)
        do_item(seat, side_tasks->count + group, 0);
}

static void play_at_once(SeatedShare *seat) {
    Workers *workers = seat->workers;
    prepare_workers(workers, &seat->share, false);
    atomic_store_explicit(&workers->end_tick, ticks_now() + OVERDUE_TICKS, memory_order_relaxed);
    size_t side_tasks = seat->side_tasks->count;
    if (workers->side_threads > workers->threads)
        parallel_for(workers->side_threads, 1 + side_tasks, do_beside_games, seat);
    else parallel_for(seat->share.threads, side_tasks + group_count(seat), do_item, seat);
    atomic_store_explicit(&workers->end_tick, NEVER, memory_order_relaxed);
    seat->end = clock_seconds();
}

static void hand_over(SeatedShare *seat) {
    const Share *share = &seat->share;
    Workers *workers = seat->workers;
    size_t cells = (cell_bytes(seat) + 63) / 64 * 64;
    size_t genomes =
        span_size(genomes_of_tiles(&share->tiling, share->tiles)) * workers->by_slot->genome_bytes;
    size_t rivals = share->rival_count * workers->by_slot->genome_bytes;
    seat->copies = reallocate(seat->copies, cells + genomes + rivals, 1);
    if (rivals) seat->rivals = memcpy(seat->copies + cells + genomes, seat->rivals, rivals);
    seat->callers_cells = seat->cells;
    seat->cells = memcpy(seat->copies, seat->cells, cell_bytes(seat));
    seat->genomes = memcpy(seat->copies + cells, seat->genomes, genomes);
    seat->side_tasks = &no_side_tasks;
    atomic_store(&seat->cut_short, false);
    prepare_workers(workers, share, true);
    seat->loop = (Loop){do_item, seat, group_count(seat), &workers->wake_up};
    workers->wake_ups_due++;
    loop_start(&seat->loop, 0, share->threads, workers->threads);
}

void workers_begin(Workers *workers, const Share *share, const void *genomes, const void *rivals,
                   double *cells, const SideTasks *side_tasks) {
    SeatedShare *seat = &workers->seats[share->seat];
    seat->share = *share;
    seat->group = group_size(share);
    seat->side_tasks = side_tasks ? side_tasks : &no_side_tasks;
    seat->genomes = genomes;
    seat->rivals = share->rival_count ? rivals : NULL;
    seat->cells = cells;
    seat->callers_cells = NULL;
    seat->is_taken = true;
    seat->start = clock_seconds();
    atomic_store_explicit(&seat->cut_short, false, memory_order_relaxed);
    bool is_brief = share->seconds < BRIEF_SECONDS && ticks_now() >= workers->wary_until;
    if (is_brief || IS_SIMULATED) {
        play_at_once(seat);
        if (!atomic_load(&seat->cut_short) || workers->failure || !may_begin_more(share->spared))
            return;
        side_tasks = NULL;
    }
    hand_over(seat);
    workers_do_side_tasks(workers, side_tasks);
}

void workers_do_side_tasks(const Workers *workers, const SideTasks *side_tasks) {
    do_side_tasks(side_tasks, workers->side_threads);
}

void workers_copy_cells(Workers *workers, int seat_number) {
    SeatedShare *seat = &workers->seats[seat_number];
    if (!seat->is_taken || !seat->callers_cells) return;
    Worker *first = &workers->by_slot[seat_number];
    for (int i = 0; i < seat->share.threads; i++) pthread_mutex_lock(&first[i].lock);
    memcpy(seat->callers_cells, seat->cells, cell_bytes(seat));
    for (int i = 0; i < seat->share.threads; i++) pthread_mutex_unlock(&first[i].lock);
}

Report workers_collect(Workers *workers, int seat_number) {
    SeatedShare *seat = &workers->seats[seat_number];
    if (!seat->is_taken) return (Report){SHARE_NONE};
    Report report = {SHARE_PLAYING, seat->share.tiles, seat_number};
    if (seat->callers_cells) {
        if (!loop_is_over(&seat->loop)) return report;
        loop_end(&seat->loop);
        workers_copy_cells(workers, seat_number);
        seat->end = clock_seconds();
    }
    seat->is_taken = false;
    note_slow_games(workers, &seat->share);
    report.state = atomic_load(&seat->cut_short) ? SHARE_CUT_SHORT : SHARE_DONE;
    report.seconds = seat->end - seat->start;
    report.thread_seconds = report.seconds * seat->share.threads;
    return report;
}
