/* Telling a genome's encoding from its digits. */
#ifndef ROBI_NOTATION_H
#define ROBI_NOTATION_H

#include "games/robi/encoding.h"

/* As forage_game.guess_notation, where `own` is the name of the world's encoding. */
const char *robi_guess_encoding(const RobiRules *rules, const char *own, const uint8_t *written);

#endif
