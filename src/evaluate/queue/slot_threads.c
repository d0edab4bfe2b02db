#include "evaluate/queue/slot_threads.h"

#include "base/batch.h"
#include "base/stop.h"
#include "base/threads.h"
#include "evaluate/queue/c_game.h"
#include "genome/genome.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double STUCK_SECONDS = 0.25;

typedef struct {
    _Alignas(64) Control control; /* first, so that its address is this struct's */
    SlotThreads *all;
    int number;
    bool has_thread;
    atomic_bool is_cancelled, is_playing;
    sem_t wake_up;
    Loop loop;
    Parcel errand, names; /* the second are those of its last outputs */
    void *state;          /* the simulator's slot, or the C game's workspace */
} SlotThread;

struct SlotThreads {
    const forage_game *game;
    const forage_world *world;
    int count;
    SlotThread *slots;
    atomic_bool is_closing;
    sem_t has_news, has_left;
    pthread_mutex_t lock; /* for the outbox */
    Parcel outbox, taken;
};

bool slot_threads_plan(const Team *team, const forage_game *game, const forage_world *world,
                       int threads, Arrival *arrival, forage_error *error) {
    const char *node = getenv("SLURMD_NODENAME");
    *arrival = (Arrival){threads};
    if (node) snprintf(arrival->host, sizeof arrival->host, "%s", node);
    else gethostname(arrival->host, sizeof arrival->host - 1);
    bool planned = !game->slots || game->slots->count(world, threads, &arrival->slots, error);
    /* A simulated root would answer nobody while it played. */
    if (IS_SIMULATED) arrival->slots = team_rank(team) || team_size(team) == 1;
    return team_agree(team, planned, error);
}

/* A planned stop is for the root to act on, since it may let a turn's first games finish. */
static bool says_stop(const Control *control) {
    return atomic_load(&((const SlotThread *)control)->is_cancelled) || stop_exit_status();
}

SlotThreads *slot_threads_open(const forage_game *game, const forage_world *world, int count) {
    SlotThreads *all = allocate(1, sizeof *all);
    *all = (SlotThreads){game, world, count, allocate((size_t)count, sizeof(SlotThread))};
    sem_init(&all->has_news, 0, 0);
    sem_init(&all->has_left, 0, 0);
    pthread_mutex_init(&all->lock, NULL);
    for (int i = 0; i < count; i++) {
        all->slots[i] = (SlotThread){{.says_stop = says_stop}, all, i};
        sem_init(&all->slots[i].wake_up, 0, 0);
    }
    return all;
}

static void post(SlotThread *slot, News news) {
    news.slot = slot->number;
    pthread_mutex_lock(&slot->all->lock);
    news_add(&slot->all->outbox, &news);
    pthread_mutex_unlock(&slot->all->lock);
}

static void report(void *context, const Result *result) {
    SlotThread *slot = context;
    News news = {.fault = FORAGE_BAD_INPUT, .result = *result};
    Outputs *outputs = &news.result.outputs;
    Parcel *names = &slot->names;
    if (outputs->names_size == names->size &&
        (!names->size || !memcmp(outputs->names, names->bytes, names->size))) {
        outputs->names_size = 0;
    } else if (outputs->count) {
        parcel_copy(names, outputs->names, outputs->names_size);
        names->size = outputs->names_size;
    }
    post(slot, news);
}

static void note_chore(void *slot, bool begins) {
    post(slot, (News){.kind = begins ? NEWS_CHORE_BEGINS : NEWS_CHORE_ENDS});
}

static void open_state(SlotThread *slot) {
    const forage_game *game = slot->all->game;
    if (game->slots) slot->state = game->slots->open(slot->all->world, slot->number);
    else if (game->open_workspace) slot->state = game->open_workspace(slot->all->world);
}

static void close_state(SlotThread *slot) {
    const forage_game *game = slot->all->game;
    if (slot->state) (game->slots ? game->slots->close : game->close_workspace)(slot->state);
}

