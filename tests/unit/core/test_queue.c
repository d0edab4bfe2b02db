/* The queue, on real threads, with a simulator that misbehaves on request. */
#include "support.h"

#include "base/random.h"
#include "base/stop.h"
#include "evaluate/evaluator.h"
#include "evaluate/queue/health.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { GENOMES = 400, THREADS = 6 };

/* The simulator's faults, and what it has been asked. */
static struct {
    double bad_below; /* genomes that always fail */
    int flaky_one_in, bad_slot, leaks_after, retries;
    int outage_from, outage_to; /* in calls */
    atomic_int calls, calls_on_bad_slot;
    int rows, blamed_rows, timeouts;
    double timeout, slow_above; /* those genomes run out of time */
} simulator;

typedef struct {
    int number, played; /* by its present process */
} TestSlot;

static bool count_slots(const forage_world *world, int threads, int *slots, forage_error *error) {
    (void)world, (void)error;
    *slots = threads;
    return true;
}

static void *open_slot(const forage_world *world, int number) {
    (void)world;
    TestSlot *slot = allocate(1, sizeof *slot);
    slot->number = number;
    return slot;
}

static const char *fault_of(TestSlot *slot, double gene) {
    int call = atomic_fetch_add(&simulator.calls, 1);
    forage_rng rng = {(uint64_t)call};
    if (slot->number + 1 == simulator.bad_slot) atomic_fetch_add(&simulator.calls_on_bad_slot, 1);
    bool fails = slot->number + 1 == simulator.bad_slot || gene < simulator.bad_below ||
                 (call >= simulator.outage_from && call < simulator.outage_to) ||
                 (simulator.leaks_after && ++slot->played > simulator.leaks_after);
    if (fails) return "it exited with status 1"; /* so no reason gives the cause away */
    return simulator.flaky_one_in && !forage_rng_below(&rng, (uint32_t)simulator.flaky_one_in)
               ? "it crashed"
               : "";
}

static double score_of(const Call *call) { return *(const double *)call->genome + call_seed(call); }

static void play(void *self, const Bundle *bundle) {
    TestSlot *slot = self;
    if (bundle->fresh) slot->played = 0;
    for (const Call *call = bundle->calls; call < bundle->calls + bundle->count; call++) {
        double score = score_of(call);
        const char *fault = fault_of(slot, *(const double *)call->genome);
        Result result = {*fault ? CALL_FAILED : CALL_OK, .seconds = 1e-3, .reason = fault,
                         .errors = "", .kept = ""};
        if (*(const double *)call->genome > simulator.slow_above)
            result = (Result){CALL_TIMEOUT, .seconds = simulator.timeout,
                              .reason = fault = "it took too long", .errors = "", .kept = ""};
        if (!*fault) result.outputs = (Outputs){1, &score, "score", sizeof "score"};
        bundle->report(bundle->context, &result);
        if (*fault) return;
    }
}

static const char *score_name(const forage_world *world) { return (void)world, "score"; }
static int retries(const forage_world *world) { return (void)world, simulator.retries; }
static double timeout(const forage_world *world) { return (void)world, simulator.timeout; }

static const Slots slots = {count_slots, open_slot,         play, free, score_name,
                            retries,     .timeout = timeout};
static const forage_gene gene = {.name = "x", .min = 0, .max = 1};
static const forage_game game = {.name = "test", .slots = &slots};
static const forage_world world = {.genome = {1, .genes = &gene}, .costly = true};

static void count_row(void *context, const Evaluation *row, bool is_champions) {
    (void)context, (void)is_champions;
    simulator.rows++;
    simulator.timeouts += row->result.status == CALL_TIMEOUT;
    simulator.blamed_rows += row->is_blamed;
}

static int reset(void **state) {
    (void)state;
    simulator = (__typeof__(simulator)){.retries = 3, .slow_above = INFINITY};
    return 0;
}

static Evaluator *open_evaluator(int threads) {
    Evaluator *evaluator = evaluator_open(team_alone(), &game, &world, threads);
    queue_bookkeeping(evaluator_queue(evaluator))->observe = count_row;
    return evaluator;
}

