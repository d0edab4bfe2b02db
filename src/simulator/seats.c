#include "simulator/seats.h"

#include "base/text.h"

#include <forage/toolkit.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

char *visible_gpus(void) {
    const char *named = getenv("CUDA_VISIBLE_DEVICES");
    /* Slurm writes a word where there is no GPU, and CUDA ends the list at a negative number. */
    if (named) return formatted("%s", *named == '-' || !strcmp(named, "NoDevFiles") ? "" : named);
    glob_t devices = {0};
    glob("/dev/nvidia[0-9]*", 0, NULL, &devices);
    const char *granted = getenv("SLURM_GPUS_ON_NODE"); /* a job sees the others' files too */
    size_t count = granted ? min_size(strtoul(granted, NULL, 10), CPU_SETSIZE) : devices.gl_pathc;
    char *list = formatted("%s", "");
    for (size_t gpu = 0; gpu < count; gpu++) append(&list, "%s%zu", gpu ? "," : "", gpu);
    globfree(&devices);
    return list;
}

/* Adds `count` of the list's items, from `first` on, to `part`. Returns how many it has in all. */
static int pick_gpus(const char *list, int first, int count, char **part) {
    int seen = 0;
    for (; *(list += strspn(list, ", ")); seen++) {
        int length = (int)strcspn(list, ", ");
        if (seen >= first && seen < first + count)
            append(part, "%s%.*s", seen > first ? "," : "", length, list);
        list += length;
    }
    return seen;
}

/* The seats from `first` to before `end`. */
typedef struct {
    int first, end;
} SeatRow;

/* Rounded up, so that the first rank has a seat if any has. */
static SeatRow row_of(int seats, int rank, int ranks) {
    return (SeatRow){(rank * seats + ranks - 1) / ranks, ((rank + 1) * seats + ranks - 1) / ranks};
}

static int fewer(int a, int b) { return a < b ? a : b; }

typedef struct {
    SeatRow of_cores, of_gpus;
} Rows;

static int width_of(const NodeShare *node, SeatSize size) {
    return size.cores ? fewer(size.cores, node->core_count) : 1;
}

/* Ranks that were each given GPUs of their own divide only the cores. */
static Rows rows_of(const NodeShare *node, const char *gpus, SeatSize size) {
    int by_cores = node->core_count / width_of(node, size);
    int by_gpus = size.gpus ? pick_gpus(gpus, 0, 0, NULL) / size.gpus : INT_MAX;
    if (size.gpus && node->gpu_ranks < node->ranks)
        return (Rows){row_of(by_cores, node->rank, node->ranks),
                      row_of(by_gpus, node->gpu_rank, node->gpu_ranks)};
    SeatRow row = row_of(size.cores ? fewer(by_cores, by_gpus) : by_gpus, node->rank, node->ranks);
    return (Rows){row, row};
}

bool seats_count(const NodeShare *node, const char *gpus, SeatSize size, int *count,
                 forage_error *error) {
    *count = INT_MAX;
    if (!size.cores && !size.gpus) return true;
    if (size.cores > node->granted)
        return bad_input(error,
                         "--cores-per-game is %d, but forage has %d on this node, and a game "
                         "cannot span nodes",
                         size.cores, node->granted);
    if (size.cores > node->core_count && !node->rank)
        notice_once("the job has %d CPUs on this node, but forage may run on only %d, which a "
                    "game's %d will share",
                    node->granted, node->core_count, size.cores);
    int gpu_count = pick_gpus(gpus, 0, 0, NULL);
    if (size.gpus > gpu_count)
        return bad_input(error,
                         "--gpus-per-game is %d, but forage has %d on this node, and a game cannot "
                         "span nodes; CUDA_VISIBLE_DEVICES lists the GPUs to use",
                         size.gpus, gpu_count);
    Rows rows = rows_of(node, gpus, size);
    *count = fewer(rows.of_cores.end - rows.of_cores.first, rows.of_gpus.end - rows.of_gpus.first);
    return true;
}

void seats_spread(const NodeShare *node, const char *gpus, SeatSize size, int *seats_a_rank,
                  int *ranks_a_seat) {
    int seats = size.cores ? node->core_count / width_of(node, size) : INT_MAX;
    if (size.gpus)
        seats =
            fewer(seats, pick_gpus(gpus, 0, 0, NULL) / size.gpus * node->ranks / node->gpu_ranks);
    if (!seats) seats = 1; /* the job may well be for other nodes */
    *seats_a_rank = seats > node->ranks ? seats / node->ranks : 1;
    *ranks_a_seat = seats < node->ranks ? (node->ranks + seats - 1) / seats : 1;
}

CoreSeat seat_at(const NodeShare *node, const char *gpus, SeatSize size, int place) {
    CoreSeat seat = {place,
                     place * node->ranks + node->rank,
                     .is_sized = size.cores || size.gpus,
                     .cores = node->own,
                     .core_count = 1,
                     .most_ranks = node->granted};
    if (!seat.is_sized) return seat;
    Rows rows = rows_of(node, gpus, size);
    seat.number = rows.of_cores.first + place;
    if (size.gpus) pick_gpus(gpus, (rows.of_gpus.first + place) * size.gpus, size.gpus, &seat.gpus);
    if (!size.cores) return seat;
    seat.core_count = seat.most_ranks = size.cores;
    CPU_ZERO(&seat.cores);
    for (int i = 0; i < width_of(node, size); i++)
        CPU_SET((size_t)node->cores[seat.number * size.cores + i], &seat.cores);
    return seat;
}

typedef struct {
    const int *socket; /* NULL while it is free */
    bool is_in_use;
} Place;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Place *places;
static int place_count;

static int find_place(int count) {
    int known = fewer(place_count, count);
    for (int place = 0; place < known; place++)
        if (!places[place].socket) return place;
    if (known < count) {
        places = reallocate(places, (size_t)++place_count, sizeof *places);
        return known;
    }
    for (int place = 0; place < known; place++) {
        if (places[place].is_in_use) continue;
        shutdown(*places[place].socket, SHUT_RDWR);
        return place;
    }
    return -1;
}

int seat_take(const int *socket, int count) {
    pthread_mutex_lock(&mutex);
    int place = find_place(count);
    if (place >= 0) places[place] = (Place){socket, true};
    pthread_mutex_unlock(&mutex);
    return place;
}

void seat_rest(int place) {
    pthread_mutex_lock(&mutex);
    places[place].is_in_use = false;
    pthread_mutex_unlock(&mutex);
}

bool seat_resume(int place, const int *socket) {
    pthread_mutex_lock(&mutex);
    bool is_own = places[place].socket == socket;
    places[place].is_in_use |= is_own;
    pthread_mutex_unlock(&mutex);
    return is_own;
}

void seat_leave(int place) {
    pthread_mutex_lock(&mutex);
    places[place] = (Place){0};
    pthread_mutex_unlock(&mutex);
}
