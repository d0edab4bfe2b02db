#include "parallel/speeds.h"

#include <forage/toolkit.h>
#include <stdlib.h>

static const double GAIN = 0.125;
static const double RECOVERY = 1.01; /* a rank that got nothing is soon tried again */

struct Speeds {
    size_t ranks, first; /* the first that plays */
    double *speed;       /* relative to the others */
    double *seconds;     /* 0 unless noted since the last division */
    size_t *tiles;
};

Speeds *speeds_open(const int *threads, int ranks, bool spares_root) {
    size_t count = (size_t)ranks;
    Speeds *speeds = allocate(1, sizeof *speeds);
    *speeds = (Speeds){count, spares_root, allocate(count, sizeof(double)),
                       allocate(count, sizeof(double)), allocate(count, sizeof(size_t))};
    for (size_t rank = 0; rank < count; rank++) speeds->speed[rank] = threads[rank];
    return speeds;
}

void speeds_close(Speeds *speeds) {
    free(speeds->speed);
    free(speeds->seconds);
    free(speeds->tiles);
    free(speeds);
}

void speeds_note(Speeds *speeds, int rank, double seconds) { speeds->seconds[rank] = seconds; }

static void learn(Speeds *speeds) {
    double expected = 0, measured = 0, fastest = 0;
    for (size_t rank = speeds->first; rank < speeds->ranks; rank++) {
        if (speeds->seconds[rank] <= 0) continue;
        expected += speeds->speed[rank];
        measured += (double)speeds->tiles[rank] / speeds->seconds[rank];
        if (speeds->speed[rank] > fastest) fastest = speeds->speed[rank];
    }
    for (size_t rank = speeds->first; rank < speeds->ranks && measured > 0; rank++) {
        double *speed = &speeds->speed[rank];
        if (speeds->seconds[rank] > 0) {
            double seen = (double)speeds->tiles[rank] / speeds->seconds[rank] * expected / measured;
            *speed += GAIN * (clamp(seen, *speed / 2, *speed * 2) - *speed);
        } else if (*speed * RECOVERY < fastest) {
            *speed *= RECOVERY;
        }
        speeds->seconds[rank] = 0;
    }
}

static size_t tiles_within(const Speeds *speeds, double time) {
    size_t tiles = 0;
    for (size_t rank = speeds->first; rank < speeds->ranks; rank++)
        tiles += (size_t)(time * speeds->speed[rank]);
    return tiles;
}

const size_t *speeds_divide(Speeds *speeds, size_t tiles) {
    enum { HALVINGS = 10 };
    learn(speeds);
    double total = 0;
    for (size_t rank = speeds->first; rank < speeds->ranks; rank++) total += speeds->speed[rank];
    double too_short = (double)tiles / total, enough = (double)(tiles + speeds->ranks + 1) / total;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (too_short + enough) / 2;
        *(tiles_within(speeds, middle) >= tiles ? &enough : &too_short) = middle;
    }
    for (size_t rank = speeds->ranks; rank-- > speeds->first;) { /* the root gets what is left */
        speeds->tiles[rank] = min_size((size_t)(enough * speeds->speed[rank]), tiles);
        tiles -= speeds->tiles[rank];
    }
    return speeds->tiles;
}