/* Genome i has the gene i / GENOMES. Exactly those below `bad_below` must be invalid. */
static void assert_right_results(Evaluator *evaluator) {
    double genomes[GENOMES];
    for (size_t i = 0; i < GENOMES; i++) genomes[i] = (double)i / GENOMES;
    Request request = {{genomes, GENOMES, .stream = {1, 2}, .game_count = 1}};
    const double *rows = evaluate(evaluator, &request);
    assert_non_null(rows);
    for (size_t i = 0; i < GENOMES; i++, rows += evaluator_tally_width(evaluator)) {
        if (genomes[i] < simulator.bad_below) assert_true(isnan(rows[TALLY_SUM]));
        else assert_true(rows[TALLY_SUM] == score_of(&(Call){&genomes[i], request.batch.stream}));
    }
}

static void assert_right_on(int threads) {
    Evaluator *evaluator = open_evaluator(threads);
    assert_right_results(evaluator);
    evaluator_close(evaluator);
}

static void no_call_is_played_twice_and_each_has_a_row(void **state) {
    (void)state;
    Evaluator *evaluator = open_evaluator(THREADS);
    assert_right_results(evaluator);
    assert_right_results(evaluator);
    const double twins[] = {0.0001, 0.0001, 0.0001};
    assert_non_null(evaluate(evaluator, &(Request){{twins, 3, .game_count = 2}}));
    assert_int_equal(simulator.calls, GENOMES + 2);
    assert_int_equal(simulator.rows, GENOMES + 2);
    evaluator_close(evaluator);
}

static void a_simulator_that_fails_nearly_everywhere_is_not_taken_for_broken(void **state) {
    for (int threads = 1; threads <= THREADS; threads += THREADS - 1) {
        reset(state);
        simulator.bad_below = 0.95;
        assert_right_on(threads);
        assert_int_equal(simulator.blamed_rows, GENOMES * 95 / 100);
        assert_in_range(simulator.calls, 2 * simulator.blamed_rows, 4 * GENOMES + 200);
    }
}

static void an_outage_blames_no_genome_wherever_it_falls(void **state) {
    forage_rng rng = {7};
    for (int trial = 0; trial < 12; trial++) {
        reset(state);
        simulator.bad_below = trial % 2 ? 0.1 : 0;
        simulator.retries = 1 + trial % 3;
        simulator.outage_from = (int)forage_rng_below(&rng, GENOMES);
        simulator.outage_to = simulator.outage_from + 1 + (int)forage_rng_below(&rng, 7);
        assert_right_on(1 + trial % THREADS);
    }
}

static void a_process_that_wears_out_blames_no_genome(void **state) {
    (void)state;
    simulator.leaks_after = 23;
    simulator.bad_below = 0.1;
    assert_right_on(THREADS);
}

static void a_passing_crash_blames_no_genome(void **state) {
    (void)state;
    simulator.flaky_one_in = 20;
    simulator.retries = 8;
    assert_right_on(THREADS);
}

static void a_bad_slot_goes_out_of_use_and_blames_no_genome(void **state) {
    (void)state;
    simulator.bad_slot = 1;
    simulator.bad_below = 0.05;
    Evaluator *evaluator = open_evaluator(3);
    assert_right_results(evaluator);
    assert_true(atomic_exchange(&simulator.calls_on_bad_slot, 0) > 0);
    queue_forget(evaluator_queue(evaluator));
    assert_right_results(evaluator);
    assert_in_range(simulator.calls_on_bad_slot, 0, 20);
    evaluator_close(evaluator);
}

static void a_simulator_that_never_works_ends_with_its_reason(void **state) {
    (void)state;
    simulator.bad_below = 2;
    Evaluator *evaluator = open_evaluator(THREADS);
    forage_error error;
    assert_null(evaluate(evaluator, &(Request){{(const double[]){0.5}, 1, .game_count = 4}}));
    assert_false(evaluator_check(evaluator, &error));
    assert_string_equal(error.message,
                        "the simulator fails for every genome tried: it exited with status 1");
    assert_int_equal(simulator.blamed_rows, 0);
    evaluator_close(evaluator);
}

