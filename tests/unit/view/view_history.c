#include "support.h"

#include "view/history.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

enum { GENERATION, BEST, MEAN, SPREAD, DIVERSITY };

static double cell(const json_t *rows, size_t row, size_t column) {
    const json_t *value = json_array_get(json_array_get(rows, row), column);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static Statistics *noise(size_t count, forage_rng *rng) {
    Statistics *rows = allocate(count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[i].generation = (int64_t)i;
        rows[i].best = forage_rng_uniform(rng);
        rows[i].mean = forage_rng_uniform(rng);
        rows[i].diversity = forage_rng_uniform(rng);
    }
    return rows;
}

static json_t *thinned(const Statistics *rows, size_t count) {
    History *history = history_new((int64_t)count - 1, 0);
    history_add(history, rows, count);
    return history_finish(history);
}

static bool holds(const json_t *rows, size_t generation) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (cell(rows, i, GENERATION) == (double)generation) return true;
    return false;
}

static void a_short_history_is_whole(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (size_t count = 0; count <= 10001; count += count ? 5000 : 1) {
        AUTO_FREE Statistics *rows = noise(count, &rng);
        json_auto_t *kept = thinned(rows, count);
        assert_int_equal(json_array_size(kept), count);
    }
}

static void any_history_keeps_its_ends_and_peaks_in_few_real_rows(void **state) {
    (void)state;
    forage_rng rng = {2};
    for (int trial = 0; trial < 20; trial++) {
        uint32_t count = 10 + forage_rng_below(&rng, 200000);
        AUTO_FREE Statistics *rows = noise(count, &rng);
        size_t peak = forage_rng_below(&rng, count), dip = forage_rng_below(&rng, count);
        rows[peak].best = 2;
        rows[dip].diversity = -1;
        json_auto_t *kept = thinned(rows, count);
        assert_in_range(json_array_size(kept), 10, 10001);
        assert_true(holds(kept, 0) && holds(kept, count - 1));
        assert_true(holds(kept, peak) && holds(kept, dip));
        for (size_t i = 0; i < json_array_size(kept); i++) {
            const Statistics *row = &rows[(size_t)cell(kept, i, GENERATION)];
            assert_true(cell(kept, i, BEST) == row->best && cell(kept, i, MEAN) == row->mean);
            assert_true(!i || cell(kept, i - 1, GENERATION) < cell(kept, i, GENERATION));
        }
    }
}

static void a_long_history_keeps_every_first_passing(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    forage_rng rng = {4};
    AUTO_FREE Statistics *rows = noise(COUNT, &rng);
    for (size_t i = 0; i < COUNT; i++) rows[i].best += 1e-4 * (double)i;
    json_auto_t *kept = thinned(rows, COUNT);
    double record = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (rows[i].best > record) assert_true(holds(kept, i));
        record = fmax(record, rows[i].best);
    }
}

static void missing_generations_break_the_line(void **state) {
    (void)state;
    enum { COUNT = 100000, GAP = 50001, AFTER = 50010 };
    forage_rng rng = {3};
    AUTO_FREE Statistics *rows = noise(COUNT, &rng);
    History *history = history_new(COUNT - 1, 0);
    history_add(history, rows, GAP);
    history_add(history, rows + AFTER, COUNT - AFTER);
    json_auto_t *kept = history_finish(history);
    size_t breaks = 0;
    for (size_t i = 0; i < json_array_size(kept); i++) {
        if (!isnan(cell(kept, i, BEST))) continue;
        breaks++;
        assert_true(cell(kept, i - 1, GENERATION) == GAP - 1);
        assert_true(cell(kept, i + 1, GENERATION) == AFTER);
    }
    assert_int_equal(breaks, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_history_is_whole),
        cmocka_unit_test(any_history_keeps_its_ends_and_peaks_in_few_real_rows),
        cmocka_unit_test(a_long_history_keeps_every_first_passing),
        cmocka_unit_test(missing_generations_break_the_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
