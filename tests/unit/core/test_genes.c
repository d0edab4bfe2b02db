#include "support.h"

#include "genome/genome.h"
#include "genome/operators.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const char *const materials[] = {"steel", "cast iron", "n", "a,b # c", NULL};
static const char *const layers[] = {"16", "[64,64]", "\"32\"", "", "caf\u00e9", "null", NULL};
static const forage_gene rows[] = {
    {"rate", 1e-6, 1, .log = true},
    {"n", -2, 5, .type = FORAGE_GENE_INTEGER},
    {"the metal", .type = FORAGE_GENE_CHOICE, .choices = materials},
    {"w", -1, 1, 0.25, 0.5, .count = 2},
    {"tour", .type = FORAGE_GENE_PERMUTATION, .count = 4},
    {"net", .type = FORAGE_GENE_CHOICE, .choices = layers},
    {"size", 1, 1000, 7, .held = true, .log = true, .type = FORAGE_GENE_INTEGER}};
enum { LENGTH = 11, TOUR = 5, CITIES = 4 };
static const forage_genome declared = {LENGTH, .genes = rows};
static forage_genome mixed;

static void arrays_open_into_a_row_a_gene(void **state) {
    (void)state;
    assert_string_equal(mixed.genes[4].name, "w[1]");
    assert_string_equal(mixed.genes[9].name, "net");
    assert_near(mixed.genes[TOUR].max, CITIES - 1, 0);
    assert_near(mixed.genes[2].start_max, 3, 0);
    assert_int_equal(free_gene_count(&mixed), LENGTH - 1);
}

