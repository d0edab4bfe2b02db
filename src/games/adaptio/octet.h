/* The octet agent of Szalay János Zsombor and Molnár András Zsolt. Food and walls are counted per
 * octet and distance, and the counts are combined in floats in the order written here, which every
 * back end keeps. */
#ifndef ADAPTIO_OCTET_H
#define ADAPTIO_OCTET_H

#include "games/adaptio/bots.h"

enum {
    OCTET_WALL,
    OCTET_CHASE,
    OCTET_FLEE,
    OCTET_DISTANCE,
    OCTET_FALLOFF,
    OCTET_STAY,
    OCTET_NEAR,
    OCTET_FAR,
    OCTET_CENTRE,
    OCTET_STUCK,
    OCTET_GENES
};

enum { NO_DIRECTION = DIRECTIONS };

typedef struct {
    float genes[OCTET_GENES];
    float weights[RANGE]; /* by ring: 1 / (distance x (ring + 1)^falloff) */
} OctetWeights;

typedef struct {
    Cell was_at;
    int heading; /* held while stuck */
} OctetMemory;

/* The octet of an offset that is in sight; DIRECTIONS for the agent's own cell. */
FORAGE_INLINE int octet_of(Cell offset) {
    static const char rows[SPAN][SPAN + 1] = {
        "     6     ", "  5566677  ", " 555666777 ", " 555566777 ", " 444567700 ", "44444800000",
        " 443321000 ", " 333221111 ", " 333222111 ", "  3322211  ", "     2     "};
    return rows[offset.y + RANGE][offset.x + RANGE] - '0';
}

/* The distance in moves, less one. */
FORAGE_INLINE int ring_of(Cell offset) {
    int x = magnitude_of(offset.x), y = magnitude_of(offset.y);
    return (x > y ? x : y) - 1;
}

/* The direction nearest in angle to the line toward the middle; NO_DIRECTION on the middle. */
FORAGE_INLINE int centre_direction(int side, Cell at) {
    int x = side - 1 - 2 * at.x, y = side - 1 - 2 * at.y;
    /* A part counts when it exceeds tan(22.5 degrees) = sqrt(2) - 1 times the other. */
    int both = magnitude_of(x) + magnitude_of(y);
    Cell step = {both * both > 2 * y * y ? sign_of(x) : 0,
                 both * both > 2 * x * x ? sign_of(y) : 0};
    return octet_of(step);
}

/* A macro, so that it serves floats and vectors of them alike. */
#define OCTET_SCORE(values, d, near, far)                                                          \
    ((values)[d] + (near) * ((values)[((d) + 1) % 8] + (values)[((d) + 7) % 8]) +                  \
     (far) * ((values)[((d) + 2) % 8] + (values)[((d) + 6) % 8]))

FORAGE_INLINE void octet_values(const OctetWeights *agent, const Observation *seen, float *values) {
    int food[DIRECTIONS][RANGE] = {{0}}, walls[DIRECTIONS][RANGE] = {{0}};
    const uint8_t *value = seen->values;
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -sight_reach(x); y <= sight_reach(x); y++, value++) {
            if (!x && !y) continue;
            int octet = octet_of(cell_at(x, y)), ring = ring_of(cell_at(x, y));
            walls[octet][ring] += *value == WALL;
            food[octet][ring] += *value == WALL ? 0 : *value;
        }
    for (int octet = 0; octet < DIRECTIONS; octet++) {
        float food_sum = 0, wall_sum = 0;
        for (int ring = 0; ring < RANGE; ring++) {
            food_sum += (float)food[octet][ring] * agent->weights[ring];
            wall_sum += (float)walls[octet][ring] * agent->weights[ring];
        }
        values[octet] = food_sum + wall_sum * agent->genes[OCTET_WALL];
    }
    for (int i = 0; i < seen->rival_count; i++) {
        int lead = seen->self.size - seen->rivals[i].size;
        Cell offset = seen->rivals[i].offset;
        values[octet_of(offset)] += (float)magnitude_of(lead) *
                                    agent->genes[lead > 0 ? OCTET_CHASE : OCTET_FLEE] *
                                    agent->weights[ring_of(offset)];
    }
}

/* What each direction scores, barred or not. */
FORAGE_INLINE void octet_scores(const OctetWeights *agent, const Observation *seen, float *scores) {
    float values[DIRECTIONS];
    octet_values(agent, seen, values);
    for (int d = 0; d < DIRECTIONS; d++)
        scores[d] = OCTET_SCORE(values, d, agent->genes[OCTET_NEAR], agent->genes[OCTET_FAR]);
    int centre = centre_direction(seen->side, seen->self.at);
    if (centre != NO_DIRECTION) scores[centre] += agent->genes[OCTET_CENTRE];
}

FORAGE_INLINE void octet_reset(OctetMemory *memory) {
    memory->was_at = nowhere();
    memory->heading = NO_DIRECTION;
}

/* It walks into no wall, and never straight back. */
FORAGE_INLINE bool octet_may_take(const Observation *seen, Cell was_at, int direction) {
    Cell step = direction_step(direction);
    return seen->values[sight_index(step)] != WALL &&
           !cell_same(cell_add(seen->self.at, step), was_at);
}

FORAGE_INLINE Cell octet_decide(const OctetWeights *agent, OctetMemory *memory,
                                const Observation *seen, uint32_t luck) {
    float scores[DIRECTIONS];
    octet_scores(agent, seen, scores);
    bool is_free[DIRECTIONS + 1] = {false};
    int free_ones[DIRECTIONS], free_count = 0, best = NO_DIRECTION;
    for (int d = 0; d < DIRECTIONS; d++) {
        is_free[d] = octet_may_take(seen, memory->was_at, d);
        if (!is_free[d]) continue;
        if (!free_count || scores[d] > scores[best]) best = d;
        free_ones[free_count++] = d;
    }
    memory->was_at = seen->self.at;
    float underfoot = (float)seen->values[UNDERFOOT] * agent->genes[OCTET_STAY];
    if (!free_count || (underfoot > 0 && underfoot > scores[best])) return direction_step(STAY);
    if (scores[best] > agent->genes[OCTET_STUCK]) {
        memory->heading = NO_DIRECTION;
        return direction_step(best);
    }
    int centre = centre_direction(seen->side, seen->self.at);
    if (memory->heading == NO_DIRECTION && is_free[centre]) return direction_step(centre);
    if (!is_free[memory->heading]) memory->heading = free_ones[luck_below(luck, free_count)];
    return direction_step(memory->heading);
}

#endif
