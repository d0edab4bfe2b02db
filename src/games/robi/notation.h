/* Telling a genome's encoding from its digits, and rewriting it in another. */
#ifndef ROBI_NOTATION_H
#define ROBI_NOTATION_H

#include "games/robi/rules.h"

/* By RobiEncoding; NULL-terminated. */
extern const char *const robi_encoding_names[];

/* As forage_game.guess_notation, where the rules' own encoding is the world's. */
const char *robi_guess_encoding(const RobiRules *rules, const uint8_t *genome);

void robi_translate(RobiEncoding from, RobiEncoding to, uint8_t *genome);

#endif
