/* One round of a vector of games, but for the board.
 *
 * A round is a turn: an optional pick, then a move. So every lane changes colour every round. One
 * that does not move keeps its slot, which under the other colour names a cell beside Robi's; the
 * lane rests there for a round and so comes back. */
#ifndef ROBI_LANES_ROUND_H
#define ROBI_LANES_ROUND_H

#include "games/robi/lanes/crowd.h"
#include "games/robi/lanes/policy.h"

/* A few vectors play side by side, to hide each other's latency. */
enum { VECTORS = LANES == 64 ? 3 : 4, GROUP_LANES = VECTORS * LANES };

/* How a vector finds its lanes' turns. The last two are for one with many genomes. */
typedef enum { BY_GENOME, BY_LANE, BY_VIEW } Lookup;

/* What the code of a round is compiled for. Where they are constant, most of it falls away. */
typedef struct {
    BoardKind board;
    int planes, states;
    bool walls;
    Lookup crowds; /* the way of those vectors that do not look up by genome */
    bool lone;     /* only the first vector has games */
    bool brief;    /* the games end too soon for a look for circling robots to pay */
} Form;

INLINE int vectors_in(Form form) { return form.lone ? 1 : VECTORS; }

/* Robots.steps and Robots.picks count from this, so that a signed comparison serves for up to 254.
 */
enum { NO_STEPS = 0x81, MOST_STEPS = 254 };

typedef struct {
    Bytes slot;         /* on a board in planes */
    Bytes book;         /* on one of two books: 0 in the first, 255 in the second */
    Bytes window;       /* the litter around the last cell, Robi's own included */
    Bytes taken;        /* the last cell's bit if it was picked, and is still to be cleared */
    Bytes x, y, column; /* on a board in strips; the column is within its strip */
    Bytes state;
    Bytes turn;                 /* the last one taken, with its way decided */
    Bytes common;               /* the bits that all turns of this lap have had */
    Bytes steps;                /* those left for this spell, before taking off the picks */
    Bytes picks, bumps, misses; /* in this spell */
    Mask resting;
} Robots;

/* Only what the form uses, so that the rest needs no register. */
INLINE void copy_robots(Form form, Robots *to, const Robots *from) {
    if (form.board == STRIPS) to->x = from->x, to->y = from->y, to->column = from->column;
    else to->slot = from->slot, to->window = from->window, to->taken = from->taken;
    if (form.board == TWO_BOOKS) to->book = from->book;
    to->state = from->state, to->misses = from->misses;
    to->turn = from->turn, to->resting = from->resting;
    to->steps = from->steps, to->picks = from->picks, to->bumps = from->bumps;
}

/* The genomes of a vector's lanes: a first, and others that each take over from some lane on. */
typedef struct {
    Lookup lookup;
    size_t others;
    const uint8_t *policies[LANES]; /* each genome's, or each lane's */
    union {
        Mask takes_over[LANES];
        Bytes by_view[VIEWS];
    };
} Players;

typedef struct {
    Bytes turn, next;
} Decision;

INLINE Bytes at_view(Form form, const uint8_t *table, Bytes view) {
    Bytes entry = lookup128(table, view);
    return form.walls ? choose(top_bits(view), lookup64(table + 128, view & 63), entry) : entry;
}

INLINE Decision decision_by(Form form, const uint8_t *policy, Bytes state, Bytes view) {
    Decision decision = {at_view(form, policy, view)};
    if (form.states > 1) decision.next = at_view(form, policy + nexts_at(0), view);
    for (int i = 1; i < form.states; i++) {
        Mask in_state = equal(ALL_LANES, state, splat((uint8_t)i));
        decision.turn = choose(in_state, at_view(form, policy + turns_at(i), view), decision.turn);
        decision.next = choose(in_state, at_view(form, policy + nexts_at(i), view), decision.next);
    }
    return decision;
}

