/* How much of a share a planned stop lets finish, so that a turn makes progress. */
#ifndef EVALUATE_TILES_SPARING_H
#define EVALUATE_TILES_SPARING_H

#include "base/stop.h"

#include <stdbool.h>

typedef enum { SPARE_NOTHING, SPARE_FIRST_GAMES, SPARE_ALL } Sparing;

static inline bool may_begin_more(Sparing spared) {
    return spared == SPARE_ALL ? !stop_exit_status() : !stop_reason();
}

#endif
