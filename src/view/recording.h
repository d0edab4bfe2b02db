/* A game as frames for the page (Recording in page/types.d.ts). */
#ifndef VIEW_RECORDING_H
#define VIEW_RECORDING_H

#include "view/replay.h"

/* Frames stop at `most_bytes`; a game that is cut short there gets its final score beside them. */
json_t *record_game(const Setup *setup, const Contestant *player, uint64_t board,
                    size_t most_bytes);

#endif
