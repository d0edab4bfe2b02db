#include "setup/contestant.h"

#include "genome/genome.h"
#include "setup/notation.h"

#include <forage/toolkit.h>

bool contestant_named(const Setup *setup, const char *name, Contestant *player) {
    *player = (Contestant){allocate(1, genome_bytes(&setup->problem.shape)),
                           1 + name_index(setup->game->bots, name)};
    return player->bot || make_named_genome(setup, name, player->genome);
}

bool contestant_read(const Setup *setup, const char *text, Contestant *player,
                     forage_error *error) {
    return contestant_named(setup, text, player) ||
           parse_genome_source(setup, text, text, player->genome, error);
}
