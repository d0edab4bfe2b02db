/* What the root and the ranks that serve it say to each other. */
#ifndef EVALUATE_TILES_PROTOCOL_H
#define EVALUATE_TILES_PROTOCOL_H

#include "evaluate/tiles/workers.h"

enum {
    TAG_SHARE,   /* a Share, its cells, the rivals and its genomes */
    TAG_HALT,    /* report every share as it stands */
    TAG_DISMISS, /* the tiler is closing */
    TAG_REPORT,  /* back: a Report and the share's cells */
    TAG_FAILURE  /* back: the Control of a game that failed */
};

typedef struct {
    double seconds, thread_seconds;
    int seat, stop_reason;
    ShareState state;
} Report;

/* How often a rank looks up while nobody waits for its answer. Each look interrupts its games. */
#define WATCH_SECONDS 0.02

#endif
