#include "games/robi/lanes/layout.h"

#include "games/robi/genomes.h"

#include <stdlib.h>
#include <string.h>

/* Along one axis, litter before and after Robi weighs 1 and 3, and a wall before and after 2 and
 * 6. The cases then add up to each of 0 to 7, or to 8 between two walls. */
static void lay_out_weights(RobiLayout *layout) {
    const int cases = layout->walls ? 9 : 8;
    for (int way = 0; way < WAYS; way++) {
        int litter = (way < LEFT ? cases : 1) * (way == UP || way == LEFT ? 1 : 3);
        layout->weight[way][ROBI_LITTER] = (uint8_t)litter;
        layout->weight[way][ROBI_WALL] = (uint8_t)(2 * litter);
    }
    layout->views = (uint8_t)(cases * cases);
}

static int cell_step(int stride, int way) {
    return (way < LEFT ? stride : 1) * (way == UP || way == LEFT ? -1 : 1);
}

/* The slot of cell n is (n + 1) / 2, which puts each neighbour's halved number at a distance that
 * is the same for both colours. */
static int neighbour_of(const RobiLayout *layout, int slot, int way) {
    return (SLOTS + slot + (cell_step(layout->stride, way) - 1) / 2) % SLOTS;
}

static void lay_out_slot(RobiLayout *layout, int slot) {
    for (int way = 0; way < WAYS; way++) {
        int place = neighbour_of(layout, slot, way);
        uint8_t bit = (uint8_t)(1 << place % 8);
        layout->neighbours[slot % 16] |= bit;
        if (abs(place - slot) > SLOTS / 2) layout->in_other_book[slot] |= bit;
        layout->in_plane[place / 8 % PAGE_PLANES][slot % PAGE_SLOTS] |= bit;
        for (int i = 0; i < SLOT_BITS; i++)
            if (place / 8 >> i & 1) layout->plane_bit[i][slot] |= bit;
    }
    for (int colour = 0; colour < 2; colour++)
        layout->own_bit[colour][slot % PAGE_SLOTS] = (uint8_t)(1 << (SLOTS + slot - colour) % 8);
}

static void lay_out_way(RobiLayout *layout, int way) {
    for (int cell = 0; cell < 3; cell++)
        for (int fold = 0; fold < 16; fold++)
            for (int slot = 0; slot < 4; slot++) {
                if (!(fold >> neighbour_of(layout, slot, way) % 4 & 1)) continue;
                layout->part_by_fold[cell][4 * fold + slot] += layout->weight[way][cell];
                layout->part_by_slot[cell][16 * slot + fold] += layout->weight[way][cell];
            }
    for (int colour = 0; colour < 2; colour++)
        layout->slot_step[colour][1 << way] = (uint8_t)neighbour_of(layout, !colour, way);
}

static void lay_out_cells(RobiLayout *layout, const RobiRules *rules) {
    for (int y = 0; y < rules->height; y++)
        for (int x = 0, cell = y * layout->stride; x < rules->width; x++, cell++) {
            layout->on_board[robi_patch_of(cell)] |= (uint8_t)(1 << robi_bit_of(cell));
            const bool is_wall[WAYS] = {!y, y == rules->height - 1, !x, x == rules->width - 1};
            for (int way = 0; layout->kind != STRIPS && way < WAYS; way++)
                if (is_wall[way])
                    layout->walls_view[cell % 2][(cell + 1) / 2] += layout->weight[way][ROBI_WALL];
        }
}

static void lay_out_genes(RobiLayout *layout) {
    const RobiRules roomy = {.width = 3, .height = 3, .walls = layout->walls};
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation situation = robi_situation_of(gene);
        if (!robi_can_occur(&roomy, situation)) continue;
        uint8_t view = 0, open = 0;
        for (int way = 0; way < WAYS; way++) {
            RobiCell cell = robi_target(situation, (RobiAction)(ROBI_UP + way));
            view += layout->weight[way][cell];
            open |= (uint8_t)((cell != ROBI_WALL) << way);
        }
        layout->gene[situation.here == ROBI_LITTER][view] = (uint8_t)gene;
        layout->open_ways[view] = open;
    }
}

static void lay_out_strips(RobiLayout *layout) {
    layout->strips = (layout->width + STRIP_COLUMNS - 1) / STRIP_COLUMNS;
    layout->strip_bytes = layout->height + 2;
    layout->strip_step[0] = (uint8_t)-layout->strip_bytes;
    layout->strip_step[STRIP_COLUMNS + 1] = (uint8_t)layout->strip_bytes;
    int bytes = (1 + layout->strips * (1 + layout->walls)) * layout->strip_bytes + 16;
    layout->board_bytes =
        (size_t)(bytes + 63) / 128 * 128 + 64; /* odd lines spread over the cache */
}

/* Slots wrap, so `slots` includes the neighbours past the top and the bottom, which must fall on no
 * cell. Two books pay because robots that start together leave most pages alone. */
static BoardKind kind_of_board(const RobiRules *rules, const RobiLayout *layout, int slots,
                               bool wide) {
    if (slots <= PAGE_SLOTS && layout->planes < PAGE_PLANES) return ONE_PAGE;
    if (!wide || layout->walls || layout->states > 1) return STRIPS;
    if (slots <= SLOTS) return PAGES;
    return slots <= 2 * SLOTS && !rules->random_start ? TWO_BOOKS : STRIPS;
}

void robi_lay_out(const RobiRules *rules, bool wide, RobiLayout *layout) {
    const int stride = robi_stride(rules->width);
    const int last_cell = (rules->height - 1) * stride + rules->width - 1;
    memset(layout, 0, sizeof *layout);
    layout->width = rules->width;
    layout->height = rules->height;
    layout->stride = stride;
    layout->states = rules->states;
    layout->walls = rules->walls > 0;
    layout->planes = last_cell / ROBI_PATCH_SPAN + 1;
    layout->kind = kind_of_board(rules, layout, (last_cell + stride) / 2 + 1, wide);
    if (layout->kind == PAGES || layout->kind == TWO_BOOKS)
        layout->planes = (layout->planes + 3) / 4 * 4;
    lay_out_strips(layout);
    lay_out_weights(layout);
    for (int slot = 0; slot < SLOTS; slot++) lay_out_slot(layout, slot);
    for (int way = 0; way < WAYS; way++) lay_out_way(layout, way);
    lay_out_cells(layout, rules);
    lay_out_genes(layout);
}
