#include "support.h"

#include "base/settings.h"
#include "base/text.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const forage_genome digits = {.length = 5, .digits = 7}, many = {.length = 22, .digits = 7};
static const forage_gene genes[] = {{"a", -10, 10}, {"b", 0, 1e4}, {"c", 0, 1}};
static const forage_genome reals = {.length = 3, .genes = genes};

static void digit_genomes_read_as_people_paste_them(void **state) {
    (void)state;
    static const char *const forms[] = {
        "01256",
        "0 1 2 5 6\r\n\r\n",
        "[0, 1, 2,\n 5, 6]",
        "\"01256\"",
        "'012'\n'56'",
        "0;1;2;5;6;",
        "```text\n01256\n```",
        "0\t1\t2\t5\t6",
        "# run 4, 483.0\n01256 # best",
        "0.0,1.0,2.0,5.0,6.0",
        "0E+00,1E+00,2E+00,5E+00,6E+00",
        "300 455.20 488.50 01256",
        "500,200,01256",
        "GENES: 01256\nRESULT: 488",
        "genome      01256",
        "best = array([0, 1, 2,\n 5, 6], dtype=uint8)",
        "genes: 012\n56\nscore: 4",
        "[np.int64(0), np.int64(1), np.int64(2), np.int64(5), np.int64(6)]",
        "8,3,455,0,1,2,5,6",
        "{\"generation\": 3, \"genes\": [0, 1, 2, 5, 6], \"mean\": 4.5}",
        "generation,fitness,genome\r\n3,4.5,\"01256\"\r\n",
        "11111\n01256\n22222\n# pick: 2",
        "[0. 1. 2. 5. 6.]",
        "0.0e+00 1.0e+00 2.0e+00 5.0e+00 6.0e+00",
        "\u201c012\u00a056\u201d",
        "My best genome, run 2\n01256",
        "gene_0,gene_1,gene_2,gene_3,gene_4\n0,1,2,5,6"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        uint8_t genome[5];
        forage_error error;
        if (!forage_genome_parse(&digits, forms[i], genome, &error))
            fail_msg("%s: %s", forms[i], error.message);
        assert_memory_equal(genome, ((uint8_t[]){0, 1, 2, 5, 6}), 5);
    }
}

static void real_genomes_read_as_people_paste_them(void **state) {
    (void)state;
    static const char *const forms[] = {
        "-1.5,1000,0.25",
        "[ -1.5, 1e3, .25 ]\r\n",
        "-1,5;1000;0,25",
        "-1,5\t1000\t0,25",
        "\"-1,5\",\"1000\",\"0,25\"",
        "\u22121.5\n1000.0\n0.25\n",
        "{\"c\": 0.25, \"B\": 1e3, \"a\": -1.5}",
        "a,b,c\n-1.5,1000,0.25",
        "c;A;b\n0,25;-1,5;1000",
        "a = -1.5\nc = 0.25\nb = 1000",
        "a=-1.5,b=1000,c=0.25",
        "weights = [-1.5, 1000, 0.25]",
        "gen 7 best 3.5 genes -1.5 1000 0.25",
        "7\t3.5\t-1.5,1000,0.25",
        "number,value,params_b,params_a,params_c,state\n0,0.5,1000,-1.5,0.25,COMPLETE",
        "loss,config/c,config/a,config/b,a\n3,0.25,-1.5,1000,7",
        "Trials of a\n\nc;b;a;note\n;;;\n0,25;1.000,0;\u22121,5;\"two\nlines\"\n",
        "# c b a\n0.25 1000 -1.5",
        "name,value\nb,1000\na,-1.5\nc,0.25",
        "mean,genome\n3,\"-1.5,1000,0.25\"",
        "{\"value\": 3, \"params\": {\"c\": 0.25, \"b\": \"1e3\", \"a\": -1.5}}",
        "0.25,7,-1.5,1000\n# gene types: [\"c\",{\"name\":\"d\",\"min\":7,\"max\":7},\"a\",\"b\"]",
        "{\"a\": -1.5, \"b\": 1000, \"c\": 0.25, \"generation\": 7}",
        "generation,c,a,b,mean\n7,0.25,-1.5,1000,3.5\n",
        "     a     b     c\n0 -1.5  1000  0.25\n",
        "{\"objectives\": [0, 0, 0], \"genome\": \"-1.5,1000,0.25\"}",
        "0,1,2\n-1.5,1000,0.25\n",
        ",0,1,2\n0,-1.5,1000,0.25\n",
        "[1] -1.5 1000\n[3] 0.25",
        "[I 12:00:01] Trial 4 gave 3.5 with {'b': 1000, 'a': -1.5, 'c': 0.25}. Best is trial 0.",
        "best: b=1000 a=-1.5 c=0.25",
        "Weights of 3 May\n-1.5,1000,0.25"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        double genome[3];
        forage_error error;
        if (!forage_genome_parse(&reals, forms[i], genome, &error))
            fail_msg("%s: %s", forms[i], error.message);
        assert_memory_equal(genome, ((double[]){-1.5, 1000, 0.25}), sizeof genome);
    }
}

