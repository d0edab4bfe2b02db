/* Map and growth files as people save them. */
#include "games/adaptio/builtin.h"
#include "games/adaptio/grid.h"
#include "support.h"

#include <forage/toolkit.h>
#include <stdlib.h>

#define LAST_ROWS "0 0 0 0\n0 0 0 0\n0 0 0 0\n"

static void maps_read_the_same_however_saved(void **state) {
    (void)state;
    const char *const forms[] = {
        "9 1 2 3\n0 0 0 9\n1 0 2 0\n9 9 9 0",
        "9\t1\t2\t3\r\n0\t0\t0\t9\r\n1\t0\t2\t0\r\n9\t9\t9\t0\r\n\r\n",
        "9 1 2 3\r0 0 0 9\r1 0 2 0\r9 9 9 0\r",
        "\n  9  1 2 3  \n\n0 0\u00a00 9\t\n \n\t1 \t 0\t2 0\n9 9 9 0 \n\n",
        "9,1,2,3\n0,0,0,9\n1,0,2,0\n9,9,9,0\n",
        "9, 1, 2, 3,\n0, 0, 0, 9,\n1 ,0 ,2 ,0\n9, 9, 9, 0\n",
        "My map;;;;\n9;1;2;3;\n0;0;0;9;\n1;0;2;0;\n9;9;9;0;\n;;;;\n",
        "sep=;\n9,0;1,0;2,0;3,0\n0;0;0;9\n1;0;2;0\n9;9;9;0\n",
        "\"9\",\"1\",\"2\",\"3\"\n'0','0','0','9'\n\"1,0,2,0\"\n\"9\",9,9,0\n",
        "Map 2\n40 x 40\nA B C D\n9 1 2 3\n0 0 0 9\n1 0 2 0\n9 9 9 0\n",
        "# 1 2 3 4\n9 1 2 3 # top\n0 0 0 9\n# middle\n1 0 2 0\n9 9 9 0#\n",
        "9.0 1e0 2.000e+00 +3\n0.0 -0 0 0.9E1\n1. 0 2 0\n9 9 9 0\n",
        "[[9, 1, 2, 3],\n [0, 0, 0, 9],\n [1, 0, 2, 0],\n [9, 9, 9, 0]]\n",
        "[[9, 1, 2, 3], [0, 0, 0, 9], [1, 0, 2, 0], [9, 9, 9, 0]]",
        "{\"map\": [\n[\n9,\n1,\n2,\n3\n],\n[0,0,\n0,9],[1,0,2,0],[9,9,9,0]]}",
        "array([[9, 1,\n 2, 3],\n [0, 0, 0, 9],\n [1, 0, 2, 0],\n [9, 9, 9, 0]], dtype=uint8)",
        "My map:\n```text\n9 1 2 3\n0 0 0 9\n1 0 2 0\n9 9 9 0\n```\n9 = wall, 0 = empty\n2026\n",
        ",0,1,2,3\n0,9,1,2,3\n1,0,0,0,9\n2,1,0,2,0\n3,9,9,9,0\n",
        "0,1,2,3\n9,1,2,3\n0,0,0,9\n1,0,2,0\n9,9,9,0\n",
        "  0 1 2 3\n0 9 1 2 3\n1 0 0 0 9\n2 1 0 2 0\n3 9 9 9 0\n\n[4 rows x 4 columns]",
        ";A;B;C;D\n1;9;1;2;3\n2;0;0;0;9\n3;1;0;2;0\n4;9;9;9;0\n",
        ",,,,\n,9,1,2,3\n,0,0,0,9\n,1,0,2,0\n,9,9,9,0\n",
        "9\t\t1\t\t2\t\t3\n0\t\t0\t\t0\t\t9\n1\t\t0\t\t2\t\t0\n9\t\t9\t\t9\t\t0\n"};
    const uint8_t by_column[] = {9, 0, 1, 9, 1, 0, 0, 9, 2, 0, 2, 9, 3, 9, 0, 0};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Board map = {0};
        forage_error error;
        if (!read_map(forms[i], &map, &error)) fail_msg("form %zu: %s", i, error.message);
        assert_int_equal(map.side, 4);
        assert_memory_equal(map.cells, by_column, sizeof by_column);
        free(map.cells);
    }
}

static void rates_may_have_decimal_commas(void **state) {
    (void)state;
    const char *const forms[] = {"0.5 0.05 1e3 0\n" LAST_ROWS,
                                 "0,5\t0,05\t1000\t0,0\n" LAST_ROWS,
                                 "0,5 5,0E-2 1E3 0\n" LAST_ROWS,
                                 "0,5;0,05;1000;0\n0;0;0;0\n0;0;0;0\n0;0;0;0",
                                 ".5,0.05,1000,0\n0,0,0,0\n0,0,0,0\n0,0,0,0",
                                 "\"0,5\",\"0,05\",1000,0\n0,0,0,0\n0,0,0,0\n0,0,0,0"};
    const double by_column[16] = {[0] = 0.5, [4] = 0.05, [8] = 1000};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        AUTO_FREE double *rates = NULL;
        forage_error error;
        if (!read_rates(forms[i], 4, &rates, &error)) fail_msg("form %zu: %s", i, error.message);
        assert_memory_equal(rates, by_column, sizeof by_column);
    }
}

