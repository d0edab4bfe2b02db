#include "simulator/play.h"

#include "simulator/runner.h"
#include "simulator/values.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { FEWEST_TRIALS = 5, MOST_TRIALS = 24, SUSPECT_STREAK = 8, TIME_PER_CHECK = 10 };
enum { FREE_REPORTS = 20, LONGEST_GENES_SHOWN = 1500 };
static const double TRIAL_SECONDS = 10, REPORT_SECONDS = 10, LEAVING_SECONDS = 2;

/* Lets the first reports through, and then one in a while. */
typedef struct {
    size_t given, held_back;
    double next;
} Throttle;

typedef struct Health {
    _Atomic(Game *) proof; /* a game that it has played */
    atomic_int streak;     /* games lost since the last that was played */
    atomic_int under_way;  /* games that were begun before there was a proof */
    pthread_mutex_t checking;
    double next_check;
    pthread_mutex_t mutex; /* for the rest */
    Throttle retries, losses;
    Runner **leaving;
    size_t leaving_count;
} Health;

Health *health_new(void) {
    Health *health = allocate(1, sizeof *health);
    pthread_mutex_init(&health->checking, NULL);
    pthread_mutex_init(&health->mutex, NULL);
    return health;
}

void health_free(Health *health) {
    double deadline = runner_clock() + LEAVING_SECONDS;
    for (size_t i = 0; i < health->leaving_count; i++) runner_free(health->leaving[i], deadline);
    if (health->losses.held_back)
        notice("%zu more games failed for good, and were not logged", health->losses.held_back);
    pthread_mutex_destroy(&health->checking);
    pthread_mutex_destroy(&health->mutex);
    free(health->leaving);
    free(health->proof);
    free(health);
}

void *open_runner(const forage_world *world) {
    Runner *runner = allocate(1, sizeof *runner);
    runner->simulator = world->data;
    return runner;
}

/* The workers then leave side by side, and not one after another. */
void close_runner(void *workspace) {
    Runner *runner = workspace;
    Health *health = runner->simulator->health;
    child_end_input(&runner->child);
    pthread_mutex_lock(&health->mutex);
    health->leaving = reallocate(health->leaving, health->leaving_count + 1, sizeof(Runner *));
    health->leaving[health->leaving_count++] = runner;
    pthread_mutex_unlock(&health->mutex);
}

static Attempt attempt_game(Runner *runner, const Game *games, size_t count) {
    Attempt attempt = runner_attempt(runner, games, count);
    return attempt == TIMED_OUT ? FAILED : attempt;
}

static bool may_report(Health *health, Throttle *throttle) {
    pthread_mutex_lock(&health->mutex);
    bool may = throttle->given < FREE_REPORTS || runner_clock() >= throttle->next;
    if (may) throttle->next = runner_clock() + REPORT_SECONDS;
    throttle->given += may;
    throttle->held_back += !may;
    pthread_mutex_unlock(&health->mutex);
    return may;
}

/* The game and the end of the simulator's stderr, indented, with nothing that steers a terminal. */
static char *failure_details(const Runner *runner, const Game *game) {
    AUTO_BYTES text = {0};
    bytes_add_text(&text, "");
    if (game) {
        AUTO_BYTES genes = {0};
        add_genes_as_json(&genes, &runner->simulator->genes, game->genome);
        AUTO_FREE char *line =
            formatted("    seed %u, genes %.*s%s\n", game->seed, LONGEST_GENES_SHOWN, genes.data,
                      genes.size > LONGEST_GENES_SHOWN ? "..." : "");
        bytes_add_text(&text, line);
    }
    const Bytes *errors = &runner->child.last_errors;
    for (size_t i = 0; i < errors->size; i++) {
        unsigned char c = (unsigned char)errors->data[i];
        if (!i || errors->data[i - 1] == '\n') bytes_add_text(&text, "    | ");
        bytes_add(&text, c >= ' ' || c == '\n' || c == '\t' ? (const char *)&c : " ", 1);
        if (i + 1 == errors->size && c != '\n') bytes_add_text(&text, "\n");
    }
    return formatted("%s", text.data);
}

