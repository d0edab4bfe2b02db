/* Games queue for the lanes of a group, which plays whenever it is full. */
#ifndef ROBI_LANES_QUEUE_H
#define ROBI_LANES_QUEUE_H

#include "games/robi/lanes/scores.h"

enum { SPELLS_BETWEEN_POLLS = 256 };

/* A policy, and where the results of a sheet of its games go. */
typedef struct {
    const uint8_t *policy;
    int32_t *scores;
    uint8_t *met; /* NULL, or rows of the deal's pitch for the views; it then plays every game */
} Contender;

/* An entrant's lanes in one vector. */
typedef struct {
    Contender entrant;
    size_t first, end;
} Party;

typedef struct {
    RobiLayout layout;
    Group group;
    RobiRules rules;
    DealtGames deal;
    const forage_batch *batch;
    bool stopped;
    unsigned spells_played;
    size_t lanes; /* that are taken, or were passed over to begin another sheet */
    size_t party_counts[VECTORS];
    Party parties[VECTORS][LANES];
    uint8_t games[GROUP_LANES + LANES]; /* within each vector's sheet */
    bool watched[VECTORS];
    Bytes met[VECTORS][MAX_VIEW_ROWS + 1];
} LaneQueue;

INLINE Bytes lane_numbers(void) {
    Bytes numbers;
    for (int lane = 0; lane < LANES; lane++) numbers[lane] = (uint8_t)lane;
    return numbers;
}

static void seat_in_planes(LaneQueue *queue, int vector) {
    const RobiLayout *layout = &queue->layout;
    const DealtGames *deal = &queue->deal;
    const Form form = {layout->kind, layout->planes, layout->states, layout->walls};
    Bytes *planes[2] = {planes_of(&queue->group, form, vector, 0),
                        planes_of(&queue->group, form, vector, 1)};
    /* Read once, since a store of bytes could alias them. */
    const Seats seats = queue->group.seats[vector];
    const size_t pitch = deal->pitch, pairs = deal->layer_rows / (layout->walls ? 1 : 2);
    const uint8_t *row = deal->rows + deal->skip;
    for (size_t i = 0; i < pairs; i++, row += 2 * pitch) {
        planes[0][i] = seated(row, &seats);
        planes[1][i] = seated(row + pitch, &seats);
    }
    /* A look from the other colour, at the same slot, takes in the start if that has colour 0. */
    Robots *robots = &queue->group.robots[vector];
    robots->window = visit(layout, form, planes[0], robots, false, splat(0));
}

static void seat_in_strips(LaneQueue *queue, int vector, size_t lanes) {
    const RobiLayout *layout = &queue->layout;
    Group *group = &queue->group;
    const size_t bytes = layout->board_bytes, first = (size_t)vector * LANES;
    const uint8_t *dealt = queue->deal.boards + group->seats[vector].sheet * bytes;
    uint8_t x[LANES], y[LANES];
    store(x, group->robots[vector].x);
    store(y, group->robots[vector].y);
    for (size_t lane = 0; lane < LANES; lane++)
        group->places[first + lane] = (int32_t)((first + lane) * bytes) +
                                      (1 + x[lane] / STRIP_COLUMNS) * layout->strip_bytes + y[lane];
    for (size_t lane = first; lane < first + lanes; lane++)
        memcpy(group->boards + lane * bytes, dealt + queue->games[lane] * bytes, bytes);
}

static void seat_players(LaneQueue *queue, int vector) {
    const Party *parties = queue->parties[vector];
    const size_t count = queue->party_counts[vector];
    Players *players = &queue->group.players[vector];
    players->others = count ? count - 1 : 0;
    players->lookup = lookup_for(&queue->layout, count);
    if (players->lookup == BY_GENOME) {
        for (size_t i = 0; i < count; i++) {
            players->policies[i] = parties[i].entrant.policy;
            players->takes_over[i] =
                ~greater(ALL_LANES, splat((uint8_t)parties[i].first), lane_numbers());
        }
        return;
    }
    queue->group.crowded = true;
    for (size_t lane = 0, i = 0; lane < LANES; lane++) {
        players->policies[lane] = parties[i].entrant.policy;
        i += lane + 1 == parties[i].end && i + 1 < count;
    }
    if (players->lookup == BY_VIEW) gather_crowd(players->policies, players->by_view);
}

