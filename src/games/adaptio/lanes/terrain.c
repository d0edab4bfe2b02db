#include "games/adaptio/lanes/terrain.h"

#include "games/adaptio/octet.h"

#include <forage/toolkit.h>
#include <stdlib.h>

static uint32_t food_word(Board map, int strip, int x) {
    uint32_t word = 0;
    for (int i = 0; i < STRIP_CELLS; i++) {
        int value = board_value(map, cell_at(x, strip * STRIP_STEP - RANGE + i));
        if (value != WALL) word |= (uint32_t)value << 2 * i;
    }
    return word;
}

static void describe_site(Board map, Cell at, uint32_t *site, uint32_t *walls) {
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -sight_reach(x); y <= sight_reach(x); y++) {
            Cell offset = {x, y};
            if (board_value(map, cell_add(at, offset)) != WALL) continue;
            int bit = wall_bit(sight_index(offset));
            walls[bit / 32] |= 1U << bit % 32;
            int ring = ring_of(offset), nibble = 4 * octet_of(offset);
            if (ring == RANGE - 1) site[SITE_FLAGS] |= 1U << LAST_RING_IS_WALL << nibble;
            else site[ring] += 1U << nibble;
        }
    int centre = centre_direction(map.side, at);
    if (centre != NO_DIRECTION) site[SITE_FLAGS] |= 1U << TOWARD_CENTRE << 4 * centre;
}

static void add_map(Terrain *terrain, size_t index, Board map) {
    for (int x = 0; x < map.side; x++) {
        uint32_t *word = terrain->food + index * terrain->food_words + x;
        for (int strip = 0; strip < strip_count(map.side); strip++)
            word[(size_t)strip * terrain->pitch] = food_word(map, strip, x);
        size_t site = (index * terrain->side + (size_t)x) * terrain->side * SITE_WORDS;
        for (Cell at = {x, 0}; at.y < map.side; at.y++, site += SITE_WORDS)
            if (board_value(map, at) != WALL)
                describe_site(map, at, terrain->sites + site, terrain->walls + site);
    }
}

Terrain terrain_open(const Board *maps, size_t count, int largest_side) {
    size_t side = (size_t)largest_side;
    Terrain terrain = {.side = (uint32_t)side, .pitch = (uint32_t)(side + RANGE + 15) / 16 * 16};
    terrain.food_words = (uint32_t)strip_count(largest_side) * terrain.pitch;
    terrain.food = allocate(count * terrain.food_words, sizeof(uint32_t));
    terrain.sites = allocate(count * side * side * SITE_WORDS, sizeof(uint32_t));
    terrain.walls = allocate(count * side * side * SITE_WORDS, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) add_map(&terrain, i, maps[i]);
    terrain.entries = allocate(SPAN * SPAN + 3, sizeof(uint32_t)); /* a gather reads on */
    for (int i = 0; i < SPAN * SPAN; i++) {
        Cell offset = {i / SPAN - RANGE, i % SPAN - RANGE};
        if (in_sight(offset))
            terrain.entries[i] = (uint32_t)(ring_of(offset) * 256 + octet_of(offset));
    }
    return terrain;
}

void terrain_close(Terrain *terrain) {
    free(terrain->food);
    free(terrain->sites);
    free(terrain->walls);
    free(terrain->entries);
}