static void give_up(Runner *runner, const char *verdict, forage_error error, const char *details) {
    forage_batch_explain(runner->batch, details);
    AUTO_FREE char *context = formatted("%.200s%s", runner->simulator->text, verdict);
    error_add_context(&error, context);
    forage_batch_fail(runner->batch, &error);
}

static void note_success(const Simulator *simulator, const Game *game) {
    Health *health = simulator->health;
    if (atomic_load(&health->streak)) atomic_store(&health->streak, 0);
    if (atomic_load(&health->proof)) return;
    size_t bytes = simulator->genes.length * sizeof(double);
    Game *copy = allocate(1, sizeof *copy + bytes), *none = NULL;
    *copy = (Game){memcpy(copy + 1, game->genome, bytes), game->seed};
    if (!atomic_compare_exchange_strong(&health->proof, &none, copy)) free(copy);
}

/* The middle of the starting ranges, and then points spread over them; the same in every run. */
static void draw_trial(const Genes *genes, uint64_t trial, double *genome) {
    forage_rng rng = forage_rng_open((forage_stream){0}, trial);
    for (const forage_gene *gene = genes->rows; gene < genes->rows + genes->count; gene++) {
        size_t width = gene_width(gene);
        double low = gene->start_min, high = gene->choices ? gene->max : gene->start_max;
        for (size_t i = 0; i < width; i++) {
            double part = trial ? forage_rng_uniform(&rng) : 0.5;
            double value = gene->log ? low * pow(high / low, part) : low + (high - low) * part;
            genome[i] = clamp(gene->type == FORAGE_GENE_REAL ? value : round(value), low, high);
            if (gene->type != FORAGE_GENE_PERMUTATION) continue;
            size_t other = (size_t)(part * (double)(i + 1));
            genome[i] = genome[other];
            genome[other] = (double)i;
        }
        genome += width;
    }
}

/* A crash is quick and a game is slow, so another thread may be about to finish the first. */
static Attempt await_proof(const Runner *runner) {
    Health *health = runner->simulator->health;
    while (atomic_load(&health->under_way) && !atomic_load(&health->proof)) {
        if (forage_batch_stopped(runner->batch)) return STOPPED;
        usleep(1000);
    }
    return atomic_load(&health->proof) ? PLAYED : FAILED;
}

/* Whether it can play anything: a game that it once played, or else one of some trial genomes. */
static Attempt try_simulator(Runner *runner) {
    const Simulator *simulator = runner->simulator;
    Health *health = simulator->health;
    AUTO_FREE double *genome = allocate(simulator->genes.length, sizeof *genome);
    const Game *proof = atomic_load(&health->proof);
    double start = runner_clock();
    Attempt attempt = FAILED;
    for (uint32_t trial = 0; attempt == FAILED && trial < MOST_TRIALS; trial++) {
        if (!proof && atomic_load(&health->proof)) return PLAYED;
        if (trial >= FEWEST_TRIALS && runner_clock() > start + TRIAL_SECONDS) break;
        if (proof && trial == 1) child_close(&runner->child);
        if (!proof) draw_trial(&simulator->genes, trial, genome);
        Game game = proof ? *proof : (Game){genome, trial + 1};
        attempt = attempt_game(runner, &game, 1);
        if (attempt == PLAYED) note_success(simulator, &game);
    }
    health->next_check = runner_clock() + TIME_PER_CHECK * (runner_clock() - start);
    return attempt == FAILED && !proof ? await_proof(runner) : attempt;
}

/* A game has failed every time. Is its genome to blame, or is the simulator broken, or has it lost
 * its licence server or its disk? One thread finds out, in at most a tenth of the time; the others
 * that have lost a game wait for that. True if the genome is to blame. */
