/* A trial of a slow game, with several batches out at once and results in any order. */
#ifndef TESTS_SHUFFLE_H
#define TESTS_SHUFFLE_H

#include "trial.h"

#include "genome/operators.h"

#include <forage/maths.h>
#include <math.h>

typedef struct {
    Trial *trial;
    Round round;
    Population pending;
    size_t width;      /* the genomes that are kept in play by arrival */
    forage_rng chance; /* of the order */
    size_t games;
    Population best; /* of all that have played */
} Shuffle;

enum { MOST_PENDING = 2048 };

/* NULL if the search does not suit the problem. */
static inline Shuffle *shuffle_open(const Search *search, forage_genome shape, size_t objectives,
                                    size_t constraints, Judge *judge, const char *settings) {
    AUTO_FREE char *all =
        formatted("'search':'%s'%s%s", search->name, *settings ? "," : "", settings);
    forage_error error;
    Trial *trial = trial_try(shape, objectives, constraints, true, judge, all, &error);
    if (!trial->search) {
        trial_close(trial);
        return NULL;
    }
    trial->players.measure_count = objectives + constraints;
    Shuffle *shuffle = allocate(1, sizeof *shuffle);
    *shuffle = (Shuffle){trial,
                         {.noise = NOISE_NO, .threads = 1},
                         population_like(&trial->players, MOST_PENDING),
                         .chance = {3},
                         .best = population_like(&trial->players, 1)};
    shuffle->pending.size = 0;
    return shuffle;
}

static inline void shuffle_close(Shuffle *shuffle) {
    population_free(&shuffle->pending);
    population_free(&shuffle->best);
    trial_close(shuffle->trial);
    free(shuffle);
}

static inline void shuffle_by_arrival(Shuffle *shuffle, size_t width) {
    shuffle->round.pending = &shuffle->pending;
    shuffle->width = width;
}

static inline size_t shuffle_players(const Shuffle *shuffle) {
    return shuffle->trial->search->players(shuffle->trial->self, &shuffle->round);
}

/* The caller frees the batch, which the shuffle does not know of. */
static inline Population shuffle_peek(const Shuffle *shuffle) {
    const Trial *trial = shuffle->trial;
    Population batch = population_like(&shuffle->pending, shuffle_players(shuffle));
    trial->search->ask(trial->self, &shuffle->round, &trial->population, &batch);
    genomes_settle(&trial->problem.shape, batch.genomes, batch.size);
    return batch;
}

static inline void shuffle_ask(Shuffle *shuffle) {
    Population batch = shuffle_peek(shuffle);
    assert_true(shuffle->pending.size + batch.size <= MOST_PENDING);
    forage_error error;
    for (size_t i = 0; i < batch.size; i++) {
        if (!genome_check(&shuffle->trial->problem.shape, population_genome(&batch, i), &error))
            fail_msg("%s: %s", shuffle->trial->search->name, error.message);
        population_copy(&shuffle->pending, shuffle->pending.size++, &batch, i);
    }
    population_free(&batch);
    shuffle->round.batch += shuffle->round.pending != NULL;
}

/* Makes that genome pending, as if from an earlier run; with NULL, a random one. */
static inline void shuffle_bring(Shuffle *shuffle, const void *genome) {
    const forage_genome *shape = &shuffle->trial->problem.shape;
    Population outsider = population_new(1, shuffle->pending.genome_bytes);
    if (genome) memcpy(outsider.genomes, genome, outsider.genome_bytes);
    else genome_draw(shape, &shuffle->chance, outsider.genomes);
    genomes_settle(shape, outsider.genomes, 1);
    population_copy(&shuffle->pending, shuffle->pending.size++, &outsider, 0);
    population_free(&outsider);
}

static inline void shuffle_play(Shuffle *shuffle, Population member) {
    const Trial *trial = shuffle->trial;
    double values[8] = {0};
    trial->judge(&trial->problem.shape, member.genomes, shuffle->round.generation, values);
    if (shuffle->round.noise == NOISE_YES) values[0] += forage_rng_normal(&shuffle->chance) / 100;
    memcpy(member.measures, values, member.measure_count * sizeof *values);
    goal_judge(&trial->problem.goal, values, COUNT_OF(values), 1, &member);
    if (!shuffle->games++ || population_beats(&member, 0, &shuffle->best, 0))
        population_copy(&shuffle->best, 0, &member, 0);
}

/* By arrival, any pending genome is as likely as any other to be next. */
static inline void shuffle_tell(Shuffle *shuffle) {
    Trial *trial = shuffle->trial;
    Population *players = &trial->players, *pending = &shuffle->pending;
    population_resize(players, shuffle_players(shuffle));
    assert_true(shuffle->round.pending ? pending->size >= players->size
                                       : pending->size == players->size);
    for (size_t i = 0; i < players->size; i++) {
        size_t next = shuffle->round.pending
                          ? forage_rng_below(&shuffle->chance, (uint32_t)pending->size)
                          : i;
        population_copy(players, i, pending, next);
        if (shuffle->round.pending && next != --pending->size)
            population_copy(pending, next, pending, pending->size);
        shuffle_play(shuffle, population_part(players, i, 1));
    }
    if (!shuffle->round.pending) pending->size = 0;
    trial->search->tell(trial->self, &shuffle->round, players, &trial->population);
    shuffle->round.generation++;
    shuffle->round.batch += !shuffle->round.pending;
}

static inline void shuffle_fill(Shuffle *shuffle) {
    while (shuffle->pending.size < shuffle->width + shuffle_players(shuffle)) shuffle_ask(shuffle);
}

/* Until that many have played in all, or the best fitness is `enough`. */
static inline void shuffle_run(Shuffle *shuffle, size_t games, double enough) {
    while (shuffle->games < games && !(shuffle->games && shuffle->best.fitness[0] >= enough)) {
        shuffle_fill(shuffle);
        shuffle_tell(shuffle);
    }
}

#endif
