/* With many ranks, the root's time would go on messages. So neighbouring ranks form a crew, and the
 * root gives one share to the first of them, who divides it and gathers the reports.
 *
 * Where it may, it divides the games rather than the genomes. Every member then plays a long run of
 * genomes, as kernels like, and all have equal work however the genomes differ. */
#ifndef EVALUATE_TILES_CREW_H
#define EVALUATE_TILES_CREW_H

#include "evaluate/tiles/shares.h"
#include "evaluate/tiles/speeds.h"

enum { LARGEST_CREW = 32 };

/* In a team of that many ranks. A power of two, so that crews seldom straddle nodes. */
int crew_size(int ranks);

/* The first rank's side. Start with zeros. */
typedef struct {
    Speeds *speeds;
    Share *whole;  /* held, while any member is playing */
    Share *firsts; /* if games are split: the same, with the cells of the first part alone */
    Span parts[LARGEST_CREW];
    int playing;
    Report report;
    double start, next_pulse;
} Crew;

void crew_free(Crew *crew);

/* Sends the others their parts. If this rank has one too, returns true and makes `goods` that
 * part's. */
bool crew_divide(const Link *link, Crew *crew, const Share *whole, Goods *goods, Share *own);

/* Takes in a member's report, this rank's own included. The root hears of the whole share when all
 * are in, and until then about once a second. */
void crew_gather(const Link *link, Crew *crew, int rank, const Report *report, const double *cells);

#endif
