#include "base/pool.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <time.h>

/* Longer than the gaps between the loops of a short generation, and short beside a time slice. */
static const double SPIN_SECONDS = 100e-6;

struct PoolThread {
    _Alignas(64) sem_t wake_up;
    _Atomic(Loop *) offer; /* whoever clears it has either taken it up or withdrawn it */
    int slot;
    _Alignas(64) bool is_hired;
    PoolThread *next, *next_hired;
};

typedef struct {
    PoolThread *threads;
    int size;
    sem_t started;
} NewTeam;

static pthread_mutex_t hiring = PTHREAD_MUTEX_INITIALIZER;
static PoolThread *pool;
static ThreadPlacer *placer;

void threads_place(ThreadPlacer *place) { placer = place; }

static void start_with_stack(void *(*body)(void *), void *context, size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_bytes) pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, body, context))
        fatal("cannot start a thread; lower --threads, or raise ulimit -u or -v");
    pthread_attr_destroy(&attributes);
}

void thread_start(void *(*body)(void *), void *context) { start_with_stack(body, context, 0); }

/* A team's first thread plays in place of the main one, and needs as deep a stack. The default
 * follows ulimit -s, but is small where that is unlimited. */
static size_t first_stack_bytes(void) {
    struct rlimit stack, memory;
    getrlimit(RLIMIT_STACK, &stack);
    getrlimit(RLIMIT_AS, &memory);
    return stack.rlim_cur == RLIM_INFINITY ? min_size(1 << 30, memory.rlim_cur / 64) : 0;
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void give_way(void) { sched_yield(); }

static void spin_then_sleep(sem_t *wake_up, void (*pause)(void)) {
    enum { SPINS_PER_CLOCK_READ = 16 };
    double until = 0;
    for (int spins = 1; sem_trywait(wake_up); spins++) {
        pause();
        if (spins % SPINS_PER_CLOCK_READ) continue;
        if (until == 0) until = clock_seconds() + SPIN_SECONDS;
        if (clock_seconds() > until && !sem_wait(wake_up)) return;
    }
}

bool semaphore_wait(sem_t *wake_up, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    return sem_timedwait(wake_up, &until) == 0;
}

static void work_through(Loop *loop, int slot) {
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->body(loop->context, index, slot);
}

static void leave(Loop *loop) {
    sem_t *wake_up = loop->wake_up;
    if (atomic_fetch_sub(&loop->inside, 1) == 1) sem_post(wake_up);
}

/* On a shared core, a thread yields between loops, when nobody is waiting for it. Otherwise it
 * would be preempted in the middle of one. */
static void work_for_ever(PoolThread *thread) {
    for (;;) {
        spin_then_sleep(&thread->wake_up, give_way);
        Loop *loop = atomic_exchange(&thread->offer, NULL);
        if (!loop) continue;
        work_through(loop, thread->slot);
        leave(loop);
    }
}

static void *lead_team(void *context) {
    NewTeam *request = context;
    PoolThread *team = request->threads;
#pragma omp parallel num_threads(request->size)
    {
        if (placer) placer(omp_get_thread_num());
        if (omp_get_thread_num() == 0) {
            request->size = omp_get_num_threads();
            sem_post(&request->started);
        }
        work_for_ever(&team[omp_get_thread_num()]);
    }
    return NULL;
}

/* Thread 0 is used last, since OpenMP places it on the calling thread's core. */
static PoolThread *new_team(int size) {
    NewTeam request = {allocate((size_t)size, sizeof(PoolThread)), size};
    sem_init(&request.started, 0, 0);
    for (int i = 0; i < size; i++) sem_init(&request.threads[i].wake_up, 0, 0);
    start_with_stack(lead_team, &request, first_stack_bytes());
    spin_then_sleep(&request.started, give_way);
    for (int i = 1; i < request.size; i++)
        request.threads[i].next = &request.threads[(i + 1) % request.size];
    return &request.threads[1 % request.size];
}

void loop_start(Loop *loop, int first_slot, int threads, int all_slots) {
    loop->hired = NULL;
    atomic_init(&loop->next, 0);
    atomic_init(&loop->inside, threads);
    pthread_mutex_lock(&hiring);
    int slot = first_slot;
    for (PoolThread **link = &pool; slot < first_slot + threads; link = &(*link)->next) {
        if (!*link) *link = new_team(all_slots);
        PoolThread *thread = *link;
        if (thread->is_hired) continue;
        thread->is_hired = true;
        thread->next_hired = loop->hired;
        loop->hired = thread;
        thread->slot = slot++;
        atomic_store(&thread->offer, loop);
        sem_post(&thread->wake_up);
    }
    pthread_mutex_unlock(&hiring);
}

void loop_join(Loop *loop) {
    work_through(loop, 0);
    for (PoolThread *thread = loop->hired; thread; thread = thread->next_hired)
        if (atomic_exchange(&thread->offer, NULL)) leave(loop);
    spin_then_sleep(loop->wake_up, relax);
}

void loop_end(Loop *loop) {
    pthread_mutex_lock(&hiring);
    for (PoolThread *thread = loop->hired; thread; thread = thread->next_hired)
        thread->is_hired = false;
    pthread_mutex_unlock(&hiring);
}
