/* The rounds of a group of vectors. */
#ifndef ROBI_LANES_GROUP_H
#define ROBI_LANES_GROUP_H

#include "games/robi/lanes/deal.h"
#include "games/robi/lanes/family.h"

enum { LAP_ROUNDS = 8 }; /* between looks at whether any game goes on */

typedef struct {
    Robots robots[VECTORS];
    Players players[VECTORS];
    _Alignas(64) int32_t steps[GROUP_LANES], scores[GROUP_LANES]; /* steps left */
    int32_t places[GROUP_LANES];                                  /* in `boards` */
    Seats seats[VECTORS];
    Bytes planes[2 * VECTORS * MAX_PAGES * PAGE_PLANES];
    Bytes draws[LAP_ROUNDS / 2][VECTORS]; /* those of two rounds in each byte */
    Sight sights[VECTORS][SPELL_ROUNDS];  /* if watched */
    uint8_t *boards;
    bool crowded, lone, brief, watched;
} Group;

INLINE void seat_draws(Form form, Group *group, const uint8_t *row, size_t pitch) {
    for (int pair = 0; pair < LAP_ROUNDS / 2; pair += 2, row += pitch)
        UNROLLED_FOR (int v = 0; v < vectors_in(form); v++) {
            const Bytes four = seated(row, &group->seats[v]);
            group->draws[pair][v] = four & 15;
            group->draws[pair + 1][v] = shift_down(four, 4) & 15;
        }
}

INLINE Bytes draw_of(const Group *group, int vector, unsigned round) {
    enum { U = TURN_DRAW | 1, D = TURN_DRAW | 2, L = TURN_DRAW | 4, R = TURN_DRAW | 8 };
    static const uint8_t draws[2][16] = {{U, D, L, R, U, D, L, R, U, D, L, R, U, D, L, R},
                                         {U, U, U, U, D, D, D, D, L, L, L, L, R, R, R, R}};
    return lookup16(draws[round % 2], group->draws[round % LAP_ROUNDS / 2][vector]);
}

INLINE void watch(Form form, Sight *sight, const Robots *robots, Bytes view) {
    sight->view = choose(active_in(robots, ~robots->resting), view, splat(NO_VIEW));
    if (form.states > 1) sight->state = robots->state;
}

INLINE Bytes *planes_of(Group *group, Form form, int vector, int colour) {
    const int planes = form.board == ONE_PAGE ? PAGE_PLANES * (1 + form.walls) : form.planes;
    return group->planes + (colour * VECTORS + vector) * planes;
}

INLINE void play_in_planes(const RobiLayout *layout, Form form, int colour, Group *group,
                           Robots *robots, unsigned pair) {
    const unsigned round = 2 * pair + (unsigned)colour;
    __asm__("" ::: "memory"); /* else the compiler copies every table and plane to the stack */
    Bytes views[VECTORS];
    Decision decisions[VECTORS];
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++)
        views[v] =
            observe_planes(layout, form, colour, &robots[v], planes_of(group, form, v, !colour));
    if (group->watched)
        UNROLLED_FOR (int v = 0; v < vectors_in(form); v++)
            watch(form, &group->sights[v][round], &robots[v], views[v]);
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++)
        decisions[v] = decide(layout, form, &group->players[v], robots[v].state, views[v]);
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++) {
        BoardChange outcome = act(form, &robots[v], decisions[v], draw_of(group, v, round));
        move_in_planes(layout, form, colour, &robots[v], outcome.way);
        robots[v].taken = only(outcome.picks, robots[v].taken);
    }
}

/* In stages, since a vector's load waits for all the narrow stores that it covers. */
INLINE void play_in_strips(const RobiLayout *layout, Form form, Group *group, Robots *robots,
                           unsigned round) {
    Surroundings around[2];
    Picks picks;
    _Alignas(64) int8_t moves[GROUP_LANES];
    fetch_surroundings(group->boards, group->places, &around[0]);
    if (form.walls)
        fetch_surroundings(group->boards + layout->strips * layout->strip_bytes, group->places,
                           &around[1]);
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++) {
        const int first = v * LANES;
        Bytes view = observe_strips(layout, form, &robots[v], around, first);
        if (group->watched) watch(form, &group->sights[v][round], &robots[v], view);
        Decision decision = decide(layout, form, &group->players[v], robots[v].state, view);
        BoardChange outcome = act(form, &robots[v], decision, draw_of(group, v, round));
        note_picks(&picks, &around[0], first, robots[v].column, outcome.picks);
        store(moves + first, move_in_strips(layout, &robots[v], outcome.way));
    }
    pick_in_strips(layout, group->boards, group->places, &picks);
    for (int lane = 0; lane < GROUP_LANES; lane++) group->places[lane] += moves[lane];
}