static void seat_vector(LaneQueue *queue, int vector) {
    const DealtGames *deal = &queue->deal;
    Group *group = &queue->group;
    const size_t count = queue->party_counts[vector];
    const int lanes = count ? (int)queue->parties[vector][count - 1].end : 0;
    for (int lane = 0, steps = queue->rules.steps; lane < LANES; lane++) {
        group->steps[vector * LANES + lane] = lane < lanes ? steps : 0;
        group->scores[vector * LANES + lane] = 0;
    }
    seat_players(queue, vector);
    if (queue->watched[vector]) memset(queue->met[vector], 0, sizeof queue->met[vector]);

    Seats *seats = &group->seats[vector];
    if (!count) seats->sheet = 0;
    seats->games = only(greater(ALL_LANES, splat((uint8_t)lanes), lane_numbers()),
                        load(queue->games + vector * LANES));
    seats->in_order = !any(~equal(ALL_LANES, seats->games - seats->games[0], lane_numbers()));
    Bytes starts[START_ROWS] = {0};
    for (int row = 0; queue->rules.random_start && row < START_ROWS; row++)
        starts[row] = seated(start_row(deal, row) + deal->skip, seats);
    /* A robot that starts on colour 1 rests for the first round. */
    group->robots[vector] = (Robots){.slot = starts[START_SLOT],
                                     .x = starts[START_X],
                                     .y = starts[START_Y],
                                     .column = starts[START_COLUMN],
                                     .resting = holds(starts[START_COLOUR], 1)};
    if (queue->layout.kind == STRIPS) seat_in_strips(queue, vector, (size_t)lanes);
    else seat_in_planes(queue, vector);
}

/* Returns whether any game is still going. */
static bool play_spell(LaneQueue *queue, size_t number) {
    Group *group = &queue->group;
    const uint8_t *draws = spell_draws(&queue->deal, number);
    uint8_t granted[GROUP_LANES];
    begin_spell(group, granted);
    const Spell spell = play_rounds(&queue->layout, group, draws, queue->deal.pitch);
    end_spell(&queue->rules, group, granted);
    for (int v = 0; v < VECTORS; v++)
        if (queue->watched[v])
            note_views(&queue->layout, group->sights[v], spell.rounds, queue->met[v]);
    return spell.going;
}

static void hand_back(LaneQueue *queue, int vector, const Party *party) {
    const uint8_t *games = queue->games + vector * LANES;
    const int32_t *scores = queue->group.scores + vector * LANES;
    const Contender *entrant = &party->entrant;
    for (size_t lane = party->first; lane < party->end; lane++)
        entrant->scores[games[lane]] = scores[lane];
    if (!entrant->met) return;
    for (size_t row = 0; row < (size_t)queue->layout.states * view_rows(&queue->layout); row++)
        memcpy(entrant->met + row * queue->deal.pitch + games[party->first],
               (const uint8_t *)&queue->met[vector][row] + party->first, party->end - party->first);
}

/* Plays the games that wait, unless the batch is stopped. */
static __attribute__((noinline)) void play_queue(LaneQueue *queue) {
    if (!queue->lanes) return;
    queue->group.lone = queue->lanes <= LANES;
    for (int v = 0; v < VECTORS && !queue->stopped; v++) seat_vector(queue, v);
    for (size_t spell = 0, going = true; going && !queue->stopped; spell++) {
        going = play_spell(queue, spell);
        queue->stopped = ++queue->spells_played % SPELLS_BETWEEN_POLLS == 0 &&
                         forage_batch_stopped(queue->batch);
    }
    settle_scores(&queue->rules, &queue->group);
    for (int v = 0; v < VECTORS; v++) {
        for (size_t i = 0; i < queue->party_counts[v]; i++)
            hand_back(queue, v, &queue->parties[v][i]);
        queue->party_counts[v] = 0;
        queue->watched[v] = false;
    }
    queue->lanes = 0;
    queue->group.watched = queue->group.crowded = false;
}

/* `games` are within the sheet, and a vector's worth of bytes past them must be readable. */
INLINE void enqueue(LaneQueue *queue, Contender entrant, size_t sheet, const uint8_t *games,
                    size_t count) {
    while (count) {
        const size_t vector = queue->lanes / LANES, first = queue->lanes % LANES;
        size_t taken = min_size(count, LANES - first);
        if (first && queue->group.seats[vector].sheet != sheet) queue->lanes += LANES - first;
        else {
            queue->group.seats[vector].sheet = sheet;
            queue->parties[vector][queue->party_counts[vector]++] =
                (Party){entrant, first, first + taken};
            if (entrant.met) queue->group.watched = queue->watched[vector] = true;
            store(queue->games + queue->lanes, load(games));
            queue->lanes += taken, games += taken, count -= taken;
        }
        if (queue->lanes == GROUP_LANES) play_queue(queue);
    }
}

#endif
