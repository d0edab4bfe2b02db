/* The course's bots. None of them flees. */
#ifndef ADAPTIO_BOTS_H
#define ADAPTIO_BOTS_H

#include "games/adaptio/deal.h"
#include "games/adaptio/sight.h"

enum { BOT_PATIENCE = 3 }; /* after standing still this often, a bot steps at random */

typedef struct {
    Cell was_at;
    int idle;
} BotMemory;

FORAGE_INLINE Cell nowhere(void) { return cell_at(-MAX_SIDE, -MAX_SIDE); }

FORAGE_INLINE void bot_reset(BotMemory *memory) {
    memory->was_at = nowhere();
    memory->idle = 0;
}

FORAGE_INLINE Cell random_step(uint32_t luck) {
    return direction_step(luck_below(luck, DIRECTIONS + 1));
}

/* Above 0 exactly when the course's size * 1.1 < own holds in doubles. */
#define PREY_MARGIN(size, own) (10 * (own)-11 * (size))

/* The naive bot heads for the most food in sight. The hunter also sees rivals. */
FORAGE_INLINE Cell bot_decide(bool hunts, BotMemory *memory, const Observation *seen,
                              uint32_t luck) {
    if (cell_same(seen->self.at, memory->was_at)) memory->idle++;
    else if (hunts) memory->idle = 0;
    memory->was_at = seen->self.at;

    int worths[SIGHT], best = 0;
    for (int i = 0; i < SIGHT; i++) worths[i] = seen->values[i] == WALL ? 0 : seen->values[i];
    for (int i = 0; hunts && i < seen->rival_count; i++) {
        Sighting rival = seen->rivals[i];
        worths[sight_index(rival.offset)] =
            PREY_MARGIN(rival.size, seen->self.size) > 0 ? rival.size : 0;
    }
    Cell step = {0, 0};
    const int *worth = worths;
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -sight_reach(x); y <= sight_reach(x); y++, worth++)
            if (*worth > best) best = *worth, step = cell_at(sign_of(x), sign_of(y));
    if (best > 0 && memory->idle < BOT_PATIENCE) return step;
    memory->idle = 0;
    return random_step(luck);
}

#endif