static void run_errand(SlotThread *slot) {
    SlotThreads *all = slot->all;
    Control *control = &slot->control;
    Errand errand = errand_unpack(&slot->errand, genome_bytes(&all->world->genome));
    forage_batch batch = {.bot = errand.bot,
                          .control = control,
                          .rivals = errand.rivals,
                          .rival_count = errand.rival_count};
    Bundle bundle = {errand.calls, errand.count, errand.fresh, errand.keep, errand.cases,
                     &batch,       report,       note_chore,   slot};
    control->stopped = control->failed = false;
    if (!slot->state) open_state(slot);
    if (all->game->slots) all->game->slots->play(slot->state, &bundle);
    else c_game_play(all->game, all->world, slot->state, &bundle);
    if (control->failed)
        post(slot, (News){.fault = control->error.status,
                          .result = {CALL_UNFIT, .reason = control->error.message,
                                     .errors = control->explanation, .kept = ""}});
    atomic_store(&slot->is_playing, false);
    post(slot, (News){.kind = NEWS_ERRAND_ENDS, .stop_reason = stop_reason()});
    sem_post(&all->has_news);
}

static void work(void *context, size_t index, int place) {
    (void)index, (void)place;
    SlotThread *slot = context;
    while (!TEMP_FAILURE_RETRY(sem_wait(&slot->wake_up)) && !atomic_load(&slot->all->is_closing))
        run_errand(slot);
    atomic_store(&slot->is_playing, false);
    close_state(slot);
}

void slot_threads_start(SlotThreads *all, Parcel *errand) {
    SlotThread *slot = &all->slots[errand_slot(errand)];
    parcel_swap(&slot->errand, errand);
    atomic_store(&slot->is_cancelled, false);
    atomic_store(&slot->is_playing, true);
    if (IS_SIMULATED) {
        run_errand(slot);
        return;
    }
    sem_post(&slot->wake_up);
    if (slot->has_thread) return;
    slot->has_thread = true;
    slot->loop = (Loop){work, slot, 1, &all->has_left};
    loop_start(&slot->loop, 0, 1, all->count);
}

void slot_threads_cancel(SlotThreads *all, int slot) {
    atomic_store(&all->slots[slot].is_cancelled, true);
}

const Parcel *slot_threads_news(SlotThreads *all, double seconds) {
    if (seconds > 0 && !IS_SIMULATED) semaphore_wait(&all->has_news, seconds);
    while (!sem_trywait(&all->has_news)) continue;
    all->taken.size = 0;
    pthread_mutex_lock(&all->lock);
    parcel_swap(&all->taken, &all->outbox);
    pthread_mutex_unlock(&all->lock);
    return &all->taken;
}

/* A simulator's slot always returns once it is cancelled. A C game may never ask. */
static bool await_threads(SlotThreads *all, int threads) {
    for (double start = clock_seconds(); threads;) {
        threads -= semaphore_wait(&all->has_left, STUCK_SECONDS / 4);
        if (all->game->slots || clock_seconds() < start + STUCK_SECONDS) continue;
        for (int i = 0; i < all->count; i++)
            if (atomic_load(&all->slots[i].is_playing)) return false;
    }
    return true;
}

void slot_threads_close(SlotThreads *all) {
    int threads = 0;
    atomic_store(&all->is_closing, true);
    for (int i = 0; i < all->count; i++) {
        slot_threads_cancel(all, i);
        sem_post(&all->slots[i].wake_up);
        threads += all->slots[i].has_thread;
    }
    if (!await_threads(all, threads)) {
        threads_leave_behind();
        return;
    }
    for (SlotThread *slot = all->slots; slot < all->slots + all->count; slot++) {
        if (slot->has_thread) loop_end(&slot->loop);
        else close_state(slot);
        free(slot->errand.bytes);
        free(slot->names.bytes);
    }
    free(all->outbox.bytes);
    free(all->taken.bytes);
    free(all->slots);
    free(all);
}
