/* Shares and their reports as messages. */
#ifndef EVALUATE_TILES_SHARES_H
#define EVALUATE_TILES_SHARES_H

#include "evaluate/tiles/protocol.h"
#include "evaluate/tiles/workers.h"
#include "parallel/messages.h"

typedef struct {
    Mailbox *mailbox;
    size_t genome_bytes, width;
} Link;

/* What a share is played on, from its first genome and tile. */
typedef struct {
    const double *cells;             /* not read if the share is blank */
    const uint8_t *rivals, *genomes; /* once unpacked, the second follow the first */
} Goods;

/* If `is_lent`, the genomes must stay in place until the messages are flushed. */
void share_send(const Link *link, const Share *share, Goods goods, bool is_lent);
/* The goods last as long as the message. */
const Share *share_unpack(const Link *link, const Message *message, Goods *goods);

/* A copy of the share, and after it one of its cells. The caller frees it. */
Share *share_hold(const Link *link, const Share *share, Goods goods);
static inline double *cells_held(Share *held) { return (double *)(held + 1); }

/* To the share's boss, with its cells. */
void report_send(const Link *link, Share *held, Report report);
static inline const double *cells_reported(const Report *report) {
    return (const double *)(report + 1);
}

#endif