static void faults_in_a_map_are_placed_and_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "rows of numbers, not 0"},
        {"0 0\n0 0\n", "needs at least 4"},
        {"# c\r\n\r\n0 0 0\r\n" LAST_ROWS, "line 3, column 4: a grid is square"},
        {LAST_ROWS "0 0 0 0 0", "line 4, column 5: a grid is square"},
        {LAST_ROWS LAST_ROWS, "line 5, column 1: a grid is square, but this one has 6 rows"},
        {"[[0,0,0,0],[0,0,0,0],[0,7,0,0],[0,0,0,0]]", "line 1, row 3, column 2: 7 is not"},
        {",0,1,2,3\n0,0,0,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,7,0,0", "line 5, column 3: 7 is not"},
        {LAST_ROWS "0 0 0 0\nand\n" LAST_ROWS, "line 6, column 1: another grid"},
        {LAST_ROWS "0 0 4 0", "line 4, column 3: 4 is not a cell"},
        {LAST_ROWS "0 1,5 0 0", "line 4, column 2: 1.5 is not a cell"},
        {"0 O 0 0\n" LAST_ROWS, "line 1, column 2: 'O' is not a number"},
        {LAST_ROWS "the end", "line 4, column 1: 'the' is not a number"},
        {LAST_ROWS "0 nan 0 0", "line 4, column 2: 'nan' is not a number"},
        {LAST_ROWS "0;;0;0", "line 4, column 2: the cell is empty"},
        {LAST_ROWS "0\t0\t\t0", "this row has 3 columns"},
        {"0 0 0 0\n0 0 9 0\n0 0 0 0\n0 0 0 0", "line 2, column 3: 9 is a wall on a start cell"},
        {"9999\n9009\n9009\n9999", "line 1, column 2: a grid is square"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Board map;
        forage_error error;
        assert_false(read_map(cases[i][0], &map, &error));
        assert_int_equal(error.status, FORAGE_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

static void faults_in_rates_are_placed_and_named(void **state) {
    (void)state;
    double *rates;
    forage_error error;
    assert_false(read_rates(LAST_ROWS "0 0 -0.1 0", 4, &rates, &error));
    assert_contains(error.message, "line 4, column 3: -0.1 is not a rate");
    assert_false(read_rates(LAST_ROWS "0 0 0 0", 40, &rates, &error));
    assert_contains(error.message, "line 1, column 5: the grid is 4 x 4, but the map is 40 x 40");
    assert_false(read_rates(LAST_ROWS "0,5,0,5,0,5,0,5", 4, &rates, &error));
    assert_contains(error.message, "line 4, column 1: '0,5,0,5,0,5,0,5' is not");
    assert_false(read_rates(LAST_ROWS "0,5 0,5", 4, &rates, &error));
    assert_contains(error.message, "line 4, column 3: a grid is square");
    assert_false(read_rates("0,5 0,5\n0,5 0,5\n0,5 0,5\n0,5 0,5", 4, &rates, &error));
    assert_contains(error.message, "this row has 2 columns");
    assert_false(read_rates(LAST_ROWS "0 ,5 0 0", 4, &rates, &error));
    assert_contains(error.message, "',5' is not a number");
    assert_false(read_rates(LAST_ROWS "0 0 0 1e999", 4, &rates, &error));
    assert_contains(error.message, "line 4, column 4");
}

static void boards_go_up_to_the_limit(void **state) {
    (void)state;
    for (int side = MAX_SIDE; side <= MAX_SIDE + 1; side++) {
        AUTO_FREE char *row = NULL;
        AUTO_FREE char *text = NULL;
        for (int x = 0; x < side; x++) append(&row, "1 ");
        for (int y = 0; y < side; y++) append(&text, "%s\n", row);
        Board map = {0};
        forage_error error;
        if (read_map(text, &map, &error)) assert_int_equal(map.side, MAX_SIDE);
        else assert_contains(error.message, "line 257, column 1: a board has at most 256 rows");
        free(map.cells);
    }
}

/* Fills what can be reached from the first corner with WALL, and returns how many cells that is. */
static int flood(Board map) {
    AUTO_FREE Cell *queue = allocate((size_t)map.side * (size_t)map.side + 1, sizeof *queue);
    int count = 1;
    queue[0] = start_cell(map.side, 0);
    for (int next = 0; next < count; next++)
        for (int d = 0; d < DIRECTIONS; d++) {
            Cell cell = cell_add(queue[next], direction_step(d));
            if (board_value(map, cell) != WALL) *board_cell(map, queue[count++] = cell) = WALL;
        }
    return count - 1;
}

static void built_in_maps_are_connected_and_every_pattern_feeds_any_board(void **state) {
    (void)state;
    for (int index = 0; builtin_map_names[index]; index++) {
        Board map = builtin_map(index);
        int open = 0;
        for (int i = 0; i < map.side * map.side; i++) open += map.cells[i] <= MAX_FOOD;
        for (int i = 0; i < SEATS; i++)
            assert_int_equal(board_value(map, start_cell(map.side, i)), 0);
        assert_int_equal(flood(map), open);
        free(map.cells);
    }
    for (int index = 0; builtin_growth_names[index]; index++)
        for (int side = MIN_SIDE; side <= MAX_SIDE; side += 1 + side / 8) {
            AUTO_FREE double *rates = builtin_rates(index, side);
            double total = 0;
            for (int i = 0; i < side * side; i++) total += rates[i];
            assert_near(total / side / side, 0.275, 0.225);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_read_the_same_however_saved),
        cmocka_unit_test(rates_may_have_decimal_commas),
        cmocka_unit_test(faults_in_a_map_are_placed_and_named),
        cmocka_unit_test(faults_in_rates_are_placed_and_named),
        cmocka_unit_test(boards_go_up_to_the_limit),
        cmocka_unit_test(built_in_maps_are_connected_and_every_pattern_feeds_any_board)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
