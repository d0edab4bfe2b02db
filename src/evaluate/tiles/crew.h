/* With many ranks, the root's time would go on messages. So neighbouring ranks form a crew, whose
 * leader takes a share from the root, cuts it into a piece for each member, and gathers the
 * results.
 *
 * A piece goes to whichever member is free, and the leader asks for the next share as soon as one
 * has nothing to do. So no member waits for a slower one. The leader plays nothing itself, since
 * all of them would wait while it did.
 *
 * Where it may, it divides the games rather than the genomes. Every member then plays a long run of
 * genomes, as kernels like, and the root gets one result for each genome. */
#ifndef EVALUATE_TILES_CREW_H
#define EVALUATE_TILES_CREW_H

#include "evaluate/tiles/rosters.h"
#include "evaluate/tiles/shares.h"

typedef struct CrewShare CrewShare;

/* The leader's side. Start with zeros. */
typedef struct {
    CrewShare *undealt;  /* the share with pieces left, if any */
    CrewShare *finished; /* kept until a flush, since their genomes were lent to messages */
    bool has_asked;      /* for a share after the newest */
    struct {
        CrewShare *share; /* NULL if it is free */
        size_t piece;
    } members[LARGEST_CREW];
} Crew;

/* After a flush of the mailbox. */
void crew_free(Crew *crew);

void crew_take(const Link *link, Crew *crew, const Share *whole, Goods goods);

/* Takes in the report of the member at that place in the crew, from 0. The root hears of a share
 * when all its pieces have ended, and until then about once a second. */
void crew_gather(const Link *link, Crew *crew, int member, const Report *report);

#endif
