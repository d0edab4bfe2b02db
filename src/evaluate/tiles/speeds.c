#include "evaluate/tiles/speeds.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

/* A crew's time is the mean of its ranks', and so less noisy than one rank's. */
static const double GAIN = 0.125, CREW_GAIN = 0.4;
static const double LATENESS_GAIN = 0.5, MOST_LATENESS = 1.5;
static const double RECOVERY = 1.01; /* a party that got nothing is soon tried again */

typedef struct {
    size_t ranks;
    double speed;         /* relative to the others */
    double lateness;      /* of its start, over the time that a share takes */
    double wait, seconds; /* 0 unless noted since the last division */
} PartySpeed;

struct Speeds {
    size_t count, first; /* the first that plays */
    PartySpeed *records;
    size_t *tiles;
};

Speeds *speeds_open(const Party *parties, int party_count, bool spares_first) {
    size_t count = (size_t)party_count;
    Speeds *speeds = allocate(1, sizeof *speeds);
    *speeds = (Speeds){count, spares_first, allocate(count, sizeof(PartySpeed)),
                       allocate(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        Party party = parties ? parties[i] : (Party){1, 1};
        speeds->records[i] = (PartySpeed){(size_t)party.ranks, party.ranks * party.threads};
    }
    return speeds;
}

void speeds_close(Speeds *speeds) {
    free(speeds->records);
    free(speeds->tiles);
    free(speeds);
}

void speeds_note(Speeds *speeds, int party, double wait, double seconds) {
    speeds->records[party].wait = wait;
    speeds->records[party].seconds = seconds;
}

static void learn(Speeds *speeds) {
    double expected = 0, measured = 0, fastest = 0, tiles = 0;
    for (size_t i = speeds->first; i < speeds->count; i++) {
        const PartySpeed *record = &speeds->records[i];
        if (record->seconds <= 0) continue;
        expected += record->speed;
        tiles += (double)speeds->tiles[i];
        measured += (double)speeds->tiles[i] / record->seconds;
        fastest = fmax(fastest, record->speed / (double)record->ranks);
    }
    for (size_t i = speeds->first; i < speeds->count && measured > 0; i++) {
        PartySpeed *record = &speeds->records[i];
        double speed = record->speed;
        if (record->seconds > 0) {
            double seen = (double)speeds->tiles[i] / record->seconds * expected / measured;
            double gain = record->ranks > 1 ? CREW_GAIN : GAIN;
            record->speed += gain * (clamp(seen, speed / 2, speed * 2) - speed);
            double late = fmin(record->wait * measured / tiles, MOST_LATENESS);
            record->lateness +=
                (record->lateness > 0 ? LATENESS_GAIN : 1) * (late - record->lateness);
        } else {
            if (speed * RECOVERY < fastest * (double)record->ranks) record->speed *= RECOVERY;
            record->lateness /= RECOVERY;
        }
        record->seconds = 0;
    }
}

/* What it can play by that time, where the time of a share is 1. */
static size_t tiles_by(const PartySpeed *record, double time, double pace, bool share_tiles) {
    size_t round = share_tiles ? 1 : record->ranks;
    return (size_t)(fmax(time - record->lateness, 0) * record->speed * pace / (double)round) *
           round;
}

const size_t *speeds_divide(Speeds *speeds, size_t tiles, bool share_tiles) {
    enum { HALVINGS = 12 };
    learn(speeds);
    const PartySpeed *records = speeds->records;
    double total = 0, latest = 0;
    size_t ranks = 0;
    for (size_t i = speeds->first; i < speeds->count; i++) {
        total += records[i].speed;
        ranks += records[i].ranks;
        latest = fmax(latest, records[i].lateness);
    }
    double pace = (double)tiles / total;
    double too_short = 1, enough = latest + (double)(tiles + ranks + 1) / (double)tiles;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (too_short + enough) / 2;
        size_t within = 0;
        for (size_t i = speeds->first; i < speeds->count; i++)
            within += tiles_by(&records[i], middle, pace, share_tiles);
        *(within >= tiles ? &enough : &too_short) = middle;
    }
    for (size_t i = speeds->count; i-- > speeds->first;) { /* the first gets what is left */
        speeds->tiles[i] = min_size(tiles_by(&records[i], enough, pace, share_tiles), tiles);
        tiles -= speeds->tiles[i];
    }
    return speeds->tiles;
}
