/* Plays a batch by the rules as they are written, one game after another. */
#include "games/robi/kernel.h"

#include <forage/toolkit.h>
#include <stdlib.h>

static void *open_scalar(const RobiRules *rules) {
    RobiRules *copy = allocate(1, sizeof *copy);
    *copy = *rules;
    return copy;
}

static void play_scalar(void *rules, const forage_batch *batch, forage_tally *tallies) {
    const uint8_t *genomes = batch->genomes;
    const size_t length = (size_t)robi_length(rules);
    for (size_t i = 0; i < batch->genome_count; i++)
        for (size_t number = 0; number < batch->game_count; number++) {
            if (forage_batch_stopped(batch)) return;
            RobiGame game;
            robi_start(&game, rules, batch->stream, batch->first_game + number);
            while (!robi_over(&game)) robi_step(&game, genomes + i * length);
            tallies[i].sum += game.score;
            tallies[i].squares += (double)game.score * game.score;
        }
}

const RobiKernel robi_kernel_scalar = {1, open_scalar, play_scalar, free};
