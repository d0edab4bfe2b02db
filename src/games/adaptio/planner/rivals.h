/* Keeping track of rivals, and what they make of the next step. */
#ifndef ADAPTIO_PLANNER_RIVALS_H
#define ADAPTIO_PLANNER_RIVALS_H

#include "games/adaptio/bots.h"
#include "games/adaptio/planner/chart.h"

enum {
    STEPS = DIRECTIONS + 1,
    MEETING_STEPS = 2, /* seats further apart cannot meet in one tick */
    TRAIL_TICKS = 4    /* after this long, a rival that is not where it was seen is lost */
};

/* Where a rival was last seen. */
typedef struct {
    Cell at;
    int tick;
    bool known;
} Track;

static inline void track_rivals(Track *tracks, const Observation *seen) {
    for (int i = 0; i < seen->rival_count; i++) {
        Sighting rival = seen->rivals[i];
        tracks[rival.seat] = (Track){cell_add(seen->self.at, rival.offset), seen->tick, true};
    }
    for (int seat = 0; seat < SEATS; seat++) {
        Track *track = &tracks[seat];
        if (seat == seen->seat || !seen->alive[seat]) track->known = false;
        else if (track->known && seen->tick - track->tick > TRAIL_TICKS)
            track->known = !in_sight(cell_from(seen->self.at, track->at));
    }
}

static inline Cell cell_after(const Chart *chart, Cell at, Cell step) {
    Cell next = cell_add(at, step);
    return chart->latest[chart_index(chart, next)] == WALL ? at : next;
}

/* The naive bot's step from there, by the chart; (0, 0) if it would see no food. */
static inline Cell greedy_step(const Chart *chart, Cell at) {
    const uint32_t luck_to_stay = (1U << LUCK_BITS) - 1;
    Observation view = {.self.at = at};
    for (int x = -RANGE; x <= RANGE; x++) {
        Cell top = {x, -sight_reach(x)};
        memcpy(view.values + sight_index(top),
               chart->latest + chart_index(chart, cell_add(at, top)),
               2 * (size_t)sight_reach(x) + 1);
    }
    BotMemory fresh;
    bot_reset(&fresh);
    return bot_decide(false, &fresh, &view, luck_to_stay);
}

/* Adds `worth`, times the chance of meeting the rival there, to each step. The rival is likely to
 * take the step `expected`, unless that is (0, 0), and may take any. */
static inline void weigh_meeting(const PlannerWeights *weights, const Chart *chart, Cell self,
                                 Cell rival, Cell expected, int64_t worth, int64_t *scores) {
    int64_t predicted = steps_in(expected) ? weighted(weights, PLANNER_PREDICT, worth) : 0;
    for (int theirs = 0; theirs < STEPS; theirs++) {
        Cell step = direction_step(theirs);
        Cell meeting = cell_from(self, cell_after(chart, rival, step));
        int64_t share = (worth - predicted) / STEPS + (cell_same(step, expected) ? predicted : 0);
        for (int ours = 0; ours < STEPS; ours++)
            if (cell_same(direction_step(ours), meeting)) scores[ours] += share;
    }
}

/* A larger rival is as likely to come for the player as for food. */
static inline void weigh_threat(const PlannerWeights *weights, const Chart *chart, Cell self,
                                Cell offset, int64_t *scores) {
    for (int step = 0; step < STEPS; step++) {
        Cell gap = cell_from(direction_step(step), offset);
        scores[step] -= score_of(weights, PLANNER_FLEE) / (1 + gap.x * gap.x + gap.y * gap.y);
    }
    if (steps_in(offset) > MEETING_STEPS) return;
    Cell rival = cell_add(self, offset), attack = {-sign_of(offset.x), -sign_of(offset.y)};
    int64_t half = -score_of(weights, PLANNER_FEAR) / 2;
    weigh_meeting(weights, chart, self, rival, attack, half, scores);
    weigh_meeting(weights, chart, self, rival, greedy_step(chart, rival), half, scores);
}

/* Adds what each step may win or lose in a fight. */
static inline void weigh_rivals(const PlannerWeights *weights, const Chart *chart,
                                const Observation *seen, int64_t *scores) {
    const Seat *self = &seen->self;
    for (int i = 0; i < seen->rival_count; i++) {
        Sighting rival = seen->rivals[i];
        Cell at = cell_add(self->at, rival.offset);
        if (size_eats(rival.size, self->size))
            weigh_threat(weights, chart, self->at, rival.offset, scores);
        else if (size_eats(self->size, rival.size) && steps_in(rival.offset) <= MEETING_STEPS)
            weigh_meeting(weights, chart, self->at, at, greedy_step(chart, at),
                          prey_score(weights, PLANNER_POUNCE, rival.size), scores);
    }
}

#endif
