#include "evolution/witnesses.h"

#include "assess/rivals.h"
#include "base/random.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { MOST_WITNESSES = 4, MOST_TIMES = 3 };

Witnesses witnesses_new(const Setup *setup) {
    Witnesses witnesses = {min_size(MOST_WITNESSES, setup->population),
                           genome_bytes(&setup->problem.shape),
                           tally_width(setup->game, &setup->world)};
    witnesses.genomes = allocate(witnesses.count, witnesses.genome_bytes);
    witnesses.tallies = allocate(witnesses.count * witnesses.width, sizeof(double));
    for (size_t i = 0; i < witnesses.count * witnesses.width; i++) witnesses.tallies[i] = NAN;
    return witnesses;
}

void witnesses_free(Witnesses *witnesses) {
    free(witnesses->genomes);
    free(witnesses->tallies);
}

Arrays witnesses_arrays(const Witnesses *witnesses) {
    size_t count = witnesses->count;
    return (Arrays){{{"genomes", ARRAY_BYTES, count * witnesses->genome_bytes, witnesses->genomes},
                     {"tallies", ARRAY_REALS, count * witnesses->width, witnesses->tallies}}};
}

/* The leader is always among them, since a good player exercises the most rules. */
void witnesses_choose(Witnesses *witnesses, const Population *players, const double *tallies) {
    size_t bytes = witnesses->genome_bytes, width = witnesses->width;
    for (size_t i = 0; i < witnesses->count; i++) {
        size_t member = i ? i * players->size / witnesses->count : population_leader(players);
        memcpy(witnesses->genomes + i * bytes, population_genome(players, member), bytes);
        memcpy(witnesses->tallies + i * width, tallies + member * width, width * sizeof(double));
    }
}

/* Up to round-off, since a small batch adds up its games in another order than a whole generation.
 * A score that was not finite proves nothing: a simulator may have failed. */
static bool agree(const Witnesses *witnesses, double games, const double *before,
                  const double *now) {
    for (size_t i = 0; i < witnesses->count * witnesses->width; i++) {
        double squares = now[i / witnesses->width * witnesses->width + TALLY_SQUARES];
        double scale = fabs(before[i]) + (isfinite(squares) ? sqrt(games * squares) : 0);
        if (isfinite(before[i]) && !(fabs(before[i] - now[i]) <= 1e-12 * scale)) return false;
    }
    return true;
}

/* A different score means changed rules only if a second replay repeats it; otherwise the game
 * ignores its seed. A replay that the evaluator restored from an earlier turn may predate an edit,
 * and so does not count. */
static RulesVerdict question(const Witnesses *witnesses, Evaluator *evaluator, forage_batch batch,
                             unsigned attempt) {
    size_t values = witnesses->count * witnesses->width, known = 0;
    for (size_t i = 0; i < values; i++) known += isfinite(witnesses->tallies[i]) != 0;
    if (!known) return RULES_SAME;
    batch.genomes = witnesses->genomes;
    batch.genome_count = witnesses->count;
    double games = (double)batch.game_count;
    AUTO_FREE double *before = allocate(values, sizeof *before);
    for (unsigned time = 0, played = 0; played < MOST_TIMES; time++) {
        uint64_t games_before = evaluator_games_played(evaluator);
        const double *tallies =
            evaluate(evaluator, &(Request){batch, .attempt = MOST_TIMES * attempt + time + 1,
                                           .purpose = PURPOSE_CHECK});
        if (!tallies) return RULES_UNKNOWN;
        if (evaluator_games_played(evaluator) > games_before) {
            if (agree(witnesses, games, witnesses->tallies, tallies)) return RULES_SAME;
            if (time && agree(witnesses, games, before, tallies)) return RULES_CHANGED;
            played++;
        }
        memcpy(before, tallies, values * sizeof *before);
    }
    return RULES_UNREPEATABLE;
}

RulesVerdict witnesses_question(const Witnesses *witnesses, Evaluator *evaluator,
                                const Setup *setup, int64_t generation, unsigned attempt) {
    forage_batch batch = {.stream = stream_for(setup->seed, STREAM_TRAINING, (uint64_t)generation),
                          .game_count = field_games(setup, setup->games)};
    return question(witnesses, evaluator, batch, attempt);
}

RulesVerdict unfinished_question(Evaluator *evaluator, const Setup *setup, unsigned attempt) {
    forage_batch batch;
    const double *tally = tiler_sample(evaluator_tiler(evaluator), &batch);
    if (!tally) return RULES_CHANGED;
    Witnesses sample = witnesses_new(setup);
    sample.count = 1;
    memcpy(sample.genomes, batch.genomes, sample.genome_bytes);
    memcpy(sample.tallies, tally, sample.width * sizeof *tally);
    RulesVerdict verdict = question(&sample, evaluator, batch, attempt);
    witnesses_free(&sample);
    return verdict;
}