static bool blame_genome(Runner *runner, const Game *game) {
    Health *health = runner->simulator->health;
    forage_error error = runner->error;
    AUTO_FREE char *details = failure_details(runner, game);
    while (pthread_mutex_trylock(&health->checking)) {
        if (forage_batch_stopped(runner->batch)) return false;
        usleep(1000);
    }
    bool worked = atomic_load(&health->proof);
    bool due = !worked || runner_clock() >= health->next_check ||
               atomic_fetch_add(&health->streak, 1) >= SUSPECT_STREAK;
    Attempt attempt = forage_batch_stopped(runner->batch) ? STOPPED
                      : due                               ? try_simulator(runner)
                                                          : PLAYED;
    if (attempt == UNFIT) give_up(runner, "", runner->error, "");
    else if (attempt != PLAYED && attempt != STOPPED)
        give_up(runner, worked ? " has stopped working" : " fails for every genome tried", error,
                details);
    pthread_mutex_unlock(&health->checking);
    if (attempt == PLAYED && may_report(health, &health->losses))
        fprintf(stderr, "forage: a game failed for good, so its genome is invalid: %s\n%s",
                error.message, details);
    return attempt == PLAYED;
}

/* Plays games[0] and leaves its values in the runner. False if the batch is to be dropped. */
static bool play_with_retries(Runner *runner, const Game *games, size_t count) {
    const Simulator *simulator = runner->simulator;
    Health *health = simulator->health;
    bool unproven = !atomic_load(&health->proof);
    if (unproven) atomic_fetch_add(&health->under_way, 1);
    Attempt attempt = attempt_game(runner, games, count);
    forage_error first;
    int retries = 0;
    for (; (attempt == FAILED || attempt == NOT_STARTED) && retries < simulator->retries;
         retries++) {
        if (!retries) first = runner->error;
        attempt = attempt_game(runner, games, 1);
    }
    if (attempt == PLAYED) note_success(simulator, games);
    if (unproven) atomic_fetch_sub(&health->under_way, 1);
    if (attempt == PLAYED) {
        if (retries && may_report(health, &health->retries))
            notice("a game was played again, with success: %s", first.message);
        return true;
    }
    if (attempt == NOT_STARTED || attempt == UNFIT) {
        AUTO_FREE char *details =
            attempt == UNFIT ? formatted("%s", "") : failure_details(runner, NULL);
        give_up(runner, "", runner->error, details);
    }
    if (attempt != FAILED || !blame_genome(runner, games)) return false;
    for (size_t key = 0; key < simulator->keys.count; key++) runner->reply.by_key[key] = NAN;
    return true;
}

static void add_to_tally(const Simulator *simulator, const double *values, forage_tally *tally) {
    double score = values[simulator->score_key];
    tally->sum += score;
    tally->squares += score * score;
    for (size_t key = 0, measure = 0; key < simulator->keys.count; key++)
        if (simulator->keys.names[key] == simulator->measures[measure])
            tally->measures[measure++] += values[key];
}

void play_games(const forage_world *world, void *workspace, const forage_batch *batch,
                forage_tally *tallies) {
    const Simulator *simulator = world->data;
    Runner *runner = workspace;
    runner_begin(runner, batch, false);
    size_t count = batch->genome_count * batch->game_count;
    AUTO_FREE Game *games = allocate(count, sizeof *games);
    for (size_t i = 0; i < count; i++) {
        forage_rng rng = forage_rng_open(batch->stream, batch->first_game + i % batch->game_count);
        /* A seed that fits any language's integer, and is never 0, which some take for "none". */
        games[i] =
            (Game){(const double *)batch->genomes + i / batch->game_count * simulator->genes.length,
                   1 + forage_rng_below(&rng, INT32_MAX)};
    }
    for (size_t i = 0; i < count; i++) {
        if (!play_with_retries(runner, games + i, count - i)) return;
        add_to_tally(simulator, runner->reply.by_key, &tallies[i / batch->game_count]);
    }
}
