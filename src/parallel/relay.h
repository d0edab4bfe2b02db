/* With many ranks, the root's time would go on messages. So it sends the shares of neighbouring
 * ranks as one bundle to the first of them, which passes them on and gathers their reports. */
#ifndef PARALLEL_RELAY_H
#define PARALLEL_RELAY_H

#include "parallel/messages.h"
#include "parallel/protocol.h"

enum { MOST_BUNDLED = 32, PARTS_PER_SHARE = 5 };

typedef struct {
    Mailbox *mailbox;
    size_t genome_bytes, width;
} Link;

/* The root's side. What is added must stay in place until it is sent. */
typedef struct {
    size_t count, bytes;
    Share shares[MOST_BUNDLED];
    Part parts[MOST_BUNDLED * PARTS_PER_SHARE];
} Bundle;

void bundle_add(const Link *link, Bundle *bundle, const Share *share, const double *cells,
                const void *rivals, const void *genomes);
/* Whether it is time to send it, in a team of that size. */
bool bundle_is_full(const Bundle *bundle, int ranks);
void bundle_send(const Link *link, Bundle *bundle);

/* The other ranks' side. Start with zeros; free `reports`. */
typedef struct {
    size_t awaited; /* answers */
    void *reports;
    size_t size;
} Relay;

/* Passes on the rest of a bundle, and returns a copy of its first share, which is this rank's. */
Share *relay_unpack(const Link *link, Relay *relay, const Message *message);
/* Only a finished share goes back the way it came. Any other report goes straight to the root, and
 * so must all that follow it, to stay in order. */
void relay_report(const Link *link, Relay *relay, Share *share, Report report);
void relay_gather(const Link *link, Relay *relay, const Message *message);

#endif
