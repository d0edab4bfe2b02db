/* A pack is LANES games played in step, one in each lane of a vector. */
#ifndef ADAPTIO_LANES_PACK_H
#define ADAPTIO_LANES_PACK_H

#include "games/adaptio/octet.h"
#include "games/adaptio/world.h"

#ifdef __CUDACC__
#include "games/adaptio/lanes/one_lane.h"
#else
#include "games/adaptio/lanes/vector.h"
#endif

/* A place is x << 16 | y. A way is direction d as the bit 4 d, or 0 to stay, so that a set of ways
 * lines up with the nibbles of a site. */
enum {
    ALL_WAYS = 0x11111111,
    EAST = 0x10000011,
    WEST = 0x00111000,
    SOUTH = 0x00001110,
    NORTH = 0x11100000
};

typedef struct {
    Words at, size;
    Words alive; /* 1 or 0 */
    Words moved; /* the way it went in the last tick */
    Words habit; /* a bot's idle count, or the way that an octet agent holds */
    Words luck_key;
    Offsets site_offsets;
    Offsets food_offsets;                      /* of the first word of its view */
    Words food_shift;                          /* the bit where the view starts in each word */
    Floats genes[OCTET_GENES], weights[RANGE]; /* an octet agent's */
    AgentKind kind;
    const Agent *agent;
    const void *prepared[LANES]; /* these two serve an agent that decides a lane at a time */
    void *memories[LANES];
} PackSeat;

typedef struct {
    PackSeat seats[SEATS];
    Words food_origins, site_origins; /* where each lane's cell (0, 0) is */
    Words sides;                      /* of each lane's board */
    Terrain terrain;
    const World *world;
    uint32_t *food; /* a board for each lane, with a spare strip before and after it */
    int tick;
    bool food_underfoot; /* nobody has eaten since the start or since food grew */

    int lanes_used;
    uint64_t games[LANES];
    forage_tally *tallies[LANES];
    const Stage *stages[LANES];
    forage_rng growth_rngs[LANES]; /* of each game's first lane */
    uint32_t *crop, *crop_strips;
} Pack;

VECTOR_INLINE uint32_t place_of(Cell cell) { return (uint32_t)(cell.x * 0x10000 + cell.y); }
VECTOR_INLINE Cell cell_of(uint32_t place) { return cell_at((int)(place >> 16), place & 0xffff); }
VECTOR_INLINE Mask is_alive(const PackSeat *seat) { return equal(seat->alive, splat(1)); }

VECTOR_INLINE void read_lane(const Pack *pack, int lane, Seat *seats) {
    for (int i = 0; i < SEATS; i++) {
        const PackSeat *seat = &pack->seats[i];
        seats[i] = (Seat){cell_of(LANE(seat->at, lane)), (int)LANE(seat->size, lane),
                          LANE(seat->alive, lane) != 0};
    }
}

/* Works out where the seat's place is in the tables. */
VECTOR_INLINE void locate(const Pack *pack, PackSeat *seat) {
    Words x = seat->at >> 16, y = seat->at & 0xffff, strip = y * (0x10000 / STRIP_STEP + 1) >> 16;
    seat->site_offsets.words = pack->site_origins + (x * pack->terrain.side + y) * SITE_WORDS;
    seat->food_offsets.words = pack->food_origins + strip * pack->terrain.pitch + x - RANGE;
    seat->food_shift = (y - strip * STRIP_STEP) * 2;
}

/* The food in sight: cell (x, y) is the two bits at view_bit(y) of columns[x + RANGE]. */
typedef struct {
    Words columns[SPAN + 1];
} View;

VECTOR_INLINE int view_bit(int y) { return 2 * (y + RANGE); }

VECTOR_INLINE void look(const Pack *pack, const PackSeat *seat, View *view) {
    gather_rows(pack->food, &seat->food_offsets, (SPAN + 1) / 4, view->columns);
    UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++) {
        uint32_t seen = (1U << view_bit(sight_reach(x) + 1)) - (1U << view_bit(-sight_reach(x)));
        view->columns[x + RANGE] = view->columns[x + RANGE] >> seat->food_shift & seen;
    }
}

/* Another seat as one seat sees it. */
typedef struct {
    Mask shown;
    Words x, y;
} Rival;

VECTOR_INLINE Rival find_rival(const Pack *pack, const PackSeat *self, int seat) {
    Words at = pack->seats[seat].at;
    Rival rival = {.x = (at >> 16) - (self->at >> 16), .y = (at & 0xffff) - (self->at & 0xffff)};
    Mask near = greater(splat(RANGE * RANGE + 1), rival.x * rival.x + rival.y * rival.y);
    rival.shown = both(near, both(is_alive(self), is_alive(&pack->seats[seat])));
    UNROLLED_FOR (int lower = 0; lower < seat; lower++)
        rival.shown = unless(rival.shown, equal(pack->seats[lower].at, at));
    return rival;
}

VECTOR_INLINE Words draw_below(const Pack *pack, const PackSeat *seat, Words count) {
    Words luck;
    LUCK_FROM(luck, seat->luck_key, pack->tick);
    return luck * count >> LUCK_BITS;
}

#endif
