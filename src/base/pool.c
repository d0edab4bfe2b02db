#include "base/pool.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <omp.h>
#include <pthread.h>
#include <time.h>

/* Longer than the gaps between the loops of a short generation, and short beside a time slice. */
static const double SPIN_SECONDS = 100e-6;

struct Worker {
    _Alignas(64) sem_t bell;
    _Atomic(Loop *) offer; /* whoever clears it has either taken it up or withdrawn it */
    int slot;
    _Alignas(64) bool is_hired;
    Worker *next, *next_hired;
};

typedef struct {
    Worker *workers;
    int size;
    sem_t started;
} Levy;

static pthread_mutex_t hiring = PTHREAD_MUTEX_INITIALIZER;
static Worker *workers;
static ThreadPlacer *placer;

void threads_place(ThreadPlacer *place) { placer = place; }

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void spin_then_sleep(sem_t *bell) {
    enum { SPINS_PER_CLOCK_READ = 16 };
    double until = 0;
    for (int spins = 1; sem_trywait(bell); spins++) {
        relax();
        if (spins % SPINS_PER_CLOCK_READ) continue;
        if (until == 0) until = clock_seconds() + SPIN_SECONDS;
        if (clock_seconds() > until && !sem_wait(bell)) return;
    }
}

bool bell_wait(sem_t *bell, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    return sem_timedwait(bell, &until) == 0;
}

static void work_through(Loop *loop, int slot) {
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->body(loop->context, index, slot);
}

static void leave(Loop *loop) {
    sem_t *bell = loop->bell;
    if (atomic_fetch_sub(&loop->inside, 1) == 1) sem_post(bell);
}

static void work_for_ever(Worker *worker) {
    for (;;) {
        spin_then_sleep(&worker->bell);
        Loop *loop = atomic_exchange(&worker->offer, NULL);
        if (!loop) continue;
        work_through(loop, worker->slot);
        leave(loop);
    }
}

static void *lead_team(void *context) {
    Levy *levy = context;
    Worker *team = levy->workers;
#pragma omp parallel num_threads(levy->size)
    {
        if (placer) placer(omp_get_thread_num());
        if (omp_get_thread_num() == 0) {
            levy->size = omp_get_num_threads();
            sem_post(&levy->started);
        }
        work_for_ever(&team[omp_get_thread_num()]);
    }
    return NULL;
}

/* Thread 0 is hired last, since OpenMP places it on the calling thread's core. */
static Worker *new_team(int size) {
    Levy levy = {allocate((size_t)size, sizeof(Worker)), size};
    sem_init(&levy.started, 0, 0);
    for (int i = 0; i < size; i++) sem_init(&levy.workers[i].bell, 0, 0);
    thread_start(lead_team, &levy);
    spin_then_sleep(&levy.started);
    for (int i = 1; i < levy.size; i++) levy.workers[i].next = &levy.workers[(i + 1) % levy.size];
    return &levy.workers[1 % levy.size];
}

void loop_start(Loop *loop, int first_slot, int threads, int all_slots) {
    loop->hired = NULL;
    atomic_init(&loop->next, 0);
    atomic_init(&loop->inside, threads);
    pthread_mutex_lock(&hiring);
    int slot = first_slot;
    for (Worker **link = &workers; slot < first_slot + threads; link = &(*link)->next) {
        if (!*link) *link = new_team(all_slots);
        Worker *worker = *link;
        if (worker->is_hired) continue;
        worker->is_hired = true;
        worker->next_hired = loop->hired;
        loop->hired = worker;
        worker->slot = slot++;
        atomic_store(&worker->offer, loop);
        sem_post(&worker->bell);
    }
    pthread_mutex_unlock(&hiring);
}

void loop_join(Loop *loop) {
    work_through(loop, 0);
    for (Worker *worker = loop->hired; worker; worker = worker->next_hired)
        if (atomic_exchange(&worker->offer, NULL)) leave(loop);
    spin_then_sleep(loop->bell);
}

void loop_end(Loop *loop) {
    pthread_mutex_lock(&hiring);
    for (Worker *worker = loop->hired; worker; worker = worker->next_hired)
        worker->is_hired = false;
    pthread_mutex_unlock(&hiring);
}
