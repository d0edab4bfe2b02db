#include "games/adaptio/growth.h"

#include "games/adaptio/series.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

/* Vose's method: each slot that is short of the mean is topped up from one that has too much. */
static void fill_aliases(Growth *growth, double *weights, double total) {
    uint32_t count = growth->slot_count, short_end = 0, rich_start = count;
    AUTO_FREE uint32_t *waiting = allocate(count, sizeof *waiting);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = weights[i] / total * count;
        waiting[weights[i] < 1 ? short_end++ : --rich_start] = i;
    }
    while (short_end > 0 && rich_start < count) {
        uint32_t poor = waiting[--short_end], rich = waiting[rich_start];
        growth->slots[poor].threshold = (uint32_t)(weights[poor] * 0x1p32);
        growth->slots[poor].bits[0] = growth->slots[rich].bits[1];
        weights[rich] = weights[rich] + weights[poor] - 1;
        if (weights[rich] < 1) waiting[short_end++] = waiting[rich_start++];
    }
}

/* The Poisson distribution, as far out as it has any weight in 63 bits. */
static void fill_dart_limits(Growth *growth, double mean) {
    double reach = mean > 0 ? 10 * sqrt(mean) + 12 : 0, total = 0, weight = 1;
    growth->fewest_darts = (uint32_t)fmax(mean - reach, 0);
    growth->dart_choices = (uint32_t)(mean + reach) - growth->fewest_darts + 1;
    growth->dart_limits = allocate(growth->dart_choices, sizeof *growth->dart_limits);
    AUTO_FREE double *sums = allocate(growth->dart_choices, sizeof *sums);
    for (uint32_t i = 0; i < growth->dart_choices; i++) {
        sums[i] = total += weight;
        weight *= mean / (growth->fewest_darts + i + 1);
    }
    for (uint32_t i = 0; i < growth->dart_choices; i++)
        growth->dart_limits[i] = (uint64_t)(sums[i] / total * 0x1p63);
}

Growth growth_open(Board board, const double *chances) {
    size_t cells = (size_t)board.side * (size_t)board.side;
    Growth growth = {.words = crop_words(board.side)};
    growth.likely = allocate((size_t)growth.words, sizeof *growth.likely);
    growth.slots = allocate(cells, sizeof *growth.slots);
    AUTO_FREE double *weights = allocate(cells, sizeof *weights);
    double total = 0;
    for (int i = 0; i < (int)cells; i++) {
        if (board.cells[i] == WALL) continue;
        uint32_t bit = crop_bit(board.side, cell_at(i / board.side, i % board.side));
        if (chances[i] > 0.5) crop_mark(growth.likely, bit);
        double missed = fmax(chances[i], 1 - chances[i]);
        if (missed >= 1) continue;
        /* A cell that expects w darts is missed with the chance exp(-w). */
        total += weights[growth.slot_count] = -series_log(missed);
        growth.slots[growth.slot_count++] = (DartSlot){.bits = {bit, bit}};
    }
    fill_aliases(&growth, weights, total);
    fill_dart_limits(&growth, total);
    return growth;
}

void growth_close(Growth *growth) {
    free(growth->likely);
    free(growth->slots);
    free(growth->dart_limits);
}
