/* Keeping track of rivals, and what they make of the next step. */
#ifndef ADAPTIO_PLANNER_RIVALS_H
#define ADAPTIO_PLANNER_RIVALS_H

#include "games/adaptio/planner/chart.h"

enum {
    STEPS = DIRECTIONS + 1,
    MEETING_STEPS = 2, /* seats further apart cannot meet in one tick */
    STALKS = 100,      /* a catch is worth this many times being where prey should step */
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

static inline int direction_of(Cell step) {
    static const uint8_t directions[3][3] = {{5, 4, 3}, {6, STAY, 2}, {7, 0, 1}};
    return directions[step.x + 1][step.y + 1];
}

static inline Cell cell_after(const Chart *chart, Cell at, Cell step) {
    Cell next = cell_add(at, step);
    return *charted(chart, next) & CLOSED ? at : next;
}

/* Toward the first of the cells in sight of there with the most food, by the chart, as the naive
 * bot would go; (0, 0) if there is none. */
static inline Cell greedy_step(const Chart *chart, Cell at) {
    enum { LAST = UINT8_MAX };
    const uint16_t *corner = view_corner(chart, at);
    Shorts best = {0}; /* food, above its place in the strips counted from LAST down */
    UNROLLED_FOR (int i = 0; i < SPAN * STRIP; i += SHORTS) {
        Shorts cells = load_strips(corner + strip_cell(i, chart->pitch), chart->pitch);
        Shorts food = cells & LATEST_FOOD & shown_cells(i);
        best = higher_of(best, food * (LAST + 1) + ((uint16_t)(LAST - i) - lane_numbers()));
    }
    int most = highest_in(best), place = LAST - (most & LAST);
    if (most <= LAST) return direction_step(STAY);
    return cell_at(sign_of(place / STRIP - RANGE), sign_of(place % STRIP - STRIP_MIDDLE));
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
        if (steps_in(meeting) <= 1) scores[direction_of(meeting)] += share;
    }
}

/* Adds to each step `worth` / (1 + the squared distance that it leaves to there). */
static inline void weigh_nearness(Cell offset, int64_t worth, int64_t *scores) {
    for (int step = 0; step < STEPS; step++) {
        Cell gap = cell_from(direction_step(step), offset);
        scores[step] += worth / (1 + gap.x * gap.x + gap.y * gap.y);
    }
}

/* A larger rival is as likely to come for the player as for food. */
static inline void weigh_threat(const PlannerWeights *weights, const Chart *chart, Cell self,
                                Cell offset, int64_t *scores) {
    weigh_nearness(offset, -score_of(weights, PLANNER_FLEE), scores);
    if (steps_in(offset) > MEETING_STEPS) return;
    Cell rival = cell_add(self, offset), attack = {-sign_of(offset.x), -sign_of(offset.y)};
    int64_t half = -score_of(weights, PLANNER_FEAR) / 2;
    weigh_meeting(weights, chart, self, rival, attack, half, scores);
    weigh_meeting(weights, chart, self, rival, greedy_step(chart, rival), half, scores);
}

/* Prey moves on while a plan serves, so the cell that it should step to draws the player too. */
static inline void weigh_prey(const PlannerWeights *weights, const Chart *chart, Cell self,
                              Sighting prey, int64_t *scores) {
    Cell at = cell_add(self, prey.offset), expected = greedy_step(chart, at);
    int64_t worth = score_of(weights, PLANNER_POUNCE) * prey_size(prey.size);
    weigh_nearness(cell_from(self, cell_after(chart, at, expected)), worth / STALKS, scores);
    if (steps_in(prey.offset) <= MEETING_STEPS)
        weigh_meeting(weights, chart, self, at, expected, worth, scores);
}

/* Adds what each step may win or lose in a fight. */
static inline void weigh_rivals(const PlannerWeights *weights, const Chart *chart,
                                const Observation *seen, int64_t *scores) {
    const Seat *self = &seen->self;
    for (int i = 0; i < seen->rival_count; i++) {
        Sighting rival = seen->rivals[i];
        if (size_eats(rival.size, self->size))
            weigh_threat(weights, chart, self->at, rival.offset, scores);
        else if (size_eats(self->size, rival.size))
            weigh_prey(weights, chart, self->at, rival, scores);
    }
}

#endif
