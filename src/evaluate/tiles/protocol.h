/* What the root and the ranks that serve it say to each other. */
#ifndef EVALUATE_TILES_PROTOCOL_H
#define EVALUATE_TILES_PROTOCOL_H

enum {
    TAG_SHARE,   /* a Share, its cells, the rivals and its genomes */
    TAG_HALT,    /* report every share as it stands */
    TAG_DISMISS, /* the tiler is closing */
    TAG_REPORT,  /* back: a Report and the share's cells */
    TAG_MORE,    /* back: a crew could play another share */
    TAG_FAILURE  /* back: the Control of a game that failed */
};

/* How often a rank looks up while nobody waits for its answer. Each look interrupts its games. */
#define WATCH_SECONDS 0.02

#endif
