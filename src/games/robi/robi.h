/* Robi, the litter-collecting robot of Melanie Mitchell's "Complexity: A Guided Tour". */
#ifndef ROBI_ROBI_H
#define ROBI_ROBI_H

#include "games/robi/encoding.h"

#include <forage/replay.h>

extern const forage_game robi_game;
extern const forage_replay robi_replay;

/* The rules of a world that robi_game opened, for playing a step at a time with rules.h. */
const RobiRules *robi_rules(const forage_world *world);
const RobiEncoding *robi_encoding(const forage_world *world);

#endif
