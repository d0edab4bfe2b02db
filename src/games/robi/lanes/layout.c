#include "games/robi/lanes/layout.h"

#include "games/robi/genomes.h"

#include <string.h>

enum { UP, DOWN, LEFT, RIGHT, WAYS };

/* Along one axis, litter before and after Robi weighs 1 and 3, and a wall before and after 2 and
 * 6. The eight cases that can occur then add up to each of 0 to 7. */
static const uint8_t weight[WAYS][3] = {[UP] = {[ROBI_LITTER] = 8, [ROBI_WALL] = 16},
                                        [DOWN] = {[ROBI_LITTER] = 24, [ROBI_WALL] = 48},
                                        [LEFT] = {[ROBI_LITTER] = 1, [ROBI_WALL] = 2},
                                        [RIGHT] = {[ROBI_LITTER] = 3, [ROBI_WALL] = 6}};

static int cell_step(int stride, int way) {
    return (way < LEFT ? stride : 1) * (way == UP || way == LEFT ? -1 : 1);
}

/* The slot of cell n is (n + 1) / 2, which puts each neighbour's halved number at a distance that
 * is the same for both colours. */
static int neighbour_offset(int stride, int way) { return (cell_step(stride, way) - 1) / 2; }

static void lay_out_slot(RobiLayout *layout, int stride, int slot) {
    for (int way = 0; way < WAYS; way++) {
        int place = SLOTS + slot + neighbour_offset(stride, way), plane = place / 8 % PAGE_PLANES;
        uint8_t bit = (uint8_t)(1 << place % 8);
        layout->in_plane[plane][slot] |= bit;
        layout->in_parity[plane % 2][slot] |= bit;
        if (plane & 2) layout->pair_bit[0][slot] |= bit;
        if (plane & 4) layout->pair_bit[1][slot] |= bit;
        layout->in_page[place / SLOTS][slot] |= bit;
    }
    for (int colour = 0; colour < 2; colour++)
        layout->own_bit[colour][slot] = (uint8_t)(1 << (SLOTS + slot - colour) % 8);
}

static void lay_out_way(RobiLayout *layout, int stride, int way) {
    for (int i = 0; i < 64; i++)
        if (i / 4 >> (SLOTS + i + neighbour_offset(stride, way)) % 4 & 1)
            layout->litter_view[i] += weight[way][ROBI_LITTER];
    for (int colour = 0; colour < 2; colour++)
        layout->slot_step[colour][1 << way] = (uint8_t)(neighbour_offset(stride, way) + !colour);
    (way < LEFT ? layout->y_step : layout->x_step)[1 << way] = (uint8_t)cell_step(1, way);
}

static void lay_out_cells(RobiLayout *layout, const RobiRules *rules, int stride) {
    layout->row_view[0] = weight[UP][ROBI_WALL];
    layout->row_view[rules->height - 1] = weight[DOWN][ROBI_WALL];
    layout->column_view[0] = weight[LEFT][ROBI_WALL];
    layout->column_view[rules->width - 1] = weight[RIGHT][ROBI_WALL];
    for (int y = 0; y < rules->height; y++)
        for (int x = 0, cell = y * stride; x < rules->width; x++, cell++) {
            layout->on_board[robi_patch_of(cell)] |= (uint8_t)(1 << robi_bit_of(cell));
            if (!layout->paged)
                layout->walls_view[cell % 2][(cell + 1) / 2] =
                    layout->row_view[y] + layout->column_view[x];
        }
}

static void lay_out_genes(RobiLayout *layout, RobiEncoding encoding) {
    const RobiRules roomy = {.width = 3, .height = 3};
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation situation = robi_situation_of(encoding, gene);
        if (!robi_can_occur(&roomy, situation)) continue;
        uint8_t view = 0, open = 0;
        for (int way = 0; way < WAYS; way++) {
            RobiCell cell = robi_target(situation, (RobiAction)(ROBI_UP + way));
            view += weight[way][cell];
            open |= (uint8_t)((cell != ROBI_WALL) << way);
        }
        layout->gene[situation.here == ROBI_LITTER][view] = (uint8_t)gene;
        layout->open_ways[view] = open;
    }
}

static uint8_t turn_of(RobiAction action) {
    switch (action) {
    case ROBI_STAY: return STUCK_TURN(0);
    case ROBI_PICK: return STUCK_TURN(ROBI_EMPTY_PICK_FINE);
    case ROBI_RANDOM: return TURN_WAYS;
    default: return (uint8_t)(TURN_CERTAIN | 1 << (action - ROBI_UP));
    }
}

void robi_lay_out(const RobiRules *rules, RobiLayout *layout) {
    int stride = robi_stride(rules->width),
        last_cell = (rules->height - 1) * stride + rules->width - 1;
    int planes = robi_patch_of(last_cell) / 2 + 1;
    memset(layout, 0, sizeof *layout);
    layout->planes = planes;
    /* Without pages, neighbours past the top and the bottom must fall in the missing last plane. */
    layout->paged = planes >= PAGE_PLANES || stride > 16;
    layout->pages = (planes + PAGE_PLANES - 1) / PAGE_PLANES;
    for (int slot = 0; slot < SLOTS; slot++) lay_out_slot(layout, stride, slot);
    for (int way = 0; way < WAYS; way++) lay_out_way(layout, stride, way);
    lay_out_cells(layout, rules, stride);
    lay_out_genes(layout, rules->encoding);
    for (int digit = 0; digit < ROBI_ACTIONS; digit++)
        layout->turn[digit] = turn_of(robi_action_of(rules->encoding, digit));
    layout->pick_digit = robi_digit_of(rules->encoding, ROBI_PICK);
}