INLINE Decision decide_lane_by_lane(Form form, const Players *players, Bytes state, Bytes view) {
    /* Volatile, since reading a lane from memory is cheaper than extracting it. */
    volatile union {
        Bytes all;
        uint8_t lanes[LANES];
    } states, views;
    uint8_t turns[LANES], nexts[LANES];
    views.all = view;
    if (form.states > 1) states.all = state;
    UNROLLED_FOR (int lane = 0; lane < LANES; lane++) {
        const uint8_t *entry = players->policies[lane] + views.lanes[lane];
        if (form.states == 1) turns[lane] = *entry;
        else
            turns[lane] = entry[turns_at(states.lanes[lane])],
            nexts[lane] = entry[nexts_at(states.lanes[lane])];
    }
    return (Decision){load(turns), form.states > 1 ? load(nexts) : state};
}

INLINE Decision decide(const RobiLayout *layout, Form form, const Players *players, Bytes state,
                       Bytes view) {
    if (form.crowds != BY_GENOME && players->lookup != BY_GENOME)
        return form.crowds == BY_LANE ? decide_lane_by_lane(form, players, state, view)
                                      : (Decision){turns_in_crowd(layout, players->by_view, view)};
    Decision decision = decision_by(form, players->policies[0], state, view);
    for (size_t i = 1; i <= players->others; i++) {
        Decision other = decision_by(form, players->policies[i], state, view);
        decision.turn = choose(players->takes_over[i], other.turn, decision.turn);
        decision.next = choose(players->takes_over[i], other.next, decision.next);
    }
    return decision;
}

INLINE Mask active_in(const Robots *robots, Mask within) {
    return greater(apart(within, robots->turn, splat(TURN_STUCK)), robots->steps, robots->picks);
}

/* What the board must be told. */
typedef struct {
    Mask picks;
    Bytes way;
} BoardChange;

/* A last step that picks is charged for the rest of its turn too; the final score puts that right.
 */
INLINE BoardChange act(Form form, Robots *robots, Decision decision, Bytes draw) {
    Mask active = active_in(robots, ~robots->resting);
    /* A random turn keeps the drawn way, if it is open. */
    Bytes turn = decision.turn & only(active, larger(decision.turn, draw));
    Mask picks = holds(turn, TURN_PICKS),
         bumps = robots->resting = apart(active, turn, splat(TURN_WAYS));
    if (form.states > 1) {
        robots->state = choose(active, decision.next, robots->state);
        robots->misses = count_in(holds(turn, TURN_MISSES), robots->misses);
        bumps = apart(bumps, turn, splat(TURN_STAYS));
    }
    robots->turn = choose(active, turn, robots->turn);
    robots->common &= turn;
    robots->steps = count_off(active, robots->steps);
    robots->picks = count_in(picks, robots->picks);
    robots->bumps = count_in(bumps, robots->bumps);
    return (BoardChange){picks, turn};
}

/* Two of these differ if the robot has since moved, changed its state or picked. */
typedef struct {
    Bytes across, down, state, picks;
} Mark;

INLINE Mark mark_of(Form form, const Robots *robots) {
    const bool in_strips = form.board == STRIPS;
    return (Mark){in_strips ? robots->x : robots->slot,
                  in_strips                 ? robots->y
                  : form.board == TWO_BOOKS ? robots->book
                                            : splat(0),
                  form.states > 1 ? robots->state : splat(0), robots->picks};
}

/* A robot that has come back by certain moves, and picked nothing, circles like that for ever. */
INLINE void retire_circlers(Form form, Mark before, Robots *robots) {
    const Mark now = mark_of(form, robots);
    Bytes changes = (now.across ^ before.across) | (now.down ^ before.down) |
                    (now.state ^ before.state) | (now.picks ^ before.picks);
    Mask circles = equal(holds(robots->common, TURN_CERTAIN), changes, splat(0));
    robots->turn = choose(active_in(robots, circles & ~robots->resting),
                          splat(STUCK_TURN(STUCK_STAYING)), robots->turn);
}

#endif