static void bad_genomes_name_the_cause(void **state) {
    (void)state;
    static const struct {
        const forage_genome *shape;
        const char *text, *cause;
    } cases[] = {{&digits, "0125", "has 4 digits, but 5"},
                 {&digits, "012560", "has 6 digits"},
                 {&digits, "01257", "gene 5 is not a digit from 0 to 6"},
                 {&digits, "0 1 2.5 6", "gene 4"},
                 {&digits, "1.256E+3", "gene 2"},
                 {&digits, "", "has 0 digits"},
                 {&reals, "1,2", "has 2 numbers, but 3"},
                 {&reals, "1,nan,0", "'nan' is neither"},
                 {&reals, "1,0,005", "not '005'"},
                 {&reals, "1,-2,0", "'b' is -2"},
                 {&reals, "1,2,1.0000001", "is 1.0000001, but"},
                 {&reals, "1;1,000;0", "thousands"},
                 {&reals, "a,b,a\n1,2,0", "no column for the gene 'c'"},
                 {&reals, "a=1,b=2,a=0", "named twice"},
                 {&reals, "p,q,r\n1,2,0", "no column for the genes 'a', 'b', 'c'"},
                 {&reals, "p,q,r\n1.125,2.125,1.000", "no column for the genes"},
                 {&reals, "a=1,b=2,c=0\na=1,b=2,c=9", "line 2"},
                 {&reals, "1: {'a': 1, 'b': 2, 'c': 0}\n2: {'a': 1, 'b': 2}", "'c' is missing"},
                 {&reals, "[[1, 2, 0], [1, 2]]", "has 2 numbers"},
                 {&many,
                  "1: [0 1 2 3 4 5 6 0 1 2 3\n 4 5 6 0 1 2 3 4 5 6 0]\n"
                  "2: [0 1 2 3 4 5 6 0 1 2 3\n 4 5 6 0 1 2 3 4 5 6]",
                  "has 21 digits"},
                 {&many,
                  "[[0 1 2 3 4 5 6 0 1 2 3\n 4 5 6 0 1 2 3 4 5 6 0]\n"
                  " [0 1 2 3 4 5 6 0 1 2 3\n 4 5 6 0 1 2 3 4 5 6 9]]",
                  "not a digit"},
                 {&many, "1.5 0123456012345601234560\n2.5 0123456012345601234569", "line 2"},
                 {&reals, "a;b;c\n1;1,000;0", "thousands"},
                 {&reals, "a;b;c\n1;1.000;0,5", "thousands"},
                 {&reals, "1,2,0,4\n# gene types: [\"a\", \"b\", \"c\", \"d\"]", "the gene 'd'"},
                 {&reals, "fit,a,b\n1,2,0", "gene 'c'"},
                 {&reals, "1,2,0\n1,2\n", "line 2"},
                 {&reals, "1,2,0\n1,nan,0\n", "line 2"},
                 {&reals, "nan,1,2,0", "nan"},
                 {&reals, "{\"genome\": [1, 2], \"sigma\": [1, 1, 1]}", "has 2 numbers"},
                 {&reals, "[[1, 2, 0], [1, 2, 9]]", "'c' is 9"},
                 {&reals, "best [1, 2, 9] std [1, 1, 1]", "'c' is 9"},
                 {&reals, "a,b,c\n0.5,1,0,1", "4 cells"},
                 {&reals, "[1] 2 0", "has 2 numbers"},
                 {&reals, "1,2,0\n1,2,9\n", "'c' is 9"},
                 {&reals, "{\"a\": 1, \"b\": 2}", "'c'"},
                 {&reals, "a=1,b=2,d=0", "'d' is neither"},
                 {&reals, "1,2,0,0", "has 4 numbers"},
                 {&reals, "a,b,c\n1,2,0\n1,2\n", "line 3"},
                 {&reals, "1,2,0\n1,2,7\n", "line 2"},
                 {&digits, "best: 01256\n11111",
                  "holds 2 genomes, and one is needed; pick one as FILE:1 to FILE:2"},
                 {&digits, "[[0, 1, 2, 5, 6], [1, 1, 1, 1, 1]]", "holds 2"},
                 {&digits, "01256\n012566", "line 2"},
                 {&digits, "01256\n11111\n# pick: 3", "from 1 to 2"},
                 {&digits, "best: [u d l r p u d l r p]", "must be digits"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double genome[3];
        forage_error error;
        if (forage_genome_parse(cases[i].shape, cases[i].text, genome, &error))
            fail_msg("%s was accepted", cases[i].text);
        assert_int_equal(error.status, FORAGE_BAD_INPUT);
        assert_contains(error.message, cases[i].cause);
    }
}

static void names_that_differ_only_in_case_are_told_apart(void **state) {
    (void)state;
    static const forage_gene both[] = {{"T", 0, 9}, {"t", 0, 9}};
    static const char *const forms[] = {"t=1,T=3", "{\"t\": 1, \"T\": 3}", "n,t,T\n0,1,3\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        double genome[2];
        forage_error error;
        assert_true(
            forage_genome_parse(&(forage_genome){2, .genes = both}, forms[i], genome, &error));
        assert_memory_equal(genome, ((double[]){3, 1}), sizeof genome);
    }
}

static void real_genomes_survive_being_text(void **state) {
    (void)state;
    forage_rng rng = {3};
    forage_genome shape;
    forage_error error;
    assert_true(shape_open(&reals, &shape, &error));
    for (int trial = 0; trial < 1000; trial++) {
        double genome[3], read[3];
        for (int i = 0; i < 3; i++)
            genome[i] =
                forage_rng_uniform(&rng) / (double)(forage_rng_bits(&rng) >> trial % 64 | 1);
        AUTO_FREE char *text = genome_format(&shape, genome);
        assert_true(forage_genome_parse(&reals, text, read, &error));
        assert_memory_equal(genome, read, sizeof genome);
    }
    shape_close(&shape);
}

static const forage_setting count = {"count", FORAGE_INTEGER, .min = 2, .max = 1e6};
static const forage_setting rate = {"rate", FORAGE_REAL, .min = 0, .max = 1};
static const forage_setting time_limit = {"time", FORAGE_DURATION, .min = 0, .max = 1e9};
static const forage_setting disk = {"disk", FORAGE_BYTES, .min = 0, .max = 1e18};

static void settings_read_numbers_exactly_or_not_at_all(void **state) {
    (void)state;
    static const struct {
        const forage_setting *setting;
        const char *text;
        double value;
        const char *cause;
    } cases[] = {{&count, "1e3", 1000},
                 {&count, " 5.0 ", 5},
                 {&count, "5.5", 0, "whole number"},
                 {&count, "1", 0, "from 2 to 1000000"},
                 {&count, "1,000", 0, "comma"},
                 {&count, "0x10", 0, "whole number"},
                 {&count, "12abc", 0, "whole number"},
                 {&count, "1e999", 0, "whole number"},
                 {&count, "", 0, "whole number"},
                 {&rate, ".005", 0.005},
                 {&rate, "0,005", 0, "point"},
                 {&rate, "005", 0, "point"},
                 {&rate, "nan", 0, "a number"},
                 {&time_limit, "1.5", 1.5},
                 {&time_limit, "48:01:09", 172869},
                 {&time_limit, "1:30", 0, "H:MM:SS"},
                 {&time_limit, "1:60:00", 0, "H:MM:SS"},
                 {&time_limit, "1:00:0:", 0, "H:MM:SS"},
                 {&disk, "1.5G", 1.5e9},
                 {&disk, "20 mb", 2e7},
                 {&disk, "20x", 0, "size"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        forage_error error;
        json_auto_t *given = json_string(cases[i].text);
        json_auto_t *value = setting_check(cases[i].setting, given, &error);
        if (!value == !cases[i].cause) fail_msg("'%s' was misjudged", cases[i].text);
        if (value) assert_near(json_number_value(value), cases[i].value, 0);
        else assert_contains(error.message, cases[i].cause);
    }
}

static void slips_get_a_suggestion(void **state) {
    (void)state;
    static const char *const names[] = {"population", "games", "game", "mutation-rate"};
    static const char *const cases[][2] = {{"popluation", "population"},
                                           {"pop", "population"},
                                           {"gamess", "games"},
                                           {"mutationrate", "mutation-rate"},
                                           {"zebra", "none"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Suggestion suggestion = {.typed = cases[i][0]};
        for (size_t j = 0; j < COUNT_OF(names); j++) suggestion_consider(&suggestion, names[j]);
        assert_string_equal(suggestion.best ? suggestion.best : "none", cases[i][1]);
    }
}

static void numbers_of_any_size_keep_their_digits(void **state) {
    (void)state;
    static const struct {
        double mean, error;
        const char *text;
    } cases[] = {{491.0312, 0.114, "491.03 +- 0.11"},
                 {0.0712, NAN, "0.0712"},
                 {4e-18, 0, "4e-18"},
                 {-4.1234e-18, 2e-21, "-4.123e-18 +- 2e-21"},
                 {1.23456, 0.0003, "1.2346 +- 0.0003"},
                 {6.02e23, 3e21, "6.02e+23 +- 3e+21"},
                 {0, NAN, "0.00"},
                 {1e-9, 0.25, "0.000 +- 0.250"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *text = estimate_text(cases[i].mean, cases[i].error);
        assert_string_equal(text, cases[i].text);
    }
}

static void shell_words_stay_one_word(void **state) {
    (void)state;
    AUTO_FREE char *plain = shell_word("runs/a-1.5");
    AUTO_FREE char *odd = shell_word("it's $(here)");
    assert_string_equal(plain, "runs/a-1.5");
    assert_string_equal(odd, "'it'\\''s $(here)'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digit_genomes_read_as_people_paste_them),
        cmocka_unit_test(real_genomes_read_as_people_paste_them),
        cmocka_unit_test(bad_genomes_name_the_cause),
        cmocka_unit_test(names_that_differ_only_in_case_are_told_apart),
        cmocka_unit_test(real_genomes_survive_being_text),
        cmocka_unit_test(settings_read_numbers_exactly_or_not_at_all),
        cmocka_unit_test(slips_get_a_suggestion),
        cmocka_unit_test(numbers_of_any_size_keep_their_digits),
        cmocka_unit_test(shell_words_stay_one_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
