/* A game as frames for the page (Recording in page/types.d.ts). */
#ifndef VIEW_RECORDING_H
#define VIEW_RECORDING_H

#include "view/replay.h"

/* Only the start of a very long or busy game is recorded. Adds its rough size to *bytes. */
json_t *record_game(const Setup *setup, const Contestant *player, uint64_t board, size_t *bytes);

#endif
