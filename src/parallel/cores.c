#include "parallel/cores.h"

#include "base/threads.h"
#include "parallel/launcher.h"

#include <forage/toolkit.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int share, in_use, left_idle; /* all 0 until settled */
static cpu_set_t new_cores;
static int first_place;
static cpu_set_t node_cores;
static NodeShare node = {.ranks = 1, .gpu_ranks = 1};

/* The whole process's, even where OpenMP has bound the calling thread to one of them. */
static cpu_set_t cores_allowed(void) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    int cores[CPU_SETSIZE];
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) continue;
        omp_get_place_proc_ids(place, cores);
        for (int i = 0; i < count; i++) CPU_SET((size_t)cores[i], &allowed);
    }
    return allowed;
}

Grant cores_granted(void) { return (Grant){cores_allowed(), launcher_gpu_group()}; }

/* The core of `set` at this place, counting round. */
static cpu_set_t one_core(const cpu_set_t *set, int place) {
    cpu_set_t one;
    CPU_ZERO(&one);
    place %= CPU_COUNT(set);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, set) && place-- == 0) CPU_SET(core, &one);
    return one;
}

static void place_thread(int thread) {
    bool pinned = omp_get_proc_bind() != omp_proc_bind_false;
    cpu_set_t own = pinned ? one_core(&new_cores, first_place + thread) : new_cores;
    sched_setaffinity(0, sizeof own, &own);
}

/* OpenMP chose its places at start-up, unaware of the other ranks. */
static void move_threads(const cpu_set_t *set, int earlier_ranks) {
    node.own = new_cores = *set;
    first_place = earlier_ranks * cores_default_threads();
    place_thread(0);
    threads_place(place_thread);
}

static int count_overlapping(const Grant *grants, int count, const cpu_set_t *set) {
    int overlapping = 0;
    for (int i = 0; i < count; i++) {
        cpu_set_t common;
        CPU_AND(&common, &grants[i].cores, set);
        overlapping += CPU_COUNT(&common) > 0;
    }
    return overlapping;
}

static void note_place(const Grant *grants, int ranks, int mine) {
    node = (NodeShare){.own = grants[mine].cores, .rank = mine, .ranks = ranks};
    for (int rank = 0; rank < ranks; rank++) {
        node.gpu_ranks += grants[rank].gpus == grants[mine].gpus;
        node.gpu_rank += grants[rank].gpus == grants[mine].gpus && rank < mine;
    }
}

void cores_settle(const Grant *grants, int ranks, int mine, bool may_unbind) {
    note_place(grants, ranks, mine);
    const cpu_set_t *own = &grants[mine].cores;
    if (!CPU_COUNT(own)) return; /* the machine has more cores than a set holds */
    cpu_set_t used = *own, offered = *own;
    for (int rank = 0; rank < ranks; rank++) CPU_OR(&used, &used, &grants[rank].cores);
    if (launcher_is_open_mpi()) sched_getaffinity(getppid(), sizeof offered, &offered);
    CPU_OR(&offered, &offered, &used);

    if (may_unbind && !CPU_EQUAL(&offered, &used)) {
        node_cores = offered;
        in_use = CPU_COUNT(&offered);
        share = in_use > ranks ? in_use / ranks : 1;
        move_threads(&offered, mine);
        return;
    }
    int sharers = count_overlapping(grants, ranks, own);
    node_cores = used;
    in_use = CPU_COUNT(&used);
    share = CPU_COUNT(own) > sharers ? CPU_COUNT(own) / sharers : 1;
    if (!launcher_cpus_per_rank(ranks)) /* in a job, they may belong to other jobs */
        left_idle = CPU_COUNT(&offered) - in_use;
    if (sharers > 1 && omp_get_proc_bind() != omp_proc_bind_false)
        move_threads(own, count_overlapping(grants, mine, own));
}

int cores_default_threads(void) {
    if (getenv("OMP_NUM_THREADS")) return omp_get_max_threads();
    int threads = share ? share : omp_get_num_procs();
    /* Not every site confines a job to the cores it was given. */
    int allocated = launcher_cpus_per_rank(node.ranks);
    return allocated && allocated < threads ? allocated : threads;
}

int cores_in_use(void) { return in_use ? in_use : omp_get_num_procs(); }
int cores_left_idle(void) { return left_idle; }

/* The first hardware thread of the core that this one belongs to. */
static int first_sibling(int core) {
    AUTO_FREE char *path =
        formatted("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", core);
    FILE *file = fopen(path, "re");
    char list[16];
    if (file && fgets(list, sizeof list, file)) core = (int)strtol(list, NULL, 10);
    if (file) fclose(file);
    return core;
}

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void list_node_cores(void) {
    if (!CPU_COUNT(&node_cores)) node.own = node_cores = cores_allowed();
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET((size_t)core, &node_cores))
            node.cores[node.core_count++] = first_sibling(core) * CPU_SETSIZE + core;
    qsort(node.cores, (size_t)node.core_count, sizeof(int), by_value);
    for (int i = 0; i < node.core_count; i++) node.cores[i] %= CPU_SETSIZE;
    int allocated = launcher_cpus_on_node(node.ranks);
    if (allocated && allocated < node.core_count) node.core_count = allocated;
    node.granted = allocated ? allocated : node.core_count;
}

/* Only simulators need it, so nothing else pays for reading the topology. */
const NodeShare *cores_of_node(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_node_cores);
    return &node;
}