static void bad_rows_name_the_gene_and_the_cause(void **state) {
    (void)state;
    static const char *const twice[] = {"x", "x", NULL};
    static const struct {
        forage_gene row;
        const char *cause;
    } cases[] = {{{"g", 1, 0}, "'g' needs a min that is at most"},
                 {{"g", 0, NAN}, "at most its max"},
                 {{"g", 0, 1, .log = true}, "min above 0"},
                 {{"g", 0, 1, 0.5, 2}, "a start within"},
                 {{"g", 0, 1.5, .type = FORAGE_GENE_INTEGER}, "whole numbers"},
                 {{"g", .type = FORAGE_GENE_CHOICE}, "choices"},
                 {{"g", .type = FORAGE_GENE_CHOICE, .choices = twice}, "choices that differ"},
                 {{"g", .type = FORAGE_GENE_PERMUTATION}, "a count"},
                 {{"g", 0, 1, .count = 2}, "beyond the genome's length of 1"},
                 {{"g", 0, 1, .type = (forage_gene_type)9}, "a known type"},
                 {{NULL, 0, 1}, "gene 0 needs a name"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        forage_genome shape;
        forage_error error;
        assert_false(shape_open(&(forage_genome){1, .genes = &cases[i].row}, &shape, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

static void expect_read(const forage_genome *shape, const char *text, const double *expected) {
    double genome[LENGTH];
    forage_error error;
    if (!forage_genome_parse(shape, text, genome, &error)) fail_msg("%s: %s", text, error.message);
    assert_memory_equal(genome, expected, sizeof genome);
}

static void text_keeps_types_and_reads_as_people_paste_it(void **state) {
    (void)state;
    const double genome[LENGTH] = {0.5, -2, 1, 0.25, 1, 3, 0, 2, 1, 0, 7};
    AUTO_FREE char *text = genome_format(&mixed, genome);
    assert_string_equal(text, "0.5,-2,\"cast iron\",0.25,1,3,0,2,1,16,7");
    json_auto_t *values = genome_json(&mixed, genome);
    AUTO_FREE char *json = json_dumps(values, JSON_COMPACT);
    assert_string_equal(json, "{\"rate\":0.5,\"n\":-2,\"the metal\":\"cast iron\",\"w\":[0.25,1.0],"
                              "\"tour\":[3,0,2,1],\"net\":16,\"size\":7}");
    static const char *const forms[] = {
        "0.5 -2.0 cast iron [0.25 1] [3 0 2 1] 16.0 7", "0,5;-2;cast iron;0,25;1;3;0;2;1;16;7",
        ("Best of May\nsize=7 tour=3,0,2,1 w[1]=1 w[0]=.25 net=16 n=-2 rate=.5\n"
         "\"the metal\": cast iron # as built")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) expect_read(&declared, forms[i], genome);
}

static void bad_values_name_the_gene_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1,0.5,steel,0,0,0,1,2,3,16,7", "'n' is 0.5, but must be a whole"},
        {"1,0,wood,0,0,0,1,2,3,16,7", "is 'wood', but must be one of steel, cast iron"},
        {"1,0,steel,0,0,0,1,1,3,16,7", "'tour' holds 1 twice"},
        {"1,0,steel,0,0,0,1,2,4,16,7", "'tour[3]' is 4"},
        {"steel,0,steel,0,0,0,1,2,3,16,7", "'rate' needs a number"},
        {"1,0,steel", "has 3 values, but 11"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double genome[LENGTH];
        forage_error error;
        assert_false(forage_genome_parse(&mixed, cases[i][0], genome, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* Reading checks bounds, whole numbers and permutations, so this tests the operators too. */
static void whatever_is_bred_reads_back_from_text_and_json(void **state) {
    (void)state;
    json_auto_t *description = shape_describe(&mixed);
    forage_genome described;
    forage_error error;
    assert_true(shape_from_description(description, &described, &error));
    json_auto_t *again = shape_describe(&described);
    assert_true(json_equal(description, again));
    forage_rng rng = {1};
    for (int trial = 0; trial < 600; trial++) {
        double first[LENGTH], second[LENGTH], child[LENGTH];
        genome_draw(&mixed, &rng, first);
        genome_draw(&mixed, &rng, second);
        Crossover crossover = {(CrossoverKind)forage_rng_below(&rng, CROSSOVER_KINDS), 0.5, 2};
        genome_cross(&crossover, &mixed, first, second, &rng, child);
        Mutation mutation = {(MutationKind)forage_rng_below(&rng, MUTATION_KINDS), 0.3, 1};
        Mutator mutator = mutator_new(&mutation, &mixed);
        genome_mutate(&mutator, &rng, child);
        mutator_free(&mutator);
        assert_near(child[LENGTH - 1], 7, 0);
        AUTO_FREE char *text = genome_format(&described, child);
        expect_read(&mixed, text, child);
        json_auto_t *values = genome_json(&described, child);
        AUTO_FREE char *json = json_dumps(values, JSON_INDENT(2));
        expect_read(&mixed, json, child);
    }
    shape_close(&described);
}

static void digits_and_bare_names_have_descriptions(void **state) {
    (void)state;
    forage_genome digits, back;
    forage_error error;
    assert_true(shape_open(&(forage_genome){3, 7}, &digits, &error));
    json_auto_t *description = shape_describe(&digits), *names = json_pack("[ss]", "a", "b");
    assert_true(shape_from_description(description, &back, &error));
    assert_true(back.length == 3 && back.digits == 7);
    shape_close(&back);
    shape_close(&digits);
    assert_true(shape_from_description(names, &back, &error));
    double genome[2];
    assert_true(forage_genome_parse(&back, "b=1e300 a=-2", genome, &error));
    assert_near(genome[0], -2, 0);
    shape_close(&back);
}

static void first_genomes_are_uniform_on_each_scale(void **state) {
    (void)state;
    enum { TRIALS = 9600 };
    double decades[6] = {0}, integers[8] = {0}, places[CITIES][CITIES] = {0};
    forage_rng rng = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        double genome[LENGTH];
        genome_draw(&mixed, &rng, genome);
        decades[(int)-log10(genome[0])]++;
        integers[(int)genome[1] + 2]++;
        for (int i = 0; i < CITIES; i++) places[i][(int)genome[TOUR + i]]++;
        assert_true(genome[3] >= 0.25 && genome[3] <= 0.5);
    }
    for (int i = 0; i < 6; i++) assert_near(decades[i] / TRIALS, 1.0 / 6, 0.02);
    for (int i = 0; i < 8; i++) assert_near(integers[i] / TRIALS, 1.0 / 8, 0.02);
    for (int i = 0; i < CITIES * CITIES; i++)
        assert_near(places[i / CITIES][i % CITIES] / TRIALS, 1.0 / CITIES, 0.02);
}

int main(void) {
    forage_error error;
    if (!shape_open(&declared, &mixed, &error)) fatal(error.message);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_open_into_a_row_a_gene),
        cmocka_unit_test(bad_rows_name_the_gene_and_the_cause),
        cmocka_unit_test(text_keeps_types_and_reads_as_people_paste_it),
        cmocka_unit_test(bad_values_name_the_gene_and_the_cause),
        cmocka_unit_test(whatever_is_bred_reads_back_from_text_and_json),
        cmocka_unit_test(digits_and_bare_names_have_descriptions),
        cmocka_unit_test(first_genomes_are_uniform_on_each_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