INLINE void play_lap(const RobiLayout *layout, Form form, Group *group, Robots *robots,
                     unsigned first) {
#pragma GCC unroll 1
    for (unsigned round = first; round < first + LAP_ROUNDS; round += form.board == STRIPS ? 1 : 2)
        if (form.board == STRIPS) play_in_strips(layout, form, group, robots, round);
        else {
            play_in_planes(layout, form, 0, group, robots, round / 2);
            play_in_planes(layout, form, 1, group, robots, round / 2);
        }
}

typedef struct {
    unsigned rounds; /* that were played */
    bool going;      /* whether any game still is */
} Spell;

INLINE Spell play_laps(const RobiLayout *layout, Form form, Group *group, const uint8_t *draws,
                       size_t pitch) {
    Robots robots[VECTORS];
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++)
        copy_robots(form, &robots[v], &group->robots[v]);
    bool going = true;
    unsigned round = 0;
    for (; going && round < SPELL_ROUNDS; round += LAP_ROUNDS) {
        seat_draws(form, group, draws + round / ROBI_DRAWS_PER_ROW * pitch, pitch);
        Mark marks[VECTORS];
        UNROLLED_FOR (int v = 0; v < vectors_in(form); v++) {
            marks[v] = mark_of(form, &robots[v]);
            robots[v].common = splat(TURN_CERTAIN);
        }
        play_lap(layout, form, group, robots, round);
        Mask active = {0};
        UNROLLED_FOR (int v = 0; v < vectors_in(form); v++) {
            if (!form.brief) retire_circlers(form, marks[v], &robots[v]);
            active |= active_in(&robots[v], ALL_LANES);
        }
        going = any(active);
    }
    UNROLLED_FOR (int v = 0; v < vectors_in(form); v++)
        copy_robots(form, &group->robots[v], &robots[v]);
    return (Spell){round, going};
}

/* Each form is compiled as a function of its own. */
#define PLAY_AS(name, ...)                                                                         \
    static __attribute__((noinline)) Spell name(const RobiLayout *layout, Group *group,            \
                                                const uint8_t *draws, size_t pitch) {              \
        return play_laps(layout, (Form){__VA_ARGS__}, group, draws, pitch);                        \
    }
PLAY_AS(play_plain, ONE_PAGE, PAGE_PLANES - 1, 1, false)
PLAY_AS(play_brief, ONE_PAGE, PAGE_PLANES - 1, 1, false, .brief = true)
PLAY_AS(play_walled, ONE_PAGE, PAGE_PLANES - 1, 1, true)
PLAY_AS(play_two_states, ONE_PAGE, PAGE_PLANES - 1, 2, false)
PLAY_AS(play_crowd, ONE_PAGE, PAGE_PLANES - 1, 1, false, BY_VIEW, .brief = group->brief)
PLAY_AS(play_lone, ONE_PAGE, PAGE_PLANES - 1, 1, false, BY_VIEW, .lone = true)
PLAY_AS(play_any_page, ONE_PAGE, PAGE_PLANES - 1, layout->states, layout->walls,
        WIDE ? BY_GENOME : BY_LANE)
PLAY_AS(play_pages, PAGES, layout->planes, 1, false)
PLAY_AS(play_two_books, TWO_BOOKS, layout->planes, 1, false)
PLAY_AS(play_plain_strips, STRIPS, 0, 1, false)
PLAY_AS(play_any_strips, STRIPS, 0, layout->states, layout->walls, WIDE ? BY_GENOME : BY_LANE)

/* The quickest way for a vector that holds so many genomes. */
static inline Lookup lookup_for(const RobiLayout *layout, size_t genomes) {
    if (genomes < (WIDE ? 24 : 7)) return BY_GENOME;
    if (layout->kind == ONE_PAGE && layout->states == 1 && !layout->walls) return BY_VIEW;
    return WIDE ? BY_GENOME : BY_LANE;
}

static inline Spell play_rounds(const RobiLayout *layout, Group *group, const uint8_t *draws,
                                size_t pitch) {
    const bool walls = layout->walls, forgets = layout->states == 1;
    if (WIDE && layout->kind == PAGES) return play_pages(layout, group, draws, pitch);
    if (WIDE && layout->kind == TWO_BOOKS) return play_two_books(layout, group, draws, pitch);
    if (layout->kind == STRIPS)
        return (forgets && !walls && !group->crowded ? play_plain_strips : play_any_strips)(
            layout, group, draws, pitch);
    if (forgets && !walls && group->lone) return play_lone(layout, group, draws, pitch);
    if (group->crowded)
        return (forgets && !walls ? play_crowd : play_any_page)(layout, group, draws, pitch);
    if (forgets && !walls && group->brief) return play_brief(layout, group, draws, pitch);
    if (forgets) return (walls ? play_walled : play_plain)(layout, group, draws, pitch);
    return (layout->states == 2 && !walls ? play_two_states : play_any_page)(layout, group, draws,
                                                                             pitch);
}

#endif
