#include "simulator/seats.h"

#include <forage/toolkit.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

char *visible_gpus(void) {
    const char *named = getenv("CUDA_VISIBLE_DEVICES");
    /* Slurm has words for none, and CUDA stops at a number below 0. */
    if (named) return formatted("%s", *named == '-' || !strcmp(named, "NoDevFiles") ? "" : named);
    glob_t devices = {0};
    glob("/dev/nvidia[0-9]*", 0, NULL, &devices);
    char *list = formatted("%s", "");
    for (size_t gpu = 0; gpu < devices.gl_pathc; gpu++) append(&list, "%s%zu", gpu ? "," : "", gpu);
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
} Row;

/* Rounded up, so that the first rank has a seat if any has. */
static Row row_of(int seats, int rank, int ranks) {
    return (Row){(rank * seats + ranks - 1) / ranks, ((rank + 1) * seats + ranks - 1) / ranks};
}

static int fewer(int a, int b) { return a < b ? a : b; }

typedef struct {
    Row of_cores, of_gpus;
} Rows;

/* Ranks that were each given GPUs of their own divide only the cores. */
static Rows rows_of(const NodeShare *node, const char *gpus, SeatSize size) {
    int by_cores = node->core_count / (size.cores ? size.cores : 1);
    int by_gpus = size.gpus ? pick_gpus(gpus, 0, 0, NULL) / size.gpus : INT_MAX;
    if (size.gpus && node->gpu_ranks < node->ranks)
        return (Rows){row_of(by_cores, node->rank, node->ranks),
                      row_of(by_gpus, node->gpu_rank, node->gpu_ranks)};
    Row row = row_of(size.cores ? fewer(by_cores, by_gpus) : by_gpus, node->rank, node->ranks);
    return (Rows){row, row};
}

bool seats_count(const NodeShare *node, const char *gpus, SeatSize size, int *count,
                 forage_error *error) {
    *count = INT_MAX;
    if (!size.cores && !size.gpus) return true;
    if (size.cores > node->core_count)
        return bad_input(error,
                         "--cores-per-game is %d, but forage has %d on this node, and a game "
                         "cannot span nodes",
                         size.cores, node->core_count);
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

Seat seat_at(const NodeShare *node, const char *gpus, SeatSize size, int place) {
    Seat seat = {place,
                 place * node->ranks + node->rank,
                 .is_sized = size.cores || size.gpus,
                 .cores = node->own,
                 .core_count = 1,
                 .most_ranks = node->core_count};
    if (!seat.is_sized) return seat;
    Rows rows = rows_of(node, gpus, size);
    seat.number = rows.of_cores.first + place;
    if (size.gpus) pick_gpus(gpus, (rows.of_gpus.first + place) * size.gpus, size.gpus, &seat.gpus);
    if (!size.cores) return seat;
    seat.core_count = seat.most_ranks = size.cores;
    CPU_ZERO(&seat.cores);
    for (int i = 0; i < size.cores; i++)
        CPU_SET((size_t)node->cores[seat.number * size.cores + i], &seat.cores);
    return seat;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int booked_seats, place_count;
static bool *is_taken;

bool seats_book(int wanted, int count) {
    pthread_mutex_lock(&mutex);
    bool has_room = wanted <= count - booked_seats;
    if (has_room) booked_seats += wanted;
    pthread_mutex_unlock(&mutex);
    return has_room;
}

void seats_cancel(int booked) { seats_book(-booked, INT_MAX); }

int seat_take(void) {
    pthread_mutex_lock(&mutex);
    int place = 0;
    while (place < place_count && is_taken[place]) place++;
    if (place == place_count) is_taken = reallocate(is_taken, (size_t)++place_count, sizeof(bool));
    is_taken[place] = true;
    pthread_mutex_unlock(&mutex);
    return place;
}

void seat_leave(int place) {
    pthread_mutex_lock(&mutex);
    is_taken[place] = false;
    pthread_mutex_unlock(&mutex);
}
