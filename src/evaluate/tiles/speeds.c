#include "evaluate/tiles/speeds.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

static const double GAIN = 0.125;
static const double LATENESS_GAIN = 0.5, MOST_LATENESS = 1.5;
static const double RECOVERY = 1.01; /* a rank that got nothing is soon tried again */

typedef struct {
    double speed;         /* relative to the others */
    double lateness;      /* of its start, over the time that a share takes */
    double wait, seconds; /* 0 unless noted since the last division */
} RankSpeed;

struct Speeds {
    size_t count;
    RankSpeed *records;
    size_t *tiles;
};

Speeds *speeds_open(const int *threads, int ranks) {
    size_t count = (size_t)ranks;
    Speeds *speeds = allocate(1, sizeof *speeds);
    *speeds = (Speeds){count, allocate(count, sizeof(RankSpeed)), allocate(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) speeds->records[i].speed = threads[i];
    return speeds;
}

void speeds_close(Speeds *speeds) {
    free(speeds->records);
    free(speeds->tiles);
    free(speeds);
}

void speeds_note(Speeds *speeds, int rank, double wait, double seconds) {
    speeds->records[rank].wait = wait;
    speeds->records[rank].seconds = seconds;
}

static void learn(Speeds *speeds) {
    double expected = 0, measured = 0, fastest = 0, tiles = 0;
    for (size_t i = 0; i < speeds->count; i++) {
        const RankSpeed *record = &speeds->records[i];
        if (record->seconds <= 0) continue;
        expected += record->speed;
        tiles += (double)speeds->tiles[i];
        measured += (double)speeds->tiles[i] / record->seconds;
        fastest = fmax(fastest, record->speed);
    }
    for (size_t i = 0; i < speeds->count && measured > 0; i++) {
        RankSpeed *record = &speeds->records[i];
        double speed = record->speed;
        if (record->seconds > 0) {
            double seen = (double)speeds->tiles[i] / record->seconds * expected / measured;
            record->speed += GAIN * (clamp(seen, speed / 2, speed * 2) - speed);
            double late = fmin(record->wait * measured / tiles, MOST_LATENESS);
            record->lateness +=
                (record->lateness > 0 ? LATENESS_GAIN : 1) * (late - record->lateness);
        } else {
            if (speed * RECOVERY < fastest) record->speed *= RECOVERY;
            record->lateness /= RECOVERY;
        }
        record->seconds = 0;
    }
}

/* What it can play by that time, where the time of a share is 1. */
static size_t tiles_by(const RankSpeed *record, double time, double pace) {
    return (size_t)(fmax(time - record->lateness, 0) * record->speed * pace);
}

const size_t *speeds_divide(Speeds *speeds, size_t tiles) {
    enum { HALVINGS = 12 };
    learn(speeds);
    const RankSpeed *records = speeds->records;
    double total = 0, latest = 0;
    for (size_t i = 0; i < speeds->count; i++) {
        total += records[i].speed;
        latest = fmax(latest, records[i].lateness);
    }
    double pace = (double)tiles / total;
    double too_short = 1, enough = latest + (double)(tiles + speeds->count + 1) / (double)tiles;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (too_short + enough) / 2;
        size_t within = 0;
        for (size_t i = 0; i < speeds->count; i++) within += tiles_by(&records[i], middle, pace);
        *(within >= tiles ? &enough : &too_short) = middle;
    }
    for (size_t i = speeds->count; i-- > 0;) { /* the first gets what is left */
        speeds->tiles[i] = min_size(tiles_by(&records[i], enough, pace), tiles);
        tiles -= speeds->tiles[i];
    }
    return speeds->tiles;
}
