/* Darts must give what a draw for every cell would. */
#include "games/adaptio/growth.h"
#include "scene.h"

#include <forage/toolkit.h>
#include <math.h>

static bool marked(const uint32_t *crop, int side, int cell) {
    uint32_t bit = crop_bit(side, cell_at(cell / side, cell % side));
    return crop[bit / 32] >> bit % 32 & 1;
}

/* Each cell's frequency is checked, and the variance of the total, which shows any dependence. */
static void check_crops(int side, const double *choices, int choice_count, int draws) {
    int cells = side * side;
    AUTO_FREE uint8_t *open = allocate((size_t)cells, 1);
    AUTO_FREE double *chances = allocate((size_t)cells, sizeof *chances);
    AUTO_FREE int *counts = allocate((size_t)cells, sizeof *counts);
    AUTO_FREE uint32_t *crop = allocate((size_t)crop_words(side), sizeof *crop);
    double mean = 0, variance = 0, sum = 0, squares = 0;
    for (int i = 0; i < cells; i++) chances[i] = choices[i % choice_count];
    Growth growth = growth_open((Board){side, open}, chances);
    for (int i = 0; i < cells; i++) {
        chances[i] = fmin(chances[i], 1);
        mean += chances[i];
        variance += chances[i] * (1 - chances[i]);
    }
    forage_rng rng = {7};
    for (int draw = 0; draw < draws; draw++) {
        draw_crop(&growth, &rng, crop);
        int total = 0;
        for (int i = 0; i < cells; i++)
            counts[i] += marked(crop, side, i), total += marked(crop, side, i);
        sum += total - mean;
        squares += (total - mean) * (total - mean);
    }
    for (int i = 0; i < cells; i++)
        assert_near(counts[i], draws * chances[i],
                    5.5 * sqrt(draws * chances[i] * (1 - chances[i])));
    assert_near(sum / draws, 0, 4 * sqrt(variance / draws));
    assert_near(squares / draws, variance, 6 * variance / sqrt(draws));
    growth_close(&growth);
}

static void cells_grow_independently_with_their_own_chances(void **state) {
    (void)state;
    check_crops(19, (double[]){0, 0.004, 0.025, 0.15, 0.5, 0.51, 0.9, 0.995, 1, 300}, 10, 20000);
    check_crops(4, (double[]){0.01, 0.3}, 2, 200000);
}

static void the_largest_board_takes_the_most_darts(void **state) {
    (void)state;
    check_crops(MAX_SIDE, (double[]){0.5}, 1, 200);
}

static void nothing_or_everything_can_grow(void **state) {
    (void)state;
    check_crops(17, (double[]){0, 1e-300}, 2, 10);
    check_crops(17, (double[]){1, INFINITY}, 2, 10);
}

static void food_gains_one_up_to_three_and_walls_stay(void **state) {
    (void)state;
    Arena arena = empty_scene();
    double chances[SCENE_SIDE * SCENE_SIDE];
    for (size_t i = 0; i < COUNT_OF(chances); i++) chances[i] = 1;
    const int before[] = {0, 1, 2, 3, WALL}, after[] = {1, 2, 3, 3, WALL};
    for (int i = 0; i < 5; i++) put(&arena, 20, 14 + i, before[i]);
    Growth growth = growth_open(arena.board, chances);
    AUTO_FREE uint32_t *crop = allocate((size_t)growth.words, sizeof *crop);
    draw_crop(&growth, &(forage_rng){0}, crop);
    board_grow(arena.board, crop);
    for (int i = 0; i < 5; i++)
        assert_int_equal(board_value(arena.board, cell_at(20, 14 + i)), after[i]);
    growth_close(&growth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_grow_independently_with_their_own_chances),
        cmocka_unit_test(the_largest_board_takes_the_most_darts),
        cmocka_unit_test(nothing_or_everything_can_grow),
        cmocka_unit_test(food_gains_one_up_to_three_and_walls_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
