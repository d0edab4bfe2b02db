/* What a run keeps: everything while that fits. Otherwise it keeps fewer populations from then on,
 * and if that is not enough, fewer rows of quick games. */
#ifndef KEEP_KEEPING_H
#define KEEP_KEEPING_H

#include "keep/disk.h"

typedef struct {
    const char *folder;
    bool quiet;
    /* What a resumed run remembers: "keep-every" and "max-disk" if they were given, and the
     * "thinned" and "rows_thinned" intervals that forage chose. */
    json_t *record;
    int64_t every, rows_every;
    DiskNeed each; /* a generation's; smoothed, so that no odd moment decides for a long job */
    double next_review_bytes;
    bool reviewed;
} Keeping;

/* `remembered` (optional) is an earlier turn's record. */
Keeping keeping_new(const char *folder, const json_t *options, json_t *remembered, double used);
void keeping_free(Keeping *keeping);

/* In generations. */
typedef struct {
    double done;
    double left;    /* at most */
    double certain; /* of those, what this turn will play unless it is interrupted */
} Outlook;

/* Takes in what a generation now needs, and may raise either interval, saying so. Fails if there is
 * no room left, or the first time if an explicit --keep-every cannot fit. */
bool keeping_review(Keeping *keeping, double used, DiskNeed each, Outlook outlook,
                    forage_error *error);

#endif
