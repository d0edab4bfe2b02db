/* Exact results of every operator. A stored run must continue to the same bits, so a digest here
 * may change only along with the version that the search reports for those settings. */
#include "trial.h"

#include "base/checksum.h"

#include <forage/toolkit.h>
#include <inttypes.h>

static const uint16_t alleles[20] = {0x7e, 0x20, 0x42, 0x7f, 0x06, 0x7e, 0x7e, 0x7e, 0x7e, 0x7e,
                                     0x7e, 0x7e, 0x7e, 0x7e, 0x7e, 0x7e, 0x7e, 0x7e, 0x7e, 0x03};
static const uint32_t mirrored[20] = {0,  1,  2,  3,  4, 18, 17, 16, 15, 14,
                                      13, 12, 11, 10, 9, 8,  7,  6,  5,  19};
static const forage_symmetry mirror = {mirrored, {0, 1, 2, 4, 3, 5, 6}};
static const char *const colours[] = {"red", "green", "blue", NULL};
static const forage_gene rows[] = {{"wall", -1000, 0, -10, 0},
                                   {"held", 0, 8, 1, 1, true},
                                   {"w", 0, 9, .count = 4},
                                   {"rate", 1e-3, 10, .log = true},
                                   {"n", -3, 12, .type = FORAGE_GENE_INTEGER},
                                   {"size", 1, 64, .log = true, .type = FORAGE_GENE_INTEGER},
                                   {"colour", .type = FORAGE_GENE_CHOICE, .choices = colours},
                                   {"order", .type = FORAGE_GENE_PERMUTATION, .count = 7}};

enum { DIGITS, REALS, MIXED, ORDER };
static const forage_genome shapes[] = {{COUNT_OF(alleles), 7, alleles, NULL, &mirror, 1},
                                       {6, .genes = rows},
                                       {17, .genes = rows},
                                       {7, .genes = rows + 7}};

static void judge(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    for (size_t i = 0; i < shape->length; i++)
        for (size_t aim = 0; aim < 4; aim++)
            values[aim] += gene_number(shape, genome, i) *
                           ((double)((i * (aim + 2) + (size_t)generation / 4) % 5) - 2);
}

#define ISLANDS "'island-size': 5, 'refound-every': 2, "
#define BLENDED "'crossover': 'blend', 'mutation-rate': 0.25, "

static const struct {
    int shape;
    uint32_t digest;
    const char *settings;
    size_t more_objectives, constraints;
} pins[] = {
    {DIGITS, 0x465ac7f1, "'selection': 'tournament'"},
    {DIGITS, 0x71a0b1cd, "'selection': 'roulette'"},
    {DIGITS, 0xd5a45bbd, "'selection': 'rank'"},
    {DIGITS, 0x934e4dce, "'selection': 'threshold', 'threshold-low': 20, 'threshold-high': 60"},
    {DIGITS, 0xea3ff1a1, "'crossover': 'one-point'"},
    {DIGITS, 0x2cda81cb, "'survival': 'plus'"},
    {DIGITS, 0x0d44a8ab, "'survival': 'plus', 'parent-fitness': 'keep'"},
    {DIGITS, 0x6d8ff43b, ISLANDS "'merge-at': 7"},
    {REALS, 0xa40d80ff, BLENDED "'mutation': 'nudge'"},
    {REALS, 0x3e6e813e, BLENDED "'mutation': 'scale'"},
    {REALS, 0x23ca61fc, "'crossover': 'uniform', 'mutation': 'redraw'"},
    {DIGITS, 0x893ac5c2, "'crossover': 'two-point'"},
    {DIGITS, 0x24e007af, "'crossover': 'none'"},
    {DIGITS, 0xca7b6741, "'crossover-rate': 0.5"},
    {DIGITS, 0x465fde6e, "'elite': 3"},
    {DIGITS, 0xfb3ad54d, "'clones': 'mutate', 'crossover': 'none'"},
    {DIGITS, 0x83c14cea, "'survival': 'plus', 'parent-fitness': 'auto'"},
    {DIGITS, 0x134a21e0, ISLANDS "'survival': 'plus'"},
    {DIGITS, 0x1232d08c, ISLANDS "'merge-at': 5, 'split-every': 5"},
    {DIGITS, 0x0d82751f, "'selection': 'roulette'", 0, 1},
    {DIGITS, 0x40a2a9de, ISLANDS "'selection': 'rank'", 0, 1},
    {REALS, 0xb6a0db56, BLENDED "'mutation': 'gaussian'"},
    {MIXED, 0x587403e6, BLENDED "'mutation': 'nudge'"},
    {MIXED, 0x624c5754, "'crossover': 'line', 'mutation': 'gaussian'"},
    {MIXED, 0x2a57b2c0, "'crossover': 'uniform', 'mutation': 'redraw'"},
    {MIXED, 0x2d1e2d52, "'crossover': 'one-point', 'mutation': 'scale'"},
    {MIXED, 0x7166d0d5, "'search': 'ga', 'niche-size': 1, 'mutation-rate': 0"},
    {ORDER, 0x8fa4d47f, "'crossover': 'order', 'mutation': 'inversion'"},
    {MIXED, 0x087a9f12, "'crossover': 'sbx'", 1},
    {MIXED, 0xe2261a47, "'crossover': 'sbx'", 2, 1},
};

static void every_operator_gives_its_pinned_bits(void **state) {
    (void)state;
    int changed = 0;
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        AUTO_FREE char *settings = formatted("'population': 21, %s", pins[i].settings);
        Trial *trial = trial_open(shapes[pins[i].shape], 1 + pins[i].more_objectives,
                                  pins[i].constraints, judge, settings);
        uint32_t digest = 0;
        while (trial->generation < 10) {
            trial_run(trial, 1);
            const Population *members = &trial->population;
            digest = 31 * digest + (uint32_t)adler_and_crc(members->genomes,
                                                           members->size * members->genome_bytes);
        }
        trial_close(trial);
        if (digest == pins[i].digest) continue;
        print_error("pin %zu now gives 0x%08" PRIx32 ": %s\n", i, digest, pins[i].settings);
        changed++;
    }
    assert_int_equal(changed, 0);
}

static void only_plus_survival_with_refounding_is_version_2(void **state) {
    (void)state;
    static const char *const settings[] = {
        ISLANDS "'survival': 'plus'", ISLANDS "'survival': 'plus', 'merge-at': 2",
        ISLANDS "'survival': 'plus', 'population': 9", ISLANDS "'survival': 'generational'",
        "'island-size': 5, 'survival': 'plus'"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Trial *trial = trial_open(shapes[DIGITS], 1, 0, judge, settings[i]);
        assert_int_equal(trial->plan.version, i ? 1 : 2);
        trial_close(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_gives_its_pinned_bits),
        cmocka_unit_test(only_plus_survival_with_refounding_is_version_2)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