static void many_slots_try_several_genomes_each_before_they_give_up(void **state) {
    (void)state;
    Health health = health_new(16, 3, 0);
    for (int i = 0; i < 64; i++) {
        assert_false(health_is_hopeless(&health, 3600));
        health_note_failure(&health, i % 16, 0, CALL_FAILED);
    }
    assert_true(health_is_hopeless(&health, 60));
    health_free(&health);
}

static void a_recorded_game_that_a_new_timeout_would_end_is_no_sign_of_an_outage(void **state) {
    (void)state;
    simulator.timeout = simulator.slow_above = 1;
    simulator.bad_below = 0.1;
    Evaluator *evaluator = open_evaluator(1);
    Evaluation slow = {
        .call = {&(double){2}},
        .result = {CALL_OK, .seconds = 5, .outputs = {1, &(double){0}, "score", sizeof "score"}}};
    assert_non_null(queue_recall(evaluator_queue(evaluator), &slow));
    assert_right_results(evaluator);
    evaluator_close(evaluator);
}

static void a_timeout_of_an_earlier_turn_is_the_first_of_its_two_tries(void **state) {
    (void)state;
    simulator.timeout = simulator.slow_above = 1;
    Evaluator *evaluator = open_evaluator(2);
    const double hanging = 2;
    Evaluation sound = {.call = {&(double){0}},
                        .result = {CALL_OK, .seconds = 1e-3,
                                   .outputs = {1, &(double){0}, "score", sizeof "score"}}};
    assert_non_null(queue_recall(evaluator_queue(evaluator), &sound));
    assert_null(
        queue_recall(evaluator_queue(evaluator),
                     &(Evaluation){.call = {&hanging}, .result = {CALL_TIMEOUT, .seconds = 1}}));
    const double *row = evaluate(evaluator, &(Request){{&hanging, 1, .game_count = 1}});
    assert_true(row && isnan(row[TALLY_SUM]));
    assert_int_equal(simulator.timeouts, 1);
    assert_int_equal(simulator.blamed_rows, 1);
    evaluator_close(evaluator);
}

/* These slots never look whether they have been cancelled. */
static void a_cancelled_line_answers_what_finished_and_spoils_no_other(void **state) {
    (void)state;
    Evaluator *evaluator = open_evaluator(THREADS);
    Queue *queue = evaluator_queue(evaluator);
    for (size_t i = 0; i < GENOMES; i++)
        queue_submit(queue, &(Job){LINE_SEARCH, i, {&(double){(double)i / GENOMES}, {1, 2}}});
    queue_dispatch(queue);
    queue_cancel(queue, LINE_SEARCH);
    assert_true(queue_awaits_cancelled(queue));
    while (simulator.rows < THREADS) assert_true(queue_wait(queue));
    assert_right_results(evaluator);
    int answers = 0;
    while (queue_take(queue, LINE_SEARCH, &(Answer){0})) answers++;
    assert_int_equal(answers, THREADS);
    evaluator_close(evaluator);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup(name, reset)
    const struct CMUnitTest tests[] = {
        TEST(no_call_is_played_twice_and_each_has_a_row),
        TEST(a_simulator_that_fails_nearly_everywhere_is_not_taken_for_broken),
        TEST(an_outage_blames_no_genome_wherever_it_falls),
        TEST(a_process_that_wears_out_blames_no_genome),
        TEST(a_passing_crash_blames_no_genome),
        TEST(a_bad_slot_goes_out_of_use_and_blames_no_genome),
        TEST(a_simulator_that_never_works_ends_with_its_reason),
        TEST(many_slots_try_several_genomes_each_before_they_give_up),
        TEST(a_recorded_game_that_a_new_timeout_would_end_is_no_sign_of_an_outage),
        TEST(a_timeout_of_an_earlier_turn_is_the_first_of_its_two_tries),
        TEST(a_cancelled_line_answers_what_finished_and_spoils_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
