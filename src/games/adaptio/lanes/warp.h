/* A warp of a GPU plays 32 games, each thread in a pack of its own. Only growth is done together.
 */
#ifndef ADAPTIO_LANES_WARP_H
#define ADAPTIO_LANES_WARP_H

#include "games/adaptio/lanes/pack_play.h"

static const unsigned ALL_THREADS = ~0U;

/* A warp's memory is a crop, its strips and the boards. A spare word after each board spreads the
 * threads over the memory's banks. */
FORAGE_INLINE uint32_t board_spacing(const Terrain *terrain) {
    return terrain->pitch + terrain->food_words + 1;
}

FORAGE_INLINE size_t warp_words(const Terrain *terrain) {
    return crop_words(terrain->side) + terrain->food_words + WARP * board_spacing(terrain) +
           terrain->pitch;
}

/* The whole warp calls this, and those below. */
VECTOR_INLINE void open_pack(Pack *pack, uint32_t *memory) {
    FOR_BOARD_WORDS (i, (int)warp_words(&pack->terrain)) memory[i] = 0;
    __syncwarp();
    pack->crop = memory;
    pack->crop_strips = pack->crop + crop_words(pack->terrain.side);
    pack->food = pack->crop_strips + pack->terrain.food_words;
    pack->food_origins = pack->terrain.pitch + threadIdx.x * board_spacing(&pack->terrain);
}

/* As draw_crop, from the generator that has drawn the number of darts. */
VECTOR_INLINE void throw_darts(const Growth growth, uint32_t darts, forage_rng rng,
                               uint32_t *crop) {
    FOR_BOARD_WORDS (i, growth.words) crop[i] = 0;
    __syncwarp();
    for (uint32_t dart = threadIdx.x; dart < darts; dart += WARP) {
        const uint32_t half = dart ? dart + darts % 2 : 0;
        const uint32_t bit = dart_bit(&growth, forage_rng_peek(rng, half / 2) >> half % 2 * 32);
        atomicOr(&crop[bit / 32], 1U << bit % 32);
    }
    __syncwarp();
    FOR_BOARD_WORDS (i, growth.words) crop[i] ^= growth.likely[i];
    __syncwarp();
}

/* Threads that play the same game share one draw. */
VECTOR_INLINE void grow_food(Pack *pack) {
    forage_rng *rng = &pack->growth_rngs[0];
    const uint32_t darts = draw_dart_count(&pack->stages[0]->growth, rng);
    const unsigned alike = __match_any_sync(ALL_THREADS, pack->games[0]);
    for (unsigned left = ALL_THREADS; left;) {
        const int first = __ffs(left) - 1;
        const Stage *stage =
            (const Stage *)__shfl_sync(ALL_THREADS, (uintptr_t)pack->stages[0], first);
        throw_darts(stage->growth, __shfl_sync(ALL_THREADS, darts, first),
                    {__shfl_sync(ALL_THREADS, rng->state, first)}, pack->crop);
        const int count = cut_crop(pack, pack->world->maps[stage->map].side);
        __syncwarp();
        unsigned group = __shfl_sync(ALL_THREADS, alike, first);
        for (left &= ~group; group; group &= group - 1)
            add_crop(pack, __shfl_sync(ALL_THREADS, pack->food_origins, __ffs(group) - 1), count);
        __syncwarp();
    }
    rng->state += (darts + 1) / 2 * FORAGE_RNG_STRIDE;
}

VECTOR_INLINE void play_pack(Pack *pack, const Schedule schedule) {
    UNROLLED_FOR (int i = 0; i < SEATS; i++) locate(pack, &pack->seats[i]);
    for (pack->tick = 0; pack->tick < schedule.ticks; pack->tick++) {
        Words ways[SEATS], meals[SEATS];
        UNROLLED_FOR (int i = 0; i < SEATS; i++) ways[i] = choose_ways(pack, i, NULL);
        move_seats(pack, ways);
        UNROLLED_FOR (int i = 0; i < SEATS; i++) meals[i] = take_meal(pack, &pack->seats[i]);
        UNROLLED_FOR (int i = 0; i < SEATS; i++)
            if (meals[i]) clear_food(pack, pack->seats[i].food_offsets.words, meals[i]);
        pack->food_underfoot = growth_is_due(&schedule, pack->tick);
        if (pack->food_underfoot) grow_food(pack);
    }
}

#endif
